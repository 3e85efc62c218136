"""Stands in for `pip install`, with no network: it links to what is asked for in the tests' own environment."""

import argparse
import sys
import tomllib
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LOCK = ROOT / "constraints.txt"


def with_dependencies(lines, extras=("",)):
    """These requirements, and all that they require."""
    seen, waiting = set(), [(Requirement(line), extras) for line in lines]
    while waiting:
        each, extras = waiting.pop()
        if each not in seen and (not each.marker or any(each.marker.evaluate({"extra": one}) for one in extras)):
            seen.add(each)
            waiting += [(Requirement(line), ("", *each.extras)) for line in distribution(each.name).requires or ()]
    return seen


def _link(name, packages):
    found = distribution(name)
    for top in {path.parts[0] for path in found.files} - {"..", "__pycache__"}:
        if not (packages / top).exists():
            (packages / top).symlink_to(found.locate_file(top))


def _link_source(python, packages):
    (packages / "bugbrief.pth").write_text(str(ROOT))
    (info := packages / f"bugbrief-{PROJECT['version']}.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: bugbrief\nVersion: {PROJECT['version']}\n")
    python.with_name("bugbrief").write_text(f"#!{python}\nfrom bot.cli import main\nmain()\n")
    python.with_name("bugbrief").chmod(0o755)


def install(arguments):
    parser = argparse.ArgumentParser()
    for option in ("--python", "--constraint", "--requirement", "--index-url"):
        parser.add_argument(option, type=Path)
    for flag in ("--disable-pip-version-check", "--quiet", "--no-deps"):
        parser.add_argument(flag, action="store_true")
    asked, (verb, *lines) = parser.parse_known_args(arguments)
    assert (verb, asked.constraint) == ("install", LOCK)
    (packages,) = asked.python.parents[1].glob("lib/*/site-packages")
    lines += asked.requirement.read_text().splitlines() if asked.requirement else []
    if lines == [str(ROOT)]:
        _link_source(asked.python, packages)
        lines = [] if asked.no_deps else PROJECT["dependencies"]
    wanted = map(Requirement, lines) if asked.no_deps else with_dependencies(lines)
    for name in {canonicalize_name(each.name) for each in wanted}:
        _link(name, packages)


if __name__ == "__main__":
    install(sys.argv[1:])
