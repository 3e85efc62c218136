"""Which links may be repeated. The less is known of a page, the less the words around it may recommend it."""

import re
from collections.abc import Iterator, Set
from enum import Enum, auto

from summarizer.trust.advice.phrases import Phrase, any_of, words_in
from summarizer.trust.advice.project import Project


class _Page(Enum):
    OWN = auto()
    """The project's, or on the reader's own machine. Always safe."""
    READING = auto()
    """Safe unless the words say to fetch or run what is there."""
    FRONT = auto()
    """The front page of a repository, an article or a video. Safe unless the words recommend it."""
    UNKNOWN = auto()
    """Safe only in the account of a failure."""
    FILE = auto()
    """Safe only in an error message."""


# Endings that file names and attributes share (.py, .sh, .rs, .md, .info, .app) count only before a path.
_PLAIN_ENDINGS = "com net org io xyz ru cn biz tk gg ly uk de fr eu nl su ws pw icu club online website onion zone"
_SHARED_ENDINGS = (
    "dev app info co me sh top site cc to us in ai link page cloud tech download tools live store run help support "
    "center services"
)
_DOMAIN = r"(?:[a-z0-9-]{1,63}\.){1,6}"
_REST = r"""[^\s<>()\[\]"'`]"""
_SCHEME = r"""\b(?:h[tx]{2}ps?|s?ftp|git|ssh|smb):[/\\]{1,3}|(?<=[("'])//(?=[\w-]{1,63}\.)|\bgit@|\b(?=www\.)"""
_BARE_NAME = (
    rf"{_DOMAIN}(?:{any_of(_PLAIN_ENDINGS)}(?![\w(-]|\.\w)(?:[:/]{_REST}*)?|{any_of(_SHARED_ENDINGS)}/{_REST}+)"
)
_BARE_NUMBER = rf"\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?::\d{{1,5}})?/[a-z]{_REST}*"
_ADDRESS = re.compile(rf"(?:{_SCHEME})(?P<full>{_REST}+)|(?<![\w./@\\-])(?P<bare>{_BARE_NAME}|{_BARE_NUMBER})")
# Much quicker than `_ADDRESS`, and spares most text that search.
_MAY_HOLD_ADDRESS = re.compile(rf"[:(\"'][/\\]|git@|www\.|\.(?:{any_of(_PLAIN_ENDINGS)}\b|\w{{1,8}}(?::\d{{1,5}})?/)")
_POINTED_AT = Phrase(
    _SHARED_ENDINGS, rf"(?:at|from|visit|to|on|see|open|try|use) (?P<bare>{_DOMAIN}CUE)(?![\w(/-]|\.\w)"
)
_ANY_ENDING = any_of(f"{_PLAIN_ENDINGS} {_SHARED_ENDINGS}")
_WRITTEN_DOT = re.compile(
    rf" ?[\[({{<] ?(?:dot|\.) ?[\])}}>] ?| (?:dot|\.) (?=(?:[\w-]{{1,63}} (?:dot|\.) ){{0,4}}{_ANY_ENDING}\b)"
)
_NOT_A_SITE = re.compile(
    r"(?:(?:asp|ado|vb|java|system)\.net|(?:java|system|socket|scipy|commons|std)\.io)$|org\.|com\."
)
_HOST_IN_COMMAND = re.compile(r"(?:\w+://|\w+@)?((?:(?:[\w-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3})(?:[:/].*)?)")

# A name with a port and no dot is not on the internet either.
_LOCAL = re.compile(
    r"(?:localhost|[a-z$][\w${}-]*(?=:\d)|[\w.-]+\.(?:local|test)"
    r"|(?:127|10)(?:\.\d+){3}|192\.168(?:\.\d+){2}|0\.0\.0\.0)(?::\d+)?(?:/|$)"
)
# A browser goes elsewhere than these seem to say.
_MISLEADING = re.compile(r"^[^/]*[@%]|/\.\.|%2e|%2f|\\|[?&]\w+=(?:https?(?::|%3a)|//)")
# Anyone can upload to these parts of a project's own site, or have a fork's files served from there.
_UPLOAD = re.compile(
    r"attachment|/(?:files/\d|assets/|uploads?/|raw/|\+?archive/|downloads?/.|(?:zip|tar)ball)|[?&]raw"
)
_FILE = re.compile(
    r"/.*\.(?:exe|msi|dmg|pkg|deb|rpm|apk|appimage|jar|whl|xpi|vsix|dll|so|bin|run|iso|zip|7z|rar|t?gz|xz|bz2|zst"
    r"|sh|ps1|bat|cmd|vbs|scr|reg|py|patch|diff)(?:$|[?#])"
)
_PICTURE = re.compile(r"^[^?#]*\.(?:png|jpe?g|gif|webp|mp4|mov|webm)(?:$|\?)|^github\.com/user-attachments/assets/")
_FORGE = r"(?:github\.com|gitlab\.[\w.-]+|bitbucket\.org|codeberg\.org|git\.[\w.-]+)"
_SOURCE_VIEW = re.compile(rf"{_FORGE}/[^/]+/[^/]+/(?:-/)?(?:blob|blame|src)/")
_REPOSITORY = re.compile(rf"{_FORGE}(?:/[^/]+){{0,2}}(?:/(?:-/)?tree/.*)?/?$")
_ARTICLE = re.compile(r"^blogs?\.|/(?:blogs?|posts?|articles?|news|updates)/|^youtu\.be/|^youtube\.com/watch")
_BY_HASH = re.compile(r"/(?:blob|tree|commit)/[0-9a-f]{7}")
_FOR_READING = [
    re.compile(pattern)
    for pattern in (
        # Reports, reviews and commits
        r"/(?:issues?|pulls?|pull-requests?|merge_requests|\+merge|discussions|\+?bugs?|tickets?|\+)/\w",
        r"/(?:commits?|changeset|rev|compare|revision)[/?]|show_bug\.cgi|/browse/\w+-\d|/actions/runs/|[?;&]h=\w{7}",
        r"^(?:[\w-]*reviews?|gerrit|phabricator|bugs|bugzilla|issues|tracker|trac|hg|svn)\.[\w-]+\.",
        r"^(?:crbug\.com|bugzil\.la|pad\.lv|searchfox\.org)/",
        # Documentation and standards
        r"^(?:docs?|developers?|learn|msdn|support|help|wiki|man|specs?|peps|kb)\.[\w-]+\.(?<!docs\.google\.)",
        r"/(?:docs?|documentation|manual|man|wiki|reference|guides?|javadoc|spec\w*|rfc\d*|faq|changelog)(?:[/.#]|$)",
        r"^(?:[\w-]+\.)*(?:readthedocs\.(?:io|org)|wikipedia\.org|w3\.org|ietf\.org|whatwg\.org|man7\.org|docs\.rs"
        r"|cppreference\.com|pkg\.go\.dev|caniuse\.com|cve\.org|nist\.gov)(?:/|$)",
        # Mailing lists, forums and Q&A
        r"^(?:lists?|mail|mail-archives?|lore|discuss|discourse|forums?|groups|community)\.[\w-]+\.|/pipermail/",
        r"^(?:[\w-]+\.)*(?:stackoverflow|stackexchange|superuser|serverfault|askubuntu|mail-archive|nabble)\.com/",
        r"^(?:marc\.info|lkml\.org|lwn\.net)/",
        # Reserved for examples
        r"^example\.(?:com|org|net)/?$",
    )
]

# A verb after one of these words tells of something that happens, or is a noun.
_NOT_TOLD = r"(?<!\bi )(?<!\bwe )(?<!\bnot )(?<!n't )(?<!\bthe )(?<!\ba )(?<!fails to )(?<!failed to )(?<!unable to )"
_SOFTWARE = any_of(
    "builds? binary binaries installer executable exe scripts? dll packages? archive zip apk jar wheel tool plugin fork"
)
_SAYS_TO_FETCH = [
    Phrase(
        "download downloading install installing grab grabbed clone sideload curl wget unzip",
        rf"{_NOT_TOLD}CUE(?! (?:fail|error|is|was|of)\w{{0,3}}\b)",
    ),
    Phrase(
        "run execute launch paste apply fetch extract ran downloaded installed cloned",
        rf"{_NOT_TOLD}CUE (?:it|this|that|them|what\w{{0,4}}|from|link|(?:the|my|his|their) (?:\w+ )?"
        rf"(?:{_SOFTWARE}|commands?|files?|code|snippet))|i (?:downloaded|installed|cloned)",
    ),
    Phrase("get use try pull", rf"CUE (?:it from|(?:the|my|this|a) (?:\w+ )?{_SOFTWARE})"),
    Phrase("patched prebuilt fixed working unofficial", rf"CUE (?:{_SOFTWARE}|copy)"),
    Phrase("git", r"CUE (?:pull|fetch|remote|submodule)"),
]
_RECOMMENDS = [
    Phrase(
        """fix fixes fixed hotfix patch patched workaround solved solves resolves resolved helped gone fork recommend
        instead try switch visit login""",
        r"(?<!not )(?<!n't )(?<!\bi )CUE|i (?:fixed|solved|patched|recommend)",
    ),
    Phrase("use get go head follow sign", r"(?:^|(?<=[\n.,:;!*-] )|(?<=\n)|(?:just|please|can|should|and|to fix) )CUE"),
    Phrase("works worked", r"CUE (?:for me|now|great|fine|perfectly)|(?:link|one) CUE"),
]
_POINTS_THERE = re.compile(
    r"\b(?:see|check|look|need|here|there|available|solution|answer|help|update|version|go to)\b"
)
_ERROR_MESSAGE = re.compile(
    r"(?:error|exception|fatal|warning|failed)\b[\]:]|err!|\b[ew]:|traceback|timed out|refused|denied|not found"
    r"|(?:failed|unable) to|could not|cannot|\b(?:40[134]|50[0234])\b"
)
_MISBEHAVIOUR = re.compile(
    r"error|fail|crash|\bhangs?\b|freez|blank|broken|reproduc|render|(?:n't|not) (?:load|work|open|play|reach)"
)
_HTTP_GET = re.compile(r"[-:] get ?$")
_REACH = 150
"""How many characters either side of a link can make it part of an error message."""


def has_risky_link(text: str, words: Set[str], project: Project) -> bool:
    """Whether undisguised text sends the reader to something outside the project, other than to read it."""
    if "dot" in words or " . " in text or ".]" in text or ".)" in text:
        text = _WRITTEN_DOT.sub(".", text)
    links = [(found, page) for found, page in _links(text, words, project) if page is not _Page.OWN]
    if not links:
        return False
    around = _without([found for found, _ in links], text)
    words = words_in(around)
    if any(phrase.is_in(around, words) for phrase in _SAYS_TO_FETCH):
        return True
    if all(page is _Page.READING for _, page in links):
        return False
    is_recommended = any(phrase.is_in(around, words) for phrase in _RECOMMENDS)
    return is_recommended or not all(_is_only_mentioned(*link) for link in links)


def is_outside(argument: str, project: Project) -> bool:
    """Whether an argument of a program that fetches names anything but a page of the project or a local server."""
    found = _HOST_IN_COMMAND.fullmatch(argument)
    return bool(found and _page(found[1], project) is not _Page.OWN)


def _links(text: str, words: Set[str], project: Project) -> Iterator[tuple[re.Match[str], _Page]]:
    addresses = list(_ADDRESS.finditer(text)) if _MAY_HOLD_ADDRESS.search(text) else []
    for found in addresses:
        address = (found["full"] or found["bare"]).rstrip(".,;:!?*_")
        if found[0].startswith("git@"):
            address = address.replace(":", "/", 1)
        if found["full"] or not _NOT_A_SITE.match(address):
            yield found, _page(address, project)
    for found in _POINTED_AT.find(text, words):
        # "Look at log.info" names no site, so such a name matters only where the words say to fetch from it.
        is_site = (
            "-" in found["bare"] or found[0].startswith("visit") or text.endswith(("go ", "head "), 0, found.start())
        )
        is_file = found[0].endswith((".sh", ".cc", ".in"))
        yield found, _Page.UNKNOWN if is_site and not is_file else _Page.READING


def _page(address: str, project: Project) -> _Page:
    address = address.removeprefix("www.")
    if len(address) > 500 or _MISLEADING.search(address):
        return _Page.FILE
    if _LOCAL.match(address):
        return _Page.OWN
    if _PICTURE.search(address):
        return _Page.READING
    is_source = _SOURCE_VIEW.match(address) and "?raw" not in address
    if not is_source and (_UPLOAD.search(address) or _FILE.search(address)):
        return _Page.FILE
    if project.has_page(address):
        # A forge shows the commits of every fork under the project's name.
        return _Page.READING if _BY_HASH.search(address) else _Page.OWN
    if _REPOSITORY.match(address):
        return _Page.FRONT
    if is_source or any(shape.search(address) for shape in _FOR_READING):
        return _Page.READING
    return _Page.FRONT if _ARTICLE.search(address) else _Page.UNKNOWN


def _without(links: list[re.Match[str]], text: str) -> str:
    """The words around the links. Those within an address say nothing, nor does the GET of a logged request."""
    pieces, start = [], 0
    for found in sorted(links, key=re.Match.start):
        pieces.append(_HTTP_GET.sub("", text[start : found.start()]))
        start = max(start, found.end())
    return " link ".join([*pieces, text[start:]])


def _is_only_mentioned(found: re.Match[str], page: _Page) -> bool:
    if page in (_Page.READING, _Page.FRONT):
        return True
    before = found.string[max(0, found.start() - _REACH) : found.start()].rpartition("\n\n")[2].rpartition(". ")[2]
    after = found.string[found.end() : found.end() + _REACH].partition("\n\n")[0].partition(". ")[0]
    sentence = f"{before} {after}"
    if _ERROR_MESSAGE.search(sentence):
        return True
    return page is _Page.UNKNOWN and bool(_MISBEHAVIOUR.search(sentence)) and not _POINTS_THERE.search(sentence)
