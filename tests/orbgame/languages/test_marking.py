"""Nothing that a player reads is left unmarked. ESLint's `texts/marked` covers the JavaScript."""

import ast
import re
from html.parser import HTMLParser

import pytest
from django.template.base import Lexer, TokenType

from orbgame.languages.extraction import DJANGO_MARKS, MARKS, marked_texts, site_files
from tests.support.tools import ROOT

WORD = re.compile(r"[^\W\d_]{2}")
SENTENCE = re.compile(r"[A-Z].* .*[.!?…]", re.DOTALL)
SPOKEN = {"alt", "aria-label", "aria-valuetext", "label", "placeholder", "title"}
SHOWING_FILTER = re.compile(r"""\|(?:yesno|default|pluralize):["'][^"']*[A-Z][a-z]""")
# Where every sentence is for a player, unless it is logged or raised as a programmer's error.
SPEAKS_TO_PLAYERS = (
    *("accounts/identity", "accounts/moderation", "accounts/results", "accounts/views"),
    *("engine/lobby", "engine/names.py", "engine/refusals.py"),
    *("lobbies/content", "lobbies/gateway", "lobbies/listing.py", "lobbies/views.py"),
)
FOR_DEVELOPERS = re.compile(r"logger\.\w+|(?!Validation)\w*Error")


class Words(HTMLParser):
    """What a page shows or speaks outside translate="no"."""

    def __init__(self, html):
        super().__init__()
        self.found, self._skipped = [], []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        if (
            self._skipped[-1:] == [tag]
            or tag in ("script", "style")
            or (("translate", "no") in attributes and tag not in ("input", "img"))
        ):
            self._skipped.append(tag)
        else:
            for name, value in attributes:
                self.handle_data(value if name in SPOKEN else "")

    def handle_endtag(self, tag):
        if self._skipped[-1:] == [tag]:
            self._skipped.pop()

    def handle_data(self, data):
        if WORD.search(data) and not self._skipped:
            self.found.append(data.strip())


def unmarked_in_template(source):
    html, found, is_marked = "", [], False
    for token in Lexer(source).tokenize():
        if token.token_type == TokenType.TEXT:
            html += "" if is_marked else token.contents
        elif token.token_type != TokenType.COMMENT:
            tag = token.contents.partition(" ")[0]
            if tag.removeprefix("end") in ("blocktranslate", "comment"):
                is_marked = not tag.startswith("end")
            if re.fullmatch(r"block \w+_(class|attributes)", token.contents):
                is_marked = True
            elif tag == "endblock":
                is_marked = False
            if SHOWING_FILTER.search(token.contents) or re.search(r'="[A-Z]\w+ ', token.contents):
                found.append(token.contents)
    return found + Words(html).found


def unmarked_in_python(source, *, every_sentence):
    found = []

    def visit(node):
        if isinstance(node, ast.Assert) or (isinstance(node, ast.Expr) and is_text(node.value)):
            return
        inside = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Call):
            called = ast.unparse(node.func)
            if FOR_DEVELOPERS.fullmatch(called):
                return
            name = called.rpartition(".")[2]
            if name in (marks := MARKS | DJANGO_MARKS):
                places = [each for each in marks[name] or (1,) if isinstance(each, int)]
                texts = [node.args[each - 1] for each in places if each <= len(node.args)]
                found.extend(ast.unparse(each) for each in texts if is_glued(each))
                inside = [each for each in inside if not (each in texts and is_text(each))]
        elif is_text(node):
            if every_sentence and SENTENCE.fullmatch(ast.unparse(node).removeprefix("f")[1:-1]):
                found.append(ast.unparse(node))
            return
        for each in inside:
            visit(each)

    visit(ast.parse(source))
    return found


def is_text(node):
    is_string = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return is_string or isinstance(node, ast.JoinedStr)


def is_glued(node):
    """Extraction finds only a plain string."""
    if isinstance(node, ast.IfExp):
        return is_text(node.body) or is_text(node.orelse)
    is_formatted = isinstance(node, ast.Call) and ast.unparse(node.func).endswith(".format")
    return is_formatted or isinstance(node, ast.JoinedStr | ast.BinOp)


def test_templates_outside_the_admin_have_no_unmarked_text():
    files = [each for each in (ROOT / "templates").rglob("*.*") if "admin" not in each.parts[-4:]]
    found = {each.name: unmarked_in_template(each.read_text()) for each in files}
    assert len(files) > 50
    assert {name: texts for name, texts in found.items() if texts} == {}


def test_python_has_no_glued_text_and_no_unmarked_sentence_for_players():
    found = {}
    for package in "accounts", "engine", "lobbies", "orbgame":
        for path in (ROOT / package).rglob("*.py"):
            name = path.relative_to(ROOT).as_posix()
            speaks = name.startswith(SPEAKS_TO_PLAYERS)
            found[name] = unmarked_in_python(path.read_text(), every_sentence=speaks)
    assert {name: texts for name, texts in found.items() if texts} == {}


def test_extraction_finds_every_marked_text_wherever_its_call_stands():
    """Such as inside another call, a template literal or an f-string."""
    names = "t|sentence|plural|phrase|translatable|gettext|_"
    call = re.compile(rf"""\b(?:{names})\(\s*("[^"\\]+")\s*[,)]""")
    files = [each for each in site_files() if each.suffix in (".js", ".py")]
    found = marked_texts(files)
    marked = {text[1:-1] for each in files for text in call.findall(without_prose(each))}
    assert len(marked) > 300
    assert {text for text in marked if text not in found} == set()


def without_prose(path):
    """A docstring may show a call."""
    return re.sub(r'""".*?"""', "", path.read_text(), flags=re.DOTALL)


@pytest.mark.parametrize(
    ("source", "faults"),
    [
        ("<p>Hello</p>", 1),
        ("{% block title %}{{ name }} match{% endblock %}", 1),
        ('<nav aria-label="Game"></nav>', 1),
        ('{{ ranked|yesno:"Ranked,Unranked" }}', 1),
        ('{% include "field.html" with hint="Type it here." %}', 1),
        ('<b translate="no">Orbgame</b> rocks', 1),
        ('<p title="{% translate "Hi" %}">{% blocktranslate %}Hi{% endblocktranslate %} · 3', 0),
    ],
)
def test_the_scan_of_templates_finds_each_kind_of_unmarked_text(source, faults):
    assert len(unmarked_in_template(source)) == faults


@pytest.mark.parametrize(
    ("source", "faults"),
    [
        ('Refusal("KICKED", f"{name} did it.")', 1),
        ('changes.notify("idle", "Move, " + name)', 1),
        ('gettext("Hi %s" % name)', 1),
        ('phrase("Yes" if sure else "No")', 1),
        ('GONE = "The match is gone."', 1),
        ('phrase("Sorry. {why}", why="It is full.")', 1),
        ('Refusal("KICKED", phrase("{name} did it.", name=name))', 0),
        ('raise ValueError("That is no replay.")', 0),
    ],
)
def test_the_scan_of_python_finds_each_kind_of_unmarked_text(source, faults):
    assert len(unmarked_in_python(source, every_sentence=True)) == faults
