import pytest

from nichewire.text.sentences import cut_at_sentence, sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Vale of the U.S. Navy paid $3.5 million.", "It sank."],
        ['She said "no."', "Why?", "Nobody knows"],
        ["В 2027 г. паром пошёл.", "Все рады."],
        ["渡轮停航了。", "他说：“明天再来。”", "好！"],
        ["नाव चली।", "सब खुश हैं।"],
    ],
)
def test_sentences_end_in_any_script(expected):
    assert list(sentences(" ".join(expected))) == expected


def test_text_is_cut_at_a_sentence_and_failing_that_at_a_word():
    assert cut_at_sentence("One is here. Two is too long for it.", 20) == "One is here."
    assert cut_at_sentence("One long sentence without any end", 22) == "One long sentence…"
