"""Finds what tells who or where a reporter is. The line around it is worth quoting, so only these parts are cut."""

import re
from collections.abc import Iterator
from ipaddress import IPv4Address, IPv6Address, ip_address

from summarizer.trust.secrets.values import disjoint

_SLASH = r"(?:[/\\]{1,4}|%2[Ff]|%5[Cc])"
_NAME = r"\w(?:[\w.@~-]|\\_|'(?=\w{2})){0,63}(?<![.-])"
_HOME = re.compile(
    rf"[/\\](?P<root>home|[Uu]sers|USERS|Documents(?: |%20)and(?: |%20)Settings|DOCUME~1){_SLASH}"
    rf"(?:users/)?(?P<name>{_NAME})"
)
# Windows allows spaces in a name. Only the next slash shows that the words belong to it.
_REST_OF_NAME = re.compile(
    r"(?:(?:\\? |%20)[\w.'-]{1,30}){1,3}(?=\\[\w\\.])|(?:(?:\\? |%20)[A-Z][\w.'-]{0,30}){1,2}(?=/)"
)
_DRIVE = re.compile(r"(?:(?<![A-Za-z])[A-Za-z](?::|%3[Aa]|\$)|/mnt/[a-z]|/cygdrive/[a-z]|(?<![\w.])/[a-z])[/\\]{0,3}$")
# Under any other folder, "home" and "Users" are parts of a project.
_ROOT = re.compile(
    r"""(?:^|[^\w./\\~%*-]|\.\.|\\[nt]|(?<!\w)(?:-[A-Za-z]|_)|:\d{2,5}
    |[/\\](?:usr|var|export|mnt|net|nfs|[Dd]ata|host|host_mnt|rootfs|google|OS|cygwin(?:64)?|msys(?:32|64)?
          |(?:Ubuntu|Debian)[\d.-]{0,6}))[/\\]{0,3}$""",
    re.VERBOSE,
)
_URL = re.compile(r"""(?:https?://|www\.)[^\s"'`<>()\[\]=,]*$|\b(?:GET|POST|PUT|PATCH|DELETE) $""")
_TILDE = re.compile(r"~(?<![\w/~.:+\\-]~)([a-z_][\w.-]{0,31})/")
_GENERIC = re.compile(
    r"""(?:my|your|some|the|a|test|local|current|new|other)?[_-]?(?:user|user[_.\ -]?name|name|login|account)s?\d?
    |me|you|myself|foo|bar|x+|y+|test|testing|example|demo|someone|somebody|redacted|root|admin|administrator|guest|owner
    |shared|public|default|default\ user|all|all\ users|runner|runneradmin|runner~1|admini~1|ubuntu|debian|centos|fedora
    |ec2-user|azureuser|cloud-user|vagrant|docker|container(?:user|administrator)|jenkins|travis|circleci|appveyor
    |gitlab-runner|buildbot|build|builder|buildd|cltbld|worker|task_\d+|vsts|ci|zuul|stack|heat-admin|core|node|app|appuser
    |vscode|codespace|coder|gitpod|jovyan|linuxbrew|pi|deck|phablet|git|www|www-data|postgres|hadoop|deploy|dev|developer
    |.*\.(?:html?|php|jsx?|tsx?|vue|py|css|json|md)""",
    re.IGNORECASE | re.VERBOSE,
)

_IP_CUE = re.compile(r"\.[0-9]{1,3}\.[0-9]{1,3}\.[0-9]|:[0-9A-Fa-f]{0,4}:")
_IPV4 = re.compile(r"(?<![\w+~])(?<!\w\.)(?:[0-9]{1,3}\.){3}[0-9]{1,3}(?![\w+~]|\.\w)")
# Every public address is in 2000::/3, which rules out times, MAC addresses and names in C++.
_IPV6 = re.compile(r"(?<![\w.])(?<!\b[0-9A-Fa-f]{4}:)(?<!::)[23][0-9A-Fa-f]{3}(?::[0-9A-Fa-f]{0,4}){2,8}(?!\w)")
_NETWORK_BEFORE = re.compile(
    r"(?:://|root@|::ffff:|(?<![a-z])(?:ip|ips|ipv4|addr|address|addresses|inet|host|hostname|ping|ssh|telnet|traceroute"
    r"|nameserver|gateway|gw|src|dst|peer|remote|(?:connect\w{0,3}|request|packets?|bytes|reply) (?:to|from)"
    r"|resolves to)(?: is| of)?\W{0,4})$"
)
_NETWORK_AFTER = re.compile(r":\d{2,5}\b|/(?:8|[123]\d)(?![\w.])| port \d| - - \[")
_VERSION_BEFORE = re.compile(
    r"(?:(?<![a-z])(?:v|ver|rv|rev|build|release|driver|firmware|kernel|section|oid|tag)s?\W{0,3}"
    r"|version\w?(?:\W{1,3}[a-z]{1,12})?\W{0,4}|[=<>~]= ?)$"
)
_PACKAGE_BEFORE = re.compile(r"[a-z][-/@]$")
# Google, Cloudflare, Quad9, OpenDNS and others that many people set by hand.
_WELL_KNOWN = """
8.8.8.8 8.8.4.4 1.1.1.1 1.0.0.1 1.1.1.2 1.1.1.3 9.9.9.9 9.9.9.10 149.112.112.112 208.67.222.222 208.67.220.220
4.2.2.1 4.2.2.2 94.140.14.14 94.140.15.15 114.114.114.114 223.5.5.5 223.6.6.6 77.88.8.8
2001:4860:4860::8888 2001:4860:4860::8844 2606:4700:4700::1111 2606:4700:4700::1001 2620:fe::fe 2620:fe::9
2620:119:35::35 2620:119:53::53
"""
_RESOLVERS = frozenset(map(ip_address, _WELL_KNOWN.split()))


def private_spans(text: str) -> list[tuple[int, int]]:
    """Where a home path names its user, and where a public IP address stands: sorted, disjoint offsets."""
    found = list(_user_names(text))
    if _IP_CUE.search(text):
        found += [*_ipv4_addresses(text), *_ipv6_addresses(text)]
    return disjoint(found)


def _before(found: re.Match[str], chars: int) -> str:
    return found.string[max(0, found.start() - chars) : found.start()]


def _user_names(text: str) -> Iterator[tuple[int, int]]:
    for home in _HOME.finditer(text):
        if _is_home(home):
            start, end = home.span("name")
            if home["root"] != "home" and (rest := _REST_OF_NAME.match(text, end)):
                end = rest.end()
            if not _GENERIC.fullmatch(text, start, end):
                yield start, end
    for home in _TILDE.finditer(text):
        if not _GENERIC.fullmatch(home[1]):
            yield home.span(1)


def _is_home(home: re.Match[str]) -> bool:
    before = _before(home, 20)
    if _URL.search(_before(home, 200)):
        return False
    if home["root"][0] == "D" or _DRIVE.search(before):
        return True
    # In lower case and without a drive, "/users/12" is a web application's route.
    return home["root"] != "users" and bool(_ROOT.search(before))


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    return address.is_global and not address.is_multicast and address not in _RESOLVERS


def _ipv4_addresses(text: str) -> Iterator[tuple[int, int]]:
    for found in _IPV4.finditer(text):
        try:
            address = IPv4Address(found[0])
        except ValueError:
            continue
        if _is_public(address) and not _is_version(found, address.packed):
            yield found.span()


def _is_version(found: re.Match[str], parts: bytes) -> bool:
    """The words around the number decide. Failing them its shape does: a version's parts are small, and often 0."""
    before = _before(found, 40).lower()
    small = parts[0] < 32 and parts[1] < 32 and (parts[2] < 32 or parts[1] == 0)
    shaped = small or 0 in parts[1:3] or parts[3] == 0
    if _NETWORK_AFTER.match(found.string, found.end()):
        return False
    if _NETWORK_BEFORE.search(before):
        return False
    packaged = _PACKAGE_BEFORE.search(before) or found.string.startswith("-", found.end())
    return shaped or bool(_VERSION_BEFORE.search(before) or (packaged and sum(part < 32 for part in parts[:3]) > 1))


def _ipv6_addresses(text: str) -> Iterator[tuple[int, int]]:
    for found in _IPV6.finditer(text):
        # A colon may end the clause, or come before a port.
        for written in (found[0], found[0].rpartition(":")[0]):
            try:
                address = IPv6Address(written)
            except ValueError:
                continue
            if _is_public(address):
                yield found.start(), found.start() + len(written)
            break
