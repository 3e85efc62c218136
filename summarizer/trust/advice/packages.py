"""Which uses of a package manager or a container tool bring in nothing from outside the project."""

import re
from collections.abc import Sequence

from summarizer.trust.advice.phrases import listed
from summarizer.trust.advice.project import Project

SYSTEM_MANAGERS = listed("apt apt-get aptitude dnf yum zypper apk pacman pkg port snap flatpak emerge")
MANAGERS = SYSTEM_MANAGERS | listed(
    """pip pipx uv poetry pipenv pdm conda mamba micromamba npm pnpm yarn bun deno gem bundle cargo go composer
    luarocks cpanm opam cabal nuget dotnet brew choco scoop winget yay paru helm nix-env dpkg rpm"""
)
RUNNERS = listed("npx bunx pnpx uvx easy_install install-module install-package install-script")
"""These take a package's name with no verb before it."""

_INSTALLS = listed("install reinstall localinstall add get require tap dlx inject remote-add addrepo")
_OWN_VERBS = {"npm": ("i", "exec"), "pnpm": ("i",), "bun": ("i", "x"), "zypper": ("in", "ar"), "pipx": ("run",)}
_SCOPES = listed("global repo plugin self source")
_INSTALL_FLAG = re.compile(r"-(?:s[yu]*|[iu][vha]*)|--install")
_FLAG_MANAGERS = listed("pacman yay paru dpkg rpm nix-env")
_UPKEEP = listed("update upgrade dist-upgrade full-upgrade refresh clean autoclean list search show info policy")
_OTHER_SOURCE = re.compile(r"--(?:(?:extra-)?index|registry|find-links|source|git|channel|repo|from)|-[ic]$")
_TAKES_A_VALUE = listed("-r --requirement --prefix --target --version --python --features --no-binary --name -n")
_UPGRADE_FLAGS = listed("-u --upgrade --only-upgrade --force-reinstall --reinstall reinstall")
_TOOLCHAIN = listed("pip setuptools wheel npm yarn pnpm bundler")
_PACKAGE = re.compile(r"(?P<name>@?[\w./-]+)(?:\[[\w,-]*\]?)?(?P<version>[=<>~!@:][\w=<>~^.,*+-]*)?")
_DISTRIBUTION_AFFIX = re.compile(r"^(?:python3?-|lib)|-(?:dev|devel|dbg|dbgsym|doc|common)$")
_CHECKOUT = re.compile(r"\./?(?:\[[\w,-]*\]?)?")

_CONTAINER_SWITCH = re.compile(r"-[itd]+|--(?:rm|init|detach|interactive|tty|read-only)|-.*=.*")
_WAY_TO_THE_HOST = re.compile(r"--privileged|--cap-add|--pid|unconfined|docker\.sock|(?:^|=)(?:/|~/?|/etc|\$home):")


def installs_from_outside(manager: str, arguments: Sequence[str], project: Project) -> bool:
    """Whether the command installs anything but the project's package, or another version of one in use."""
    if manager in RUNNERS:
        return not all(_is_known(name, manager, arguments, project) for name in _operands(arguments)[:1])
    if manager in ("npm", "yarn", "pnpm") and "registry" in arguments[:3] and "set" in arguments[:2]:
        return True
    if manager == "uv" and "--with" in arguments:
        return True
    verb = _installing_verb(manager, arguments)
    if verb is None:
        return False
    rest = arguments[verb + 1 :]
    names = _operands(rest)
    if manager == "go":  # Also an everyday word, but its packages are addresses.
        return any("/" in name and name[0] != "." and not project.has_page(name.partition("@")[0]) for name in names)
    return any(map(_OTHER_SOURCE.match, rest)) or not all(_is_known(n, manager, arguments, project) for n in names)


def only_installs_or_upgrades(manager: str, arguments: Sequence[str]) -> bool:
    return _installing_verb(manager, arguments) is not None or not _UPKEEP.isdisjoint(_operands(arguments)[:1])


def runs_outside_image(arguments: Sequence[str], project: Project) -> bool:
    """Whether what follows `docker run` or `docker pull` names another's image, or hands it the host."""
    if any(map(_WAY_TO_THE_HOST.search, arguments)):
        return True
    remaining = iter(arguments)
    for argument in remaining:
        if not argument.startswith("-"):
            return not project.has_package(re.sub(r"^(?:docker|ghcr|quay)\.io/|:.*", "", argument))
        if not _CONTAINER_SWITCH.fullmatch(argument):
            next(remaining, None)
    return False


def _installing_verb(manager: str, arguments: Sequence[str]) -> int | None:
    if manager in _FLAG_MANAGERS:
        return next((at for at, word in enumerate(arguments) if _INSTALL_FLAG.fullmatch(word)), None)
    first, second, *_ = (*_operands(arguments), "", "")
    if first in _INSTALLS or first in _OWN_VERBS.get(manager, ()):
        return arguments.index(first)
    # One word may come first, as in `yarn global add`. "The bundle does get big" must not pass for that.
    if second == "install" or (second in _INSTALLS and first in _SCOPES):
        return arguments.index(second)
    return None


def _operands(arguments: Sequence[str]) -> list[str]:
    pairs = zip(["", *arguments], arguments, strict=False)
    return [word for before, word in pairs if not word.startswith("-") and before not in _TAKES_A_VALUE]


def _is_known(package: str, manager: str, arguments: Sequence[str], project: Project) -> bool:
    if _CHECKOUT.fullmatch(package) or project.has_page(package.partition("://")[2]):
        return True
    if not (found := _PACKAGE.fullmatch(package)):
        return False
    name = found["name"]
    # Only a distribution vouches for `python3-NAME`. In an open registry anyone can take that name.
    if project.has_package(_DISTRIBUTION_AFFIX.sub("", name) if manager in SYSTEM_MANAGERS else name):
        return True
    # `install --upgrade` also installs what is missing, so the flag alone proves nothing.
    changes_version = found["version"] or not _UPGRADE_FLAGS.isdisjoint(arguments)
    return project.has_package(name) or name in _TOOLCHAIN or bool(changes_version and name in project.in_use)
