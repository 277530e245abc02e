import msgspec
import pytest

from engine.phrases import Phrase, message_fields, phrase, plural


def test_a_phrase_reads_as_english_with_its_values_in_place():
    lives = [plural("One life", "{count} lives", count) for count in (0, 1, 2)]
    assert list(map(str, lives)) == ["0 lives", "One life", "2 lives"]
    assert str(phrase("{name} has {lives}", name="Ann", lives=lives[2])) == "Ann has 2 lives"


def test_braces_in_a_value_or_in_typed_text_stay_as_they_are():
    assert str(phrase("{a} and {b}", a="{b}", b="{0.__class__}")) == "{b} and {0.__class__}"
    assert str(Phrase("Back at {noon}")) == "Back at {noon}"


def test_a_missing_value_is_an_error_that_names_it():
    with pytest.raises(ValueError, match="needs a value for name"):
        phrase("{name} wins", player="Ann")


def test_the_socket_gets_a_phrase_only_where_the_english_is_not_the_key():
    def sent(text):
        return msgspec.to_builtins(message_fields(text))

    assert sent("Full.") == sent(phrase("Full.")) == {"message": "Full."}
    assert sent(phrase("{n} left", n=2)) == {
        "message": "2 left",
        "phrase": {"text": "{n} left", "values": {"n": 2}},
    }
