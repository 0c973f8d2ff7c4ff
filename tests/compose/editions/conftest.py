import pytest

from tests.compose.editions.press import Press


@pytest.fixture
def first(tmp_path):
    """A niche that has yet to publish."""
    return Press(tmp_path / "press")


@pytest.fixture
def press(first):
    """A niche whose first edition, on Monday at nine, is behind it. It is noon."""
    first.publish()
    first.wait(hours=3)
    return first
