import pytest

from nichewire.text.keys import find_key, fold


@pytest.mark.parametrize(
    ("key", "text", "found"),
    [
        ("launch", "Acme LAUNCHES a boat", True),
        ("launch", "The relaunch", False),
        ("ai", "An AI-made boat", True),
        ("ai", "Aid was said to arrive", False),
        ("ai", "新的AI模型", True),
        ("обновлени", "После обновления", True),
        ("ии", "В России", False),
        ("模型", "新模型发布", True),
        ("core update", "The core-update\nis here", True),
        ("gpt-4", "ＧＰＴ－４o", True),
        ("gpt-4", "GPT-45", False),
        ("gpt-4", "GPT-45 follows GPT-4", True),
        ("ai", "Aid for AI", True),
        ("c++", "Modern C++ tips", True),
        ("a.b", "axb", False),
    ],
)
def test_a_key_matches_from_the_start_of_a_word(key, text, found):
    assert (find_key((key,), fold(text)) == key) is found
