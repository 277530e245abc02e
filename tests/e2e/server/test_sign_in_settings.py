"""Providers and mail turn on from the environment alone, in a fresh process each time."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import pytest

VISIT = """
import json, re
from django.conf import settings
from django.core.management import call_command
from django.test import Client

call_command("check", deploy=True, fail_level="WARNING", stdout=open("check.txt", "w"))
client = Client(SERVER_NAME="play.test")
page = client.get("/accounts/signup/", secure=True).text
buttons = re.findall(r'class="provider" method="post" action="(.*?)"', page)
targets = [client.post(each, secure=True).url for each in buttons]
print(json.dumps({
    "redirects": [each for each in targets if each[0] != "/"],
    "failures": [client.get(each, secure=True).text for each in targets if each[0] == "/"],
    "asks_for_mail": 'name="email"' in page,
    "mail": [getattr(settings, "EMAIL_" + each) for each in ("PORT", "USE_TLS", "HOST_PASSWORD")],
}))
"""


@pytest.fixture
def broken_provider():
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:  # answers 501 to all
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_each_configured_provider_gets_a_button_that_leads_to_it(site, broken_provider):
    for name in ("GOOGLE", "GITHUB", "DISCORD", "AUTH0", "OIDC"):
        site.env |= {f"ORBGAME_{name}_CLIENT_ID": name, f"ORBGAME_{name}_SECRET": "secret"}
    site.env |= {
        "ORBGAME_AUTH0_URL": "tenant.auth0.test/",
        "ORBGAME_OIDC_URL": broken_provider,
        "NO_PROXY": "127.0.0.1",
        "ORBGAME_URL": "https://play.test",
        "ORBGAME_MAIL_URL": "smtp+tls://orbs:p%40ss@mail.test",
    }
    site.copy_template()
    seen = json.loads(site.python(VISIT))  # which follows no redirect
    targets = {urlsplit(url).netloc: parse_qs(urlsplit(url).query) for url in seen["redirects"]}
    assert {host: query["client_id"] for host, query in targets.items()} == {
        "accounts.google.com": ["GOOGLE"],
        "github.com": ["GITHUB"],
        "discord.com": ["DISCORD"],
        "tenant.auth0.test": ["AUTH0"],
    }
    for query in targets.values():
        provider = query["client_id"][0].lower()
        assert query["redirect_uri"] == [f"https://play.test/accounts/{provider}/login/callback/"]
        assert "email" not in str(query.get("scope"))
    assert set(targets["accounts.google.com"]["scope"][0].split()) == {"openid", "profile"}
    assert ["did not sign you in" in page for page in seen["failures"]] == [True]
    assert (seen["asks_for_mail"], seen["mail"]) == (True, [587, True, "p@ss"])


AT_STAND_INS = """
from django.test.utils import setup_test_environment
from tests.e2e.server import providers

setup_test_environment()
providers.main()
"""


def test_each_provider_signs_in_to_the_end_and_its_account_can_be_deleted(site):
    names = ["google", "github", "discord", "auth0"]
    for name in names:
        site.env[f"ORBGAME_{name.upper()}_CLIENT_ID"] = name
        site.env[f"ORBGAME_{name.upper()}_SECRET"] = "secret"
    site.env |= {"ORBGAME_AUTH0_URL": "http://127.0.0.1", "NO_PROXY": "127.0.0.1"}
    site.copy_template()
    assert site.python(AT_STAND_INS).split() == names


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"ORBGAME_GITHUB_CLIENT_ID": "id"}, "ORBGAME_GITHUB_SECRET must be set"),
        ({"ORBGAME_OIDC_URL": "ftp://id.test"}, "ORBGAME_OIDC_URL cannot be used"),
        ({"ORBGAME_MAIL_URL": "mail.test"}, "ORBGAME_MAIL_URL cannot be used"),
        ({"ORBGAME_MAIL_URL": "smtp://mail.test"}, "ORBGAME_URL must be set too"),
    ],
)
def test_half_a_configuration_stops_start_up_by_name(site, variables, named):
    done = site.run("check", **variables)
    assert done.returncode != 0
    assert named in done.stderr
