import pytest

from nichewire.config.problems import BrokenConfig
from nichewire.records.edition import Edition
from nichewire_compose.messages import BLANK, _read, messages_for
from tests.newsroom import MONDAY, niche_of


def edition(kind, key):
    times = dict.fromkeys(["covers_from", "covers_to", "published"], MONDAY)
    return Edition(niche="news", kind=kind, key=key, title="News", config="", **times)


@pytest.mark.parametrize("language", ["zh", "ru"])
def test_every_language_has_every_message_with_the_same_blanks(language):
    def blanks(language):
        texts = _read(language)
        return {key: set(BLANK.findall(str(text))) for key, text in texts.items()}

    assert blanks(language) == blanks("en")


def test_a_count_chooses_the_plural_form():
    say = messages_for(niche_of(language="ru"))

    assert [say("sources_count", count=count) for count in (1, 3, 11, 21)] == [
        "1 источник",
        "3 источника",
        "11 источников",
        "21 источник",
    ]


def test_a_niche_translates_what_it_likes_and_the_rest_is_english_with_its_own_dates():
    own = {"sources_count": {"one": "{count} Quelle", "other": "{count} Quellen {count.__class__}"}}
    say = messages_for(niche_of(language="de-XX", timezone="Pacific/Honolulu", messages=own))

    assert say("sources_count", count=1200) == "1.200 Quellen {count.__class__}"
    assert (say("archive"), say.day(MONDAY), say.time(MONDAY)) == ("Archive", "3. Januar 2027", "23:00")


@pytest.mark.parametrize(
    ("language", "kind", "key", "line"),
    [
        ("en", "daily", "2027-01-04", "News · Daily, January 4, 2027"),
        ("en", "weekly", "2026-W53", "News · Weekly, Week 53, 2026"),
        ("zh-CN", "monthly", "2027-01", "News · 2027年1月 月报"),
    ],
)
def test_an_edition_is_named_by_its_key(language, kind, key, line):
    assert messages_for(niche_of(language=language)).title_line(edition(kind, key)) == line


@pytest.mark.parametrize(
    ("settings", "fix"),
    [
        ({"messages": {"daily": {"one": "x"}}}, '"other" must be among them'),
        ({"accent": "red; color: blue"}, "not a colour"),
        ({"accent": None}, "in quotes"),
        ({"logo": "logo.png"}, "beside niche.yaml"),
        ({"site_url": "https://me:secret@news.example"}, "this address is published"),
    ],
)
def test_a_bad_site_setting_names_its_fix(settings, fix):
    with pytest.raises(BrokenConfig, match=fix):
        niche_of(**settings)
