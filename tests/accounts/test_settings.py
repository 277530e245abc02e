"""Providers and mail turn on from the environment alone, in a fresh process each time."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

VISIT = """
import json, re
from django.conf import settings
from django.core.management import call_command
from django.test import Client

call_command("migrate", verbosity=0)
call_command("check", deploy=True, fail_level="WARNING", stdout=open("check.txt", "w"))
client = Client(SERVER_NAME="play.test")
page = client.get("/accounts/signup/", secure=True).text
buttons = re.findall(r'class="provider" method="post" action="(.*?)"', page)
print(json.dumps({
    "redirects": [client.post(each, secure=True).url for each in buttons],
    "asks_for_mail": 'name="email"' in page,
    "mail": [getattr(settings, "EMAIL_" + each) for each in ("PORT", "USE_TLS", "HOST_PASSWORD")],
}))
"""


def test_each_configured_provider_gets_a_button_that_leads_to_it(site):
    for name in ("GOOGLE", "GITHUB", "DISCORD", "AUTH0"):
        site.env |= {f"ORBGAME_{name}_CLIENT_ID": name, f"ORBGAME_{name}_SECRET": "secret"}
    site.env |= {
        "ORBGAME_AUTH0_URL": "tenant.auth0.test/",
        "ORBGAME_URL": "https://play.test",
        "ORBGAME_MAIL_URL": "smtp+tls://orbs:p%40ss@mail.test",
    }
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
    assert (seen["asks_for_mail"], seen["mail"]) == (True, [587, True, "p@ss"])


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
