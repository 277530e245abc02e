import re

import pytest
from django.conf import settings
from redis.connection import parse_url

from orbgame.settings import parsers, signin
from tests.support.tools import ROOT

PASSWORDS = ["Tr0ub/dor", "2024/ab", "a#b?c", "p@ss:word", "[x]", "50% off", "a,b+c=", "é"]


@pytest.mark.parametrize(
    ("typed", "password"), [*zip(PASSWORDS, PASSWORDS, strict=True), ("a%2Fb%40", "a/b@")]
)
def test_a_password_is_read_as_typed_in_every_url(typed, password, monkeypatch):
    database = parsers.database(f"postgres://ada:{typed}@db:5433/orbs?sslmode=require")
    assert database == {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": "orbs",
        "USER": "ada",
        "PASSWORD": password,
        "HOST": "db",
        "PORT": "5433",
        "OPTIONS": {"sslmode": "require"},
    }
    first, second = parsers.redis_urls(f"redis://:{typed}@one:7000/2, rediss://two")
    assert parse_url(first) == {"password": password, "host": "one", "port": 7000, "db": 2}
    assert second == "rediss://two"
    monkeypatch.setattr(signin.base, "ORBGAME_URL", "https://play.test")
    mail = signin._mail_server(f"smtp+ssl://ada@example.org:{typed}@mail.test")
    assert list(mail.values()) == ["mail.test", 465, "ada@example.org", password, False, True]


@pytest.mark.parametrize(
    ("url", "host", "user"),
    [
        ("postgres:///orbs", "", ""),
        ("postgresql://%2Frun%2Fpostgresql/orbs", "/run/postgresql", ""),
        ("postgres://ada@/orbs?host=/run/postgresql", "/run/postgresql", "ada"),
        ("postgres://[::1]:5432/orbs?user=ada@corp", "::1", "ada@corp"),
        ("postgres://one:5432,two:5432/orbs", "one,two", ""),
    ],
)
def test_postgresqls_other_forms_of_url_are_read(url, host, user):
    database = parsers.database(url)
    assert (database["HOST"], database["USER"], database["NAME"]) == (host, user, "orbs")


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        (parsers.database, "postgres://ada:hunter2/orbs"),
        (parsers.database, "postgres://ada:hunter2@db"),
        (parsers.database, "postgres://ada:hunter2@db/orbs?colour=red"),
        (parsers.database, "postgres://ada:hunter2@[::1/orbs"),
        (parsers.database, "mysql://ada:hunter2@db/orbs"),
        (parsers.database, "postgres://ada:12/x?hunter2=b@db/orbs"),
        (parsers.redis_urls, "redis://:12?hunter2=b@one"),
        (parsers.redis_urls, "redis://:hunter2"),
        (parsers.redis_urls, ":hunter2@localhost:6379"),
        (parsers.origin, "https://ada:hunter2@play.test"),
        (parsers.origin, "https://ada:hunter2"),
        (signin._mail_server, "smtp://ada:hunter2"),
    ],
)
def test_a_bad_url_is_refused_without_its_password(parse, text):
    with pytest.raises(ValueError, match=r"must look like|does not accept") as caught:
        parse(text)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("parse", "text", "option"),
    [
        (parsers.database, "postgres://db/orbs?password=hunter2&pgbouncer=true", "pgbouncer"),
        (parsers.redis_urls, "redis://one, redis://:hunter2@two?db=1&foo=1", "foo"),
        (parsers.redis_urls, "redis://one?db=hunter2", "db"),
    ],
)
def test_a_bad_option_is_named_without_any_value(parse, text, option):
    with pytest.raises(ValueError, match=rf"^\w+ does not accept the option '{option}'\.$"):
        parse(text)


@pytest.mark.parametrize("between", [",", ", ", " ", ";", ",https://", " https://", "https://"])
def test_two_hosts_are_not_an_address(between):
    with pytest.raises(ValueError, match="one address"):
        parsers.origin(f"https://a.test{between}b.test")


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("HTTPS://Play.Test:443/", "https://play.test"),
        ("http://[::1]:8000", "http://[::1]:8000"),
        ("https://bücher.test", "https://xn--bcher-kva.test"),
    ],
)
def test_an_address_is_written_as_a_browser_would(typed, origin):
    assert parsers.origin(typed) == origin


def test_every_variable_in_the_manual_and_in_deploy_is_a_setting():
    files = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("deploy/**/*")]
    text = "".join(file.read_text() for file in files if file.is_file() and file.suffix != ".pem")
    names = set(re.findall(r"ORBGAME_[A-Z0-9_]*[A-Z]\b", text))
    assert "ORBGAME_RACE_ORB_COUNT" in names
    assert names <= settings.ORBGAME_ENVIRONMENT._known


@pytest.mark.parametrize(
    ("parse", "typed", "value"),
    [
        (parsers.time_zone, "america/sao paulo", "America/Sao_Paulo"),
        (parsers.time_zone, "utc", "UTC"),
        (parsers.site_name, "Class  7b's\tgames", "Class 7b's games"),
        (parsers.web_address, "school.example:8443/rules", "https://school.example:8443/rules"),
    ],
)
def test_what_an_operator_says_of_the_site_works_as_typed(parse, typed, value):
    assert parse(typed) == value


@pytest.mark.parametrize(
    ("parse", "typed", "cause"),
    [
        (parsers.time_zone, "UTC+2", "a time zone such as Europe/Madrid, not 'UTC\\+2'"),
        (parsers.site_name, "W" * 61, "at most 60 characters"),
        (parsers.web_address, "/rules", "must look like https://"),
        (parsers.web_address, "be kind to each other", "must look like https://"),
        (parsers.web_address, "javascript:alert(1)", "must look like https://"),
        (parsers.web_address, "ftp://school.example", "must look like https://"),
    ],
)
def test_a_bad_zone_name_or_link_is_refused_with_its_cause(parse, typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse(typed)
