import re
import sys
from importlib.metadata import packages_distributions

import grimp
import pytest

from nichewire_infra.bundles import SERVICES
from nichewire_infra.functions import FUNCTIONS
from nichewire_infra.shipped import SHIPPED


def pinned(layer):
    lines = (SHIPPED / "layers" / layer / "requirements.txt").read_text().splitlines()
    return dict(line.split("==") for line in lines)


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.name)
def test_a_functions_layers_hold_all_that_it_can_import(function):
    graph = grimp.build_graph(
        "nichewire",
        function.package,
        include_external_packages=True,
        exclude_type_checking_imports=True,
        cache_dir=None,
    )
    reached = {
        name.partition(".")[0] for name in graph.find_upstream_modules(function.handler.rpartition(".")[0])
    }
    held = {name for layer in ("base", *function.layers) for name in pinned(layer)}
    providers = packages_distributions()

    def is_held(package):
        return any(name.lower().replace("_", "-").replace(".", "-") in held for name in providers[package])

    outside = reached - sys.stdlib_module_names - {"nichewire", function.package}
    assert "pydantic" in outside
    assert {package for package in outside if not is_held(package)} == set()


def test_the_base_layer_keeps_every_aws_service_that_a_function_calls():
    sources = [
        path.read_text() for folder in ("functions", "layers") for path in (SHIPPED / folder).rglob("*.py")
    ]
    called = {name for text in sources for name in re.findall(r'\.client\(\s*"(\w+)"', text)}
    assert called | {"dynamodb", "ssm"} == set(SERVICES)  # those two through PynamoDB and Powertools
