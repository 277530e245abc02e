"""Finds the marked texts in Python, templates and JavaScript, and brings catalogues up to date."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import write_po
from django.conf import settings
from django.utils.translation import templatize

from accounts import catalogues
from accounts.apps import site_catalog
from engine.scene.modes import SUPPLIED_TEXTS
from lobbies.apps import scene_loader
from orbgame.languages.catalogues import FOR_BROWSERS
from orbgame.languages.declared import mode_texts, scene_texts

# By function, which of its arguments are texts. A browser may have to translate any of these.
MARKS: dict[str, Any] = {
    "phrase": (1,),
    "plural": (1, 2),
    "sentence": (1,),
    "t": (1,),
    "translatable": (1,),
    "Refusal": (2,),
    "notify": (2,),
}
DJANGO_MARKS: dict[str, Any] = DEFAULT_KEYWORDS | {
    "gettext_lazy": (1,),
    "npgettext": ((1, "c"), 2, 3),
}

_BABEL_OPTIONS = {"parse_template_string": True}  # or it misses a call inside `${...}`
# What Babel puts in a header that changes by itself, or that stands in for a person.
_HEADER_NOISE = re.compile(
    rb'^"(Project-Id-Version|POT?-\w+-Date|Generated-By|[\w-]+(?=:.*(EMAIL@ADDRESS|LL@li))):.*\n',
    re.MULTILINE,
)

_ROOT = Path(__file__).resolve().parents[2]
_GAMES = _ROOT / "engine/scene/games"  # each has catalogues of its own
_TEMPLATES: Path = settings.TEMPLATES[0]["DIRS"][0]
_STATIC: Path = settings.STATICFILES_DIRS[0]


def site_texts() -> Catalog:
    found = marked_texts(site_files())
    modes = (each for each in site_catalog().modes.values() if not each.locale_folder)
    for text in filter(None, chain(SUPPLIED_TEXTS, *map(mode_texts, modes))):
        found.add(text)
    return found


def game_texts(name: str) -> Catalog:
    """Sorted, since browsers get them: their order must not tell which answer is right."""
    game_class, modules = scene_loader().sources[name]
    marked = (each for each in marked_texts(modules, modules[0].parent) if each.id)
    declared = filter(None, scene_texts(site_catalog().modes[name], game_class))
    found = Catalog()
    for text in sorted(chain((each.id for each in marked), declared), key=str):
        found.add(text)
    return found


def shipped_games() -> list[str]:
    sources = scene_loader().sources.items()
    return [name for name, (_, modules) in sources if modules[0].is_relative_to(_GAMES)]


def site_files() -> Iterator[Path]:
    for package in ("accounts", "engine", "lobbies", "orbgame"):
        modules = (_ROOT / package).rglob("*.py")
        yield from sorted(each for each in modules if not each.is_relative_to(_GAMES))
    yield from sorted(_STATIC.rglob("*.js"))
    yield from sorted(each for each in _TEMPLATES.rglob("*") if each.is_file())


def marked_texts(files: Iterable[Path], root: Path = _ROOT) -> Catalog:
    found = Catalog()
    for path in files:
        source, place = path.read_text("utf-8"), [(path.relative_to(root).as_posix(), 0)]
        kind = "javascript" if path.suffix == ".js" else "python"
        if path.suffix not in (".js", ".py"):
            source = re.sub(r"(?m)^\s+", "", templatize(source))  # indents would be read as Python
        for marks, notes in (MARKS, [FOR_BROWSERS]), (DJANGO_MARKS, []):
            if any(f"{name}(" in source for name in marks):
                file = io.BytesIO(source.encode())
                file.name = str(path)  # for Babel's warning about an f-string
                calls = extract(kind, file, marks, options=_BABEL_OPTIONS)
                for _, text, _, context in calls:
                    found.add(text, locations=place, auto_comments=notes, context=context)
    return found


def update(path: Path, texts: Catalog) -> Catalog:
    """Write the catalogue that is named after its language. Texts that have gone are dropped."""
    catalogue = Catalog(path.stem, project="Orbgame", fuzzy=False, header_comment="")
    if path.exists():
        catalogue = catalogues.read(path)
    catalogue.update(texts, no_fuzzy_matching=True, update_creation_date=False)
    written = io.BytesIO()
    write_po(written, catalogue, width=0, include_lineno=False, ignore_obsolete=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_HEADER_NOISE.sub(b"", written.getvalue()).lstrip())
    return catalogue
