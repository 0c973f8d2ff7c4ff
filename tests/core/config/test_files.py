import pytest

from nichewire.config.files import compile_niche, niche_keys
from nichewire.config.problems import BrokenConfig

CLEAN = """\
title: Küste
timezone: Europe/Berlin
editions:
  daily: "18:00"
sources:
  - url: https://a.example/feed
    tier: official
"""
SOURCE = "sources: [{url: 'https://a.example/feed'}]\n"


def compiled(text=CLEAN, defaults=None, **others):
    files = {f"niches/news/{name}": body for name, body in {"niche.yaml": text, **others}.items()}
    files |= {"niches/defaults.yaml": defaults} if defaults else {}
    return compile_niche("news", {k: v if isinstance(v, bytes) else v.encode() for k, v in files.items()})


def problems(*arguments, **others):
    with pytest.raises(BrokenConfig) as broken:
        compiled(*arguments, **others)
    return str(broken.value).replace("niches/news/", "")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('"18:00"', "18:00"),
        CLEAN.replace('"18:00"', "6 PM"),
        CLEAN.replace('"18:00"', "18.00"),
        CLEAN.replace("official", "Official"),
        CLEAN.replace("Europe/Berlin", "europe/berlin"),
        "---\n" + CLEAN + "filters:\n#  - exclude: [ad]\n",
    ],
)
def test_a_file_as_people_save_it_is_the_same_niche(saved):
    assert compiled(saved) == compiled()


def test_what_looks_like_a_number_or_a_boolean_stays_the_text_typed():
    niche = compiled(SOURCE + "language: no\ntitle: 007\nfilters: [{exclude: [3.10, on]}]")

    assert (niche.language, niche.title, niche.filters[0].exclude) == ("no", "007", ("3.10", "on"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CLEAN + "    onwer: x\n", 'niche.yaml:8: unknown key "onwer". Did you mean "owner"?'),
        (
            CLEAN.replace("timezone", "Time-Zone"),
            'niche.yaml:2: unknown key "Time-Zone". Did you mean "timezone"?',
        ),
        (
            CLEAN.replace("Europe/Berlin", "Berlin"),
            'niche.yaml:2: timezone: "Berlin" is not a time zone. Did you',
        ),
        (CLEAN.replace("18:00", "25:00"), 'niche.yaml:4: daily: "25:00" is not a time of day. Write it like'),
        (
            CLEAN.replace("official", "oficial"),
            "niche.yaml:7: tier: should be 'official', 'affiliated' or 'media'",
        ),
        (CLEAN.replace("https://", ""), "niche.yaml:6: url: this is not a web address"),
        (CLEAN.replace("  daily", "\tdaily"), "niche.yaml:4: this is not valid YAML"),
        (CLEAN + "title: Again\n", 'niche.yaml:8: "title" is written twice'),
        (CLEAN[: CLEAN.index("8:00")], "niche.yaml:4: this is not valid YAML"),
        (CLEAN.encode("utf-16"), "niche.yaml:1: the file is not UTF-8"),
        (CLEAN.encode("latin-1"), "niche.yaml:1: the file is not UTF-8"),
        (CLEAN.replace("title: ", "title:"), "niche.yaml:1: a key needs a plain colon and a space"),
        (CLEAN.replace("title: ", "title："), "niche.yaml:1: a key needs a plain colon and a space"),
        (CLEAN.replace("title: ", "title:\xa0"), "niche.yaml:1: this line has a no-break or wide space"),
        (f"```yaml\n{CLEAN}```", "niche.yaml:1: this line belongs to Markdown"),
        (CLEAN + "cases: study, guide", "niche.yaml:8: cases: this holds a comma"),
        (CLEAN + "cases: [研究，指南]", 'niche.yaml:8: only "," separates items'),
        (
            CLEAN
            + "triggers: [{category: leak, weight: 1, keys: leak}]\ncombos:\n- {trigger: leek, weight: 1}",
            'niche.yaml:10: trigger: "leek" is no trigger\'s category. Did you mean "leak"?',
        ),
        ("title: News\n", "niche.yaml:1: the niche has no source"),
        ("", "niche.yaml:1: the file is empty or cut short"),
    ],
)
def test_a_problem_names_the_file_the_line_and_the_fix(text, expected):
    [problem] = problems(text).splitlines()
    assert problem.startswith(expected)


def test_side_files_are_added_to_the_niche_over_the_defaults():
    niche = compiled(
        defaults="language: de\ntimezone: Asia/Tokyo\neditions: {entries: 5}",
        **{
            "sources/b.yaml": "url: https://b.example/feed",
            "triggers.yaml": "triggers: [{category: leak, weight: 9, keys: leak}]\n"
            "combos: [{trigger: leak, weight: 1}]",
            "entities.yml": "- {name: Acme, tier: s}",
            "README.md": "Notes to self.",
        },
    )

    assert (niche.language, niche.timezone, niche.editions.entries) == ("de", "Europe/Berlin", 5)
    assert [source.label for source in niche.sources] == ["a.example", "b.example"]
    assert (niche.triggers[0].keys, len(niche.combos), niche.entities[0].tier) == (("leak",), 1, "S")


def test_a_pause_for_all_holds_in_a_niche_with_one_of_its_own():
    assert compiled(CLEAN + "paused: models", defaults="paused: [deliver]").paused == ("models", "deliver")


def test_a_problem_in_another_file_is_reported_there():
    found = problems(defaults="\nlangauge: de", **{"sources/b.yaml": "url: https://b.example/\n\ntier: top"})

    assert [line.split(" ")[0] for line in found.splitlines()] == [
        "niches/defaults.yaml:2:",
        "sources/b.yaml:3:",
    ]


def test_a_misnamed_file_is_not_silently_ignored():
    assert "trigger.yaml:1: this file would not be read" in problems(**{"trigger.yaml": "[]"})
    assert "triggers.yaml.txt:1: this file would not be read" in problems(**{"triggers.yaml.txt": "[]"})
    assert len(compiled(**{"sources/b.YAML": "url: https://b.example/"}).sources) == 2


def test_a_key_may_hold_a_comma_where_that_is_plainly_meant():
    assert compiled(CLEAN + 'cases: ["a, b", "你好，世界"]').cases == ("a, b", "你好，世界")
    assert compiled(CLEAN + "cases: Warhammer 40,000").cases == ("Warhammer 40,000",)


def test_anchors_share_settings_between_sources():
    text = "sources:\n- &a {url: 'https://a.example/', tier: official}\n- {<<: *a, url: 'https://b.example/'}"

    assert [source.tier for source in compiled(text).sources] == ["official", "official"]


@pytest.mark.parametrize(
    "text",
    [
        "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 12)),
        "a: &a [*a]",
        "a: " + "[" * 400,
        "#" * 2_000_001,
    ],
    ids=["aliases", "cycle", "nesting", "size"],
)
def test_a_file_past_the_limits_is_refused(text):
    assert problems(text).startswith("niche.yaml:")


def test_config_is_never_executed(tmp_path):
    problems(SOURCE + f"title: !!python/object/apply:os.mkdir ['{tmp_path}/ran']")

    assert not (tmp_path / "ran").exists()


def test_editors_droppings_are_no_niche():
    keys = ["niches/.git/x", "niches/a/niche.yaml", "niches/a/.niche.yaml.swp", "niches/defaults.yaml"]

    assert niche_keys(keys) == {"a": ["niches/defaults.yaml", "niches/a/niche.yaml"]}
