"""The Action and the image install what the tests have run with."""

import re
from importlib.metadata import version

from packaging.utils import canonicalize_name

from tests.deploy.borrowing import LOCK, PROJECT, ROOT, with_dependencies


def test_the_lock_pins_every_dependency_at_the_version_under_test():
    pins = {canonicalize_name(name): pin for name, pin in re.findall(r"(?m)^([\w.-]+)==(\S+)$", LOCK.read_text())}
    needed = with_dependencies([*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["postgres"]])
    # A GPU build of torch names the versions of NVIDIA's libraries itself.
    needed = [each for each in needed if not each.name.startswith(("nvidia", "cuda", "triton"))]
    installed = {canonicalize_name(each.name): version(each.name).partition("+")[0] for each in needed}
    assert {name: pins.get(name) for name in installed} == installed, "run `make lock`"
    assert [each for each in needed if pins[canonicalize_name(each.name)] not in each.specifier] == []


def test_the_image_installs_from_the_lock_and_can_reach_postgresql():
    dockerfile = (ROOT / "Dockerfile").read_text()
    torch, bugbrief = re.findall("pip install .*", dockerfile)
    assert all("--constraint /opt/constraints.txt" in each for each in (torch, bugbrief))
    assert ("[postgres]" in bugbrief, "COPY constraints.txt /opt/" in dockerfile) == (True, True)
    assert "!constraints.txt" in (ROOT / ".dockerignore").read_text().split()
