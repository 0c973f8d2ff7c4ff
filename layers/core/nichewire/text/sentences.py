"""Where sentences end."""

import re
from collections.abc import Iterator

# Chinese and Japanese stops need no space after them. The others, Arabic, Urdu, Devanagari, Armenian and
# Ethiopic among them, do.
END = re.compile(r"""[。！？]+[”’」』）]*|[.!?…؟۔।॥։።]+["'”’»)\]]*(?=\s|$)|\n""")
# An initial, dotted letters or a short title: "J.", "U.S.", "Dr.".
ABBREVIATION = re.compile(
    r"(?:(?<![\w'’])[^\W\d]|\b(?:Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|Gov|Sen|Rep|Gen|Lt|Col|Rev|No|vs|Inc|Corp|Ltd|Co"
    r"|Jan|Feb|Aug|Sep|Sept|Oct|Nov|Dec|Nr|bzw|ca|им|ул|тыс|руб))\.$"
)
NEXT_CHARACTER = re.compile(r"[ \t]*(.?)")
STOPPED = re.compile(r"""(?<![.…\[])[.!?。！？؟۔।॥։።]["'”’»)\]」』）]*$""")


def sentences(text: str) -> Iterator[str]:
    """A line's end ends a sentence too."""
    start = 0
    for end in END.finditer(text):
        if end[0] != "\n" and end[0][0] not in "。！？":
            following = NEXT_CHARACTER.match(text, end.end())
            if following and following[1].islower():
                continue
            if ABBREVIATION.search(text, max(start, end.end() - 8), end.end()) and following and following[1]:
                continue
        if sentence := text[start : end.end()].strip():
            yield sentence
        start = end.end()
    if rest := text[start:].strip():
        yield rest


def is_whole(sentence: str) -> bool:
    """Whether it ends in a stop, and not in the ellipsis of a teaser."""
    return STOPPED.search(sentence[-8:]) is not None


def join(parts: list[str]) -> str:
    return re.sub(r"(?<=[。！？」』）]) ", "", " ".join(parts))


def width(text: str) -> int:
    """Roughly the room that text takes, and so how much it says: a Chinese character counts as two."""
    return len(text) if text.isascii() else len(text) + sum(character >= "\u2e80" for character in text)


def cut_at_sentence(text: str, limit: int) -> str:
    """As many sentences as fit in `limit` characters or, if not even one does, as many words."""
    kept: list[str] = []
    for sentence in sentences(text[: limit + 20]):
        if len(join([*kept, sentence])) > limit:
            break
        kept.append(sentence)
    return join(kept) if kept else clip(text, limit)


def clip(text: str, limit: int) -> str:
    """At most `limit` characters, cut at a word where the script has words."""
    if len(text) <= limit:
        return text
    head = text[: limit - 1]
    space = head.rfind(" ", limit * 2 // 3)
    return (head[:space] if space > 0 else head).rstrip(" ,;:，、") + "…"
