"""`make lowest` can only try the bounds that are declared."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SERVICE, SDK = ROOT, ROOT / "clients/python"


def lower_bounds(project):
    declared = tomllib.loads((project / "pyproject.toml").read_text())["project"]["dependencies"]
    found = [re.match(r"([\w-]+)(?:\[\w+\])?>=([\d.]+)", line) for line in declared]
    assert all(found), declared
    return dict(match.groups() for match in found)


def imported(folder):
    for file in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("project", "package"),
    [(SERVICE, "service/pyramid_solitaire"), (SDK, "src/pyramid_client")],
    ids=["service", "sdk"],
)
def test_each_library_that_is_imported_has_a_lower_bound(project, package):
    modules = set(imported(project / package)) - sys.stdlib_module_names - {Path(package).name}
    owners = packages_distributions()
    libraries = {owners[module][0].lower().replace("_", "-") for module in modules}
    assert "msgspec" in libraries
    assert libraries - lower_bounds(project).keys() == set()


def test_the_service_and_the_sdk_have_the_same_bounds_since_they_are_tried_together():
    service, sdk = lower_bounds(SERVICE), lower_bounds(SDK)
    shared = service.keys() & sdk.keys()
    assert {name: sdk[name] for name in shared} == {name: service[name] for name in shared}


def test_the_tests_of_the_lowest_versions_exist():
    listed = (ROOT / "tests/lowest.txt").read_text().split()
    for file, _, name in (line.partition("::") for line in listed):
        assert (ROOT / file).exists()
        assert not name or f"def {name}(" in (ROOT / file).read_text()
