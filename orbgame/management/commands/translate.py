from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog
from django.conf import settings
from django.conf.locale import LANG_INFO
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.translation import to_language, to_locale

from accounts import catalogues
from accounts.apps import site_catalog
from lobbies.apps import scene_loader
from orbgame.languages import extraction
from orbgame.languages.placeholders import mistakes


class Command(BaseCommand):
    help = "Adds the texts that need translating to each language's catalogue, and checks it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("languages", nargs="*", help="languages to add, such as it or pt-br")
        parser.add_argument("--game", type=Path, help="a game's file or folder, not the site")

    def handle(self, *, languages: list[str], game: Path | None, **options: Any) -> None:
        added = set(map(_locale, languages))
        folders = {} if game else {settings.ORBGAME_CATALOGUES: extraction.site_texts()}
        for name in _games_in(game) if game else extraction.shipped_games():
            folders[Path(site_catalog().modes[name].locale_folder)] = extraction.game_texts(name)
        paths = {
            path: texts
            for folder, texts in folders.items()
            for path in sorted({*folder.glob("*.po"), *(folder / f"{it}.po" for it in added)})
        }
        if not paths:
            raise CommandError("There is no catalogue yet. Name a language, such as es.")
        if found := [line for path, texts in paths.items() for line in self._update(path, texts)]:
            raise CommandError("\n".join(found))

    def _update(self, path: Path, texts: Catalog) -> list[str]:
        """Returns its mistakes."""
        try:
            messages = [each for each in extraction.update(path, texts) if each.id]
        except catalogues.Unreadable as error:
            return [str(error)]
        left = sum(not catalogues.is_translated(each) for each in messages)
        self.stdout.write(f"{path}: {left} of {len(messages)} texts are left to translate.")
        return [f"{path}: {mistake}" for each in messages for mistake in mistakes(each)]


def _games_in(path: Path) -> list[str]:
    try:
        scene_loader().load_path(path)
    except ImproperlyConfigured as error:
        raise CommandError(error) from None
    return scene_loader().names_in(path)


def _locale(language: str) -> str:
    code = to_language(language.strip())
    if "name" not in LANG_INFO.get(code, {}):
        raise CommandError(f"{language!r} is not the code of a language that Django knows.")
    return to_locale(code)
