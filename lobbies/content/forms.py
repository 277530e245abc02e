"""The form in which a host pastes or uploads a set."""

import json
from pathlib import PurePath

from asgiref.sync import async_to_sync
from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from django.utils.translation import gettext

from accounts.apps import site_catalog
from accounts.models import ContentSet
from accounts.moderation.blocklist import blocklist
from accounts.wording import translated
from engine.content import BadContent, Content, Reading
from engine.phrases import phrase
from lobbies.content import sets

MAX_SET_BYTES = 1_000_000  # with the rest of the form, it fits a request's body
_TITLE_CHARACTERS = 60
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # .xlsx, .ods and .numbers; .xls
_MEND = phrase("Save it as “CSV UTF-8”, or copy its cells and paste them here.")
_WORKBOOK = phrase("That is a workbook or a document, such as an .xlsx, which cannot be read here.")
_ENCODING = phrase("That file is not text in UTF-8 or UTF-16, so its letters cannot be read.")


class SetForm(forms.Form):
    """With a set that exists, it renames that, and replaces its content if any is given."""

    text = forms.CharField(required=False, strip=False, widget=forms.Textarea)
    file = forms.FileField(required=False)
    title = forms.CharField(required=False, max_length=_TITLE_CHARACTERS)

    def __init__(
        self, content: Content, target: ContentSet, sent: HttpRequest | None = None
    ) -> None:
        data, files = (sent.POST, sent.FILES) if sent else (None, None)
        super().__init__(data, files, initial={"title": target.title})
        self._content, self._target = content, target
        self.reading: Reading | None = None

    def clean(self) -> None:
        if self.errors:
            return
        file, pasted = self.cleaned_data["file"], self.cleaned_data["text"].lstrip("\ufeff")
        if file or pasted.strip():
            try:
                text = _decode(file) if file else pasted
                self.reading = async_to_sync(sets.read)(self._content, text, blocklist())
            except BadContent as error:
                mode = site_catalog().modes[self._target.mode]
                raise ValidationError([translated(it, mode) for it in error.args]) from None
        elif not self._target.pk:
            raise ValidationError(gettext("Paste something, or choose a file."))

    def changed_set(self) -> ContentSet:
        """Not yet saved."""
        target, file = self._target, self.cleaned_data["file"]
        if self.reading:
            target.text = self._content.write(self.reading.items)
            target.size = len(self.reading.items)
        named_after_file = PurePath(file.name).stem[:_TITLE_CHARACTERS] if file else ""
        target.title = (
            self.cleaned_data["title"] or target.title or named_after_file or gettext("My set")
        )
        return target


def _decode(file: UploadedFile) -> str:
    data = file.read()
    if data.startswith((_ZIP, _OLD_OFFICE)):
        raise BadContent(_WORKBOOK, _MEND)
    try:
        return str(data.decode(json.detect_encoding(data)))  # by its byte-order mark, else UTF-8
    except UnicodeDecodeError:
        raise BadContent(_ENCODING, _MEND) from None
