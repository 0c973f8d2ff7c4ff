"""How a niche's keys are found in text.

A key matches from the start of a word, so "launch" finds "launches" and a Russian stem finds its cases. A key
of up to three letters matches only a whole word. A key in a script without spaces matches anywhere.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# Thai, Lao, Myanmar, Khmer, kana and Han, and Hangul, whose particles attach to the word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
LETTER = re.compile(rf"[^\W_{UNSPACED}]")
LONGEST_WHOLE_WORD = 3
SEPARATORS = re.compile(r"[\s\-‐‑–]+")


def fold(text: str) -> str:
    """Text as keys are compared with it: one case, one width, and a hyphen like a space."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("ё", "е")
    return SEPARATORS.sub(" ", folded).strip()


def find_key(keys: tuple[str, ...], folded: str) -> str | None:
    """The first of `keys` that is in text already passed through `fold`."""
    for key, plain, pattern in _patterns(keys):
        if plain in folded and pattern.search(folded):
            return key
    return None


@lru_cache(maxsize=8192)
def _patterns(keys: Iterable[str]) -> list[tuple[str, str, re.Pattern[str]]]:
    return [(key, plain, _pattern(plain)) for key in keys if (plain := fold(key))]


def _pattern(key: str) -> re.Pattern[str]:
    starts_word = f"(?<!{LETTER.pattern})" if LETTER.match(key[0]) else ""
    # A number must end too: "gpt 4" is not in "gpt 45".
    ends_word = f"(?!{LETTER.pattern})" if len(key) <= LONGEST_WHOLE_WORD else r"(?!\d)" * key[-1].isdigit()
    return re.compile(starts_word + re.escape(key) + (ends_word if LETTER.match(key[-1]) else ""))
