from typing import Any

from django.conf import settings
from django.conf.locale import LANG_INFO
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.translation import to_language, to_locale

from accounts import catalogues
from orbgame.languages import extraction


class Command(BaseCommand):
    help = "Adds the texts that need translating to each language's catalogue."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("languages", nargs="*", help="languages to add, such as it or pt-br")

    def handle(self, *, languages: list[str], **options: Any) -> None:
        folder = settings.ORBGAME_CATALOGUES
        added = {folder / f"{_locale(each)}.po" for each in languages}
        texts = extraction.marked_texts(extraction.site_files())
        for path in sorted(added.union(folder.glob("*.po"))):
            messages = [each for each in extraction.update(path, texts) if each.id]
            left = sum(not catalogues.is_translated(each) for each in messages)
            self.stdout.write(f"{path}: {left} of {len(messages)} texts are left to translate.")


def _locale(language: str) -> str:
    code = to_language(language.strip())
    if "name" not in LANG_INFO.get(code, {}):
        raise CommandError(f"{language!r} is not the code of a language that Django knows.")
    return to_locale(code)
