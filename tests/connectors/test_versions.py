"""The connectors call private parts of these libraries, so only the minor release under test may be installed."""

import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]


@pytest.mark.parametrize("name", ["python-bugzilla", "launchpadlib", "lazr.restfulclient", "httplib2"])
def test_a_range_allows_the_tested_minor_release_and_no_other(name):
    (allowed,) = (each.specifier for each in map(Requirement, PROJECT["dependencies"]) if each.name == name)
    tested = Version(version(name))
    others = [f"{tested.major}.{tested.minor + 1}", f"{tested.major}.{tested.minor}.dev0"]
    assert list(allowed.filter([str(tested), *others], prereleases=True)) == [str(tested)]
