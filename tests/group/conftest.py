import pytest

from tests.group.stage import Stage


@pytest.fixture
def stage(tmp_path):
    return Stage(tmp_path / "home")
