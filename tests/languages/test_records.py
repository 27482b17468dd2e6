import pytest

from hubbub_udfs.text.folding import fold_name
from hubbub_udfs.text.languages import LANGUAGES, by_script, join_words


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.code)
def test_a_record_agrees_with_its_place_and_its_word_lists(language):
    assert LANGUAGES[language.number] is language
    for name in ("stop_words", "generic_nouns"):
        words = language.word_list(name)
        assert {by_script(word).script for word in words} == {language.script}
        assert fold_name(" ".join(words), simplified=not language.keeps_han) == " ".join(words)
    assert {*language.linking_words} <= language.word_list("stop_words")
    assert {f"{word}'" for word in language.elisions} <= language.word_list("stop_words")


def test_a_name_is_placed_by_its_script():
    names = ["señor", "iphone手机", "手机", "", "😀"]
    assert [by_script(name).code for name in names] == ["en", "zh", "zh", "en", "en"]


def test_only_spaced_words_are_joined_by_spaces():
    assert join_words(["café", "latte"]) == "café latte"
    assert join_words(["new", "iphone", "手机", "屏幕"]) == "new iphone手机屏幕"
    assert join_words(["facture", "d'", "eau"]) == "facture d'eau"
