import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import jsonschema
import pytest

from tests.fakes.web import Web
from tests.newsroom import item, rss

FERRY = item("Ferry timetable \x9b31m changes", "https://coast.example/1?utm_source=feed")
NOW = "2027-01-04T09:00:00Z"


def test_run_prints_where_the_edition_is_and_one_failing_source_is_no_failure(room):
    room.feed("Coast", FERRY)
    room.source("Gone", url=f"{room.web.url}/nothing")

    ran = room.command("run", "--now", NOW)

    assert ran.code == 0
    assert str(room.folder / "site/news/daily/2027-01-04/index.html") in ran.out
    assert "404" in ran.out


def test_json_is_lines_in_utc_wherever_the_option_stands(room):
    room.feed("Coast", FERRY)
    assert room.command("--json", "run", "--now", "2027-01-04T10:00+01:00").rows

    [row] = room.command("items", "news", "--json").rows

    assert (row["url"], row["source"], row["event"]) == ("https://coast.example/1", "Coast", row["id"])
    assert (row["published"], row["first_seen"]) == ("2027-01-04T08:00:00Z", NOW)


def test_a_headline_that_the_terminal_cannot_show_fails_no_command(room):
    room.feed("Coast", item("Ferry to 青岛 resumes", "https://coast.example/1"))
    room.run()

    command = [sys.executable, "-m", "nichewire_cli", "--home", room.folder, "items", "news"]
    ran = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True
    )

    assert b"Ferry to ?? resumes" in ran.stdout


def test_every_source_is_read_from_a_shell_that_allows_few_open_files(room):
    def slowly(_):
        time.sleep(0.5)
        return rss(FERRY)

    with ExitStack() as servers:
        for number in range(8):
            web = servers.enter_context(Web())
            for feed in range(8):
                room.source(f"Coast {number} {feed}", url=web.serve(f"/{feed}", slowly))
        command = [sys.executable, "-m", "nichewire_cli", "--home", room.folder, "run", "--now", NOW]
        subprocess.run(["sh", "-c", 'ulimit -Sn 32 && exec "$@"', "sh", *command], check=True)

    assert [row["error"] for row in room.command("sources", "news", "--json").rows] == [None] * 64


def test_check_fails_on_a_broken_niche_and_still_checks_the_others(room):
    room.feed("Coast")
    room.write("niches/bad/niche.yaml", "title: Bad\nsorces: []")

    ran = room.command("check")

    assert ran.code == 1
    assert 'niches/bad/niche.yaml:2: unknown key "sorces". Did you mean "sources"?' in ran.out
    assert "news: good" in ran.out


def test_run_prints_a_rejected_edit_once(room):
    room.feed("Coast", FERRY)
    room.command("run", "--now", NOW)
    room.write("niches/news/niche.yaml", "")

    assert ["was rejected" in room.command("run", "--now", NOW).out for _ in range(2)] == [True, False]


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        (["items", "new"], 'Did you mean "news"?'),
        (["run", "--home"], "needs a value"),
        (["run", "--now", "tomorrow"], "Write it like"),
        (["--stack", "Nichewire", "run", "--now", NOW], "Leave out --stack"),
        (["--home", "/nonexistent/home", "run"], "nichewire init"),
    ],
)
def test_a_failure_gives_the_fix_and_no_traceback(room, arguments, fix):
    room.feed("Coast")

    ran = room.command(*arguments)

    assert (ran.code, ran.out, fix in ran.err, "Traceback" in ran.err) == (1, "", True, False)


def test_the_schema_accepts_a_niche_and_rejects_an_unknown_key(room):
    validator = jsonschema.Draft202012Validator(json.loads(room.command("schema").out))

    assert validator.is_valid(
        {"title": "News", "sources": [{"url": "https://a.example/", "tier": "official"}]}
    )
    assert not validator.is_valid({"titel": "News"})


def test_help_loads_no_heavy_library():
    code = "import sys, atexit; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    code += "from nichewire_cli.main import main; main(['--help'])"

    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stderr

    assert "typer" in loaded.split()
    assert not {"pydantic", "httpx", "boto3", "numpy", "jinja2", "rich"} & set(loaded.split())
