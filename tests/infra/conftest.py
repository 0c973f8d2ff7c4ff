import json

import pytest

from tests.infra.emulator import synthesised


@pytest.fixture(scope="session")
def assembly(tmp_path_factory):
    return synthesised(tmp_path_factory.mktemp("stack"), chat=True, email="admin@example.com")


@pytest.fixture(scope="session")
def resources(assembly):
    """Gives the template's resources of one type, by their logical ids."""
    everything = json.loads(assembly.read_text())["Resources"]
    return lambda kind: {name: each for name, each in everything.items() if each["Type"] == f"AWS::{kind}"}
