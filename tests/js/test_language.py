"""The browser's side of translation, and the lint rule that finds what it would miss."""

import msgspec
from babel.messages.catalog import Catalog
from django.utils import translation

from accounts.wording import translated
from engine.phrases import plural
from orbgame.languages import catalogues
from tests.support.tools import need_node

ARABIC_FORMS = ["zero", "one", "two", "few {count}", "many {count}", "other {count}"]


def test_python_and_javascript_pick_the_same_arabic_plural(run_js, languages):
    arabic = Catalog("ar", fuzzy=False)
    arabic.add(("A life", "{count} lives"), ARABIC_FORMS, auto_comments=[catalogues.FOR_BROWSERS])
    languages(arabic)
    counts = [*range(320), 1000, 1002, 1003, 1011, 123456]
    phrases = [plural("A life", "{count} lives", count) for count in counts]
    in_browser = run_js(
        "language", "translate", msgspec.to_builtins(phrases), catalogues.install("ar")
    )
    with translation.override("ar"):
        assert in_browser == list(map(translated, phrases))
    picked = [in_browser[count] for count in (0, 1, 2, 3, 11, 100, 202, 203)]
    assert picked == ["zero", "one", "two", "few 3", "many 11", "other 100", "other 202", "few 203"]


def test_the_lint_rule_finds_bare_and_glued_texts(run_js):
    need_node("eslint")
    expected = {
        'element("b", {}, bot ? "bot" : "")': ["bare"],
        'element("b", { ariaLabel: "Latest" })': ["bare"],
        'box.title = name ?? "nobody"': ["bare"],
        "announce(`${left} seconds`)": ["bare"],
        'const label = name + " · away"; context.fillText(label, 0, 0)': ["bare"],
        'show("The game is over")': ["bare"],
        "t(`Hello ${name}`)": ["glued"],
        'setText(box, t(won ? "won" : "lost"))': ["glued"],
        'element("b", { className: "badge won" }, t("You won."), `${score} / ${most}`)': [],
        'throw new Error("The page has no stage.")': [],
    }
    assert (
        dict(zip(expected, run_js("marked_texts", "faults", list(expected)), strict=True))
        == expected
    )
