"""How a niche's keys are found in text.

A key matches from the start of a word, so "launch" finds "launches" and a Russian stem finds its cases. A key
of up to three letters matches only a whole word. A key in a script without spaces matches anywhere.
"""

import re
import unicodedata
from functools import lru_cache

# Thai, Lao, Myanmar, Khmer, kana and Han, and Hangul, whose particles attach to the word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
LETTER = re.compile(rf"[^\W_{UNSPACED}]")
LONGEST_WHOLE_WORD = 3
GROUPS_OF_KEYS = 200_000  # each entity is one, and every item goes through them all
SEPARATORS = re.compile(r"[\s\-‐‑–]+")


def fold(text: str) -> str:
    """Text as keys are compared with it: one case, one width, and a hyphen like a space."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("ё", "е")
    return SEPARATORS.sub(" ", folded).strip()


def find_key(keys: tuple[str, ...], folded: str) -> str | None:
    """The first of `keys` that is in text already passed through `fold`."""
    for key, plain in _folded(keys):
        if plain in folded and _stands_in(plain, folded):
            return key
    return None


@lru_cache(maxsize=GROUPS_OF_KEYS)
def _folded(keys: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(key, plain) for key in keys if (plain := fold(key))]


def _stands_in(key: str, text: str) -> bool:
    """With no pattern for each key: compiling one takes a millisecond, and a niche may have thousands."""
    start = -1
    while (start := text.find(key, start + 1)) >= 0:
        before, after = text[start - 1 : start], text[start + len(key) : start + len(key) + 1]
        if len(key) <= LONGEST_WHOLE_WORD:
            runs_on = _one_word(key[-1], after)
        else:  # a number must end too: "gpt 4" is not in "gpt 45"
            runs_on = key[-1].isdigit() and after.isdigit()
        if not runs_on and not _one_word(before, key[0]):
            return True
    return False


def _one_word(first: str, second: str) -> bool:
    return bool(LETTER.match(first) and LETTER.match(second))
