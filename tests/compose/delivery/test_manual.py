import re
from pathlib import Path

import pytest

from nichewire.config.yaml import parse
from tests.newsroom import niche_of

MANUAL = Path(__file__).parents[3] / "docs" / "delivery.md"
BOT = {"kind": "telegram", "token": "${T}", "chat": "@a"}


@pytest.mark.parametrize("example", re.findall(r"```yaml\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL))
def test_every_example_in_the_manual_is_good_config(example):
    given = parse("example", example.encode()).value
    if isinstance(given, list):
        given = {"deliver": given}
    elif "instant" in given:
        given = {"deliver": [BOT | given]}

    assert given.keys() <= niche_of(**given).model_fields_set
