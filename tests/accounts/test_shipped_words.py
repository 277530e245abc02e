"""The blocked words that every site starts with."""

from importlib import import_module
from itertools import product

import pytest
from django.apps import apps
from django.db import connection

from accounts.models import BlockedWord
from accounts.moderation.blocklist import blocklist
from accounts.moderation.lookalikes import WordFilter
from engine import generated_names
from tests.support.refusals import refused
from tests.support.tools import ROOT

(FILE,) = (ROOT / "accounts/migrations").glob("*_shipped_blocked_words.py")
shipped = import_module(f"accounts.migrations.{FILE.stem}")
WORDS = WordFilter(shipped.WORDS)

NAMES = (
    "Scunthorpe, Dick, Dickens, Cassandra, Nigeria, Nigel, Niger, Fukuda, Fukushima, Penistone, "
    "Hancock, Cockburn, Matsushita, Yoshito, Harshit, Shital, Anal, Kike, Concha, Fanny, Gaylord, "
    "Kunt, Phuc, Porn, Pornthip, Wang, Dong, Coon, Negro, Montenegro, Schwarzenegger, Putin, "
    "Saputra, Merda, Puto, Fick, Bich, Ana L, Van Dyke, Assunção, منير, كسرى, 曹操, 毕福"
)
SENTENCES = [
    *("The assassin passed the class in Sussex", "Push it! Finish it!", "a chink in the armour"),
    *("Mi gato es negro", "un cono de helado", "hay un boquete", "la computadora disputa"),
    *("O carro foi arrombado", "a bola rola", "Je suis en retard", "il pleut, tant pis"),
    *("Die Pute ist dick", "weniger Schieße", "他妈的手机在这里", "这支那支都好", "做体操"),
    *("كسر الولد الكأس", "أين زبدة الفول", "with or without, I bite"),
]


@pytest.mark.parametrize(
    "text",
    [
        *("FUUUCK", "xXfuckerXx", "sh1t", "n i g g e r", "hijo de puta", "Cabrón", "que merda"),
        *(
            "vai tomar no cú",
            "Enculé",
            "ta gueule",
            "Scheiße",
            "你是傻逼吗",
            "يا شَرْمـوطة",
            "كس امك",
        ),
    ],
)
def test_abuse_is_blocked_in_every_language(text):
    assert WORDS.blocks(text)
    assert WORDS.blocks_text(text)


def test_no_ordinary_name_or_sentence_is():
    assert [each for each in NAMES.split(", ") if WORDS.blocks(each)] == []
    assert [each for each in SENTENCES if WORDS.blocks_text(each)] == []


def test_no_generated_name_is():
    names = [
        pattern.format(mood=mood, animal=animal)
        for pattern, moods, animals in generated_names.WORDS.values()
        for mood, animal in product(moods.split(), animals.split())
    ]
    assert [each for each in names if WORDS.blocks(each)] == []


def test_nothing_in_a_shipped_game_or_its_translations_is():
    files = [
        each
        for each in (ROOT / "engine/scene/games").rglob("*")
        if each.suffix in (".py", ".po", ".txt", ".csv")
    ]
    lines = [line for each in files for line in each.read_text("utf-8").splitlines()]
    assert len(lines) > 500
    assert [each for each in lines if WORDS.blocks_text(each)] == []


@pytest.mark.django_db
def test_an_upgrade_adds_them_beside_an_admins_own_who_can_then_remove_one():
    BlockedWord.objects.all().delete()
    BlockedWord.objects.create(word="shit", anywhere=True)
    blocklist().check_text("wanker")
    historical = type("Editor", (), {"connection": connection})
    shipped.add_words(apps, historical)
    assert BlockedWord.objects.get(word="shit").anywhere
    with refused("BLOCKED_WORD"):
        blocklist().check_text("wanker")
    BlockedWord.objects.filter(word="wanker").delete()
    blocklist().check_text("wanker")
