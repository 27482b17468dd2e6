import pytest

from hubbub_udfs.text.translations import to_chinese, to_english


@pytest.mark.parametrize(
    ("english", "chinese"),
    [("shanghai", "上海"), ("hubei", "湖北"), ("microsoft", "微软"), ("apple", "苹果")],
)
def test_a_name_is_found_without_the_dictionarys_description(english, chinese):
    assert to_english(chinese)[0] == english
    assert to_chinese(english)[0] == chinese


def test_a_person_is_found_by_surname():
    assert "爱因斯坦" in to_chinese("einstein")
