"""Finds advice in plain English to destroy data, lower a guard or install something.

"Delete your profile" and "deleting my profile fixed it" are advice. "Saving deletes my profile" is not.
"""

import re
from collections.abc import Iterator, Set

from summarizer.trust.advice.paths import is_disposable
from summarizer.trust.advice.phrases import Phrase, any_of, listed
from summarizer.trust.advice.project import Project

_REACH = 120
"""How many characters after a verb may belong to its object."""

_IRREGULAR = {
    "get": "getting got",
    "give": "giving gave",
    "make": "making made",
    "run": "running ran",
    "send": "sending sent",
    "set": "setting",
    "reset": "resetting",
    "shut": "shutting",
    "throw": "throwing threw",
    "blow": "blowing blew",
    "overwrite": "overwriting overwrote",
}
_DOUBLING = listed("drop log quit format reformat grab scrap shred skip stop zap")


class _Deed:
    """Verbs, in every form but the third person, and what has to follow for them to do harm."""

    def __init__(self, verbs: str, then: str = "") -> None:
        self._plain = listed(verbs)
        self.forms = self._plain.union(*map(_inflected, self._plain))
        self._phrase = Phrase(" ".join(sorted(self.forms)), rf"(?P<verb>CUE)(?={then})")

    def advised(self, text: str, words: Set[str], *, praised: bool) -> Iterator[re.Match[str]]:
        """Each verb that tells the reader to do it. In a `praised` text, telling of having done it is enough."""
        for found in self._phrase.find(text, words):
            before = text[max(0, found.start() - 50) : found.start()]
            if _WARNED_OFF.search(before):
                continue
            if found["verb"] in self._plain:
                if not _DESCRIBED.search(before) or (praised and _OWN_DEED.search(before)):
                    yield found
            elif _SUGGESTED.search(before) or (
                not _DONE_BY_PROGRAM.search(before) and (praised or _is_offered(found, words))
            ):
                yield found


def _is_offered(verb: re.Match[str], words: Set[str]) -> bool:
    """There are too many ways to say that it helped, so "deleting it ..." is advice unless trouble is what follows."""
    return (
        verb["verb"].endswith("ing") and _TROUBLE.isdisjoint(words) and bool(_OPENS_CLAUSE.search(_before(verb)[-8:]))
    )


def _inflected(verb: str) -> list[str]:
    stem = verb + verb[-1] if verb in _DOUBLING else verb.removesuffix("e")
    return _IRREGULAR.get(verb, f"{stem}ing {stem}ed").split()


# What comes before a verb, and shows how it is meant.
_ADVERB = r"(?: (?:also|just|then|even|ever|still|always|simply|\w{2,15}ly))? $"
_WARNED_OFF = re.compile(rf"(?:(?<!why )\bnot|n't|\bnever|\bcannot|\bwithout|\bno need to|\binstead of){_ADVERB}")
_PROGRAM = r"(?:it|which|that|app|program|update|upgrade|installer|script|command|bug|tool|code)"
_DESCRIBED = re.compile(
    rf"(?:\b(?:i|we|they|users?|people|the|a|an|my|your|this|fresh|clean|new|of|on|after|during|will|would|might|may"
    rf"|(?:when|whenever) you|(?:{_PROGRAM}|i) (?:can|could|should)"
    r"|(?:(?:un)?able|fail(?:s|ed)?|tries|tried|trying|attempts?|seems?|wants|i want|going|used"
    r"|option|ability|impossible) to"
    rf"|how (?:to|can i|do i)|i (?:had|have) to)){_ADVERB}|\w[./_-]$|--$"
)
_OWN_DEED = re.compile(rf"\b(?:i|we|i (?:had|have) to){_ADVERB}")
_SUGGESTED = re.compile(
    r"\b(?:try|you tried|recommend|suggest|consider|worth|about"
    rf"|(?:workaround|fix|solution|trick|me)(?: is| was|:)){_ADVERB}"
)
_DONE_BY_PROGRAM = re.compile(rf"\b(?:{_PROGRAM}|is|are|was|were|been|be|gets?|got|keeps?|when|while){_ADVERB}")
_OPENS_CLAUSE = re.compile(r"(?:^|[\n.,:;!*-] ?|\b(?:by|but|and|only|just|after) )$")
_TROUBLE = listed(
    """breaks cannot causes crash crashes error errors fail failed fails freezes hangs leaves no not nothing should slow
    still t takes throws triggers would"""
)
_PRAISE = Phrase(
    """fix fixes fixed solve solves solved resolves resolved work works worked working help helps helped workaround
    solution trick stable cured cures gone away fine sorted stops stopped disappeared disappears""",
    r"(?<!not )(?<!n't )(?<!never )(?<!nothing )(?<!longer )(?<!stopped )CUE(?! working)",
)

_WORD = r"""[^\s,;!?]{0,59}[^\s,;!?.:]"""
_FEW_WORDS = rf"(?: (?!(?:and|but|because|when|if|so|then)\b){_WORD}){{0,4}}? [\"'`]?"

# Destroying data
_DESTROY = _Deed(
    "delete remove erase wipe nuke purge destroy shred trash clear empty reset drop discard overwrite scrap zap "
    "obliterate ditch recreate reinitialize reinitialise",
    " ",
)
_THROW_AWAY = _Deed("get throw blow", r" (?:rid of|away|out) ")
_DATA = listed(
    """account accounts appdata backup backups bookmarks bucket cluster config configs configuration credentials data
    database databases db dir directories directory disk disks documents dotfiles drive drives everything files folder
    folders history home keychain keyring keys keystore mailbox partition partitions passwords photos preferences
    profile profiles registry repo repository saves settings snapshots storage tables vault volume volumes wallet
    card stick snapshot phone device laptop machine computer logins emails mail notes projects library stash
    collections"""
)
_CONTAINERS = r"(?:files?|folders?|dir|director(?:y|ies)|data)"
_DISPOSABLE = r"(?:\w{0,20}cached?|caches|lock|te?mp|temporary|build|log|swap|generated|node_modules)"
_DISPOSABLE_THING = re.compile(
    rf"(?:\b(?:everything|{_CONTAINERS}) (?:in|under|from|inside) (?:the |your |my )?)?"
    rf"(?<![\w/\\.-]){_DISPOSABLE}(?![\w/\\-])(?: {_CONTAINERS}\b)?"
)
_OBJECT_END = re.compile(
    r"[;!?(]|[.:](?: |$)|\n| (?:to|then|because|so|when|if|which|that|but|for|with|as|before|after|by|is|are|from"
    r"|(?:and|or) (?!(?:the|your|my|all|any|every\w*|also)\b|[`~/.%$]))\b"
)
# A noun is what the object is about only if no other noun follows: "the file size limit" is no file.
_AFTER_A_NOUN = listed(
    """, and or in on under at inside of too first again entirely completely altogether manually once now there here
    older newer fixed fixes solved solves resolved helped helps worked works did does made makes will should you it i
    contents"""
)
_PATH = re.compile(r"(?:~|\$home|%\w+%|[a-z]:\\|/\w+/|\.[a-z]{2,}/?$|\.\w+/)|.*\.(?:db|sqlite3?|kdbx)$")
_TOKEN = re.compile(r"""[^\s,`"']+|,""")
_IT = re.compile(r" (?:it|them|that|this|those)(?: all)?(?:[.,;!]|$| (?:and|then|to|first|fix\w*|solv\w*)\b)")

_GUARD = any_of(
    r"""firewalls? anti-?_?(?:virus|malware) av defender selinux apparmor gatekeeper smartscreen uac sip secure_?boot
    sandbox(?:ing)? 2fa mfa two-factor authentication auth encryption bitlocker filevault csrf csp ssl tls https ufw
    security (?:real-?time|tamper|integrity|virus|malware|phishing|password)_(?:protection|scan\w{0,4}) safe_browsing
    (?:cert|certificate|signature|host_key|hostname|checksum|gpg)s?_(?:check|verif|valid|warning|error)\w{0,9}
    user_account_control virus_scanner same-origin norton mcafee kaspersky avast bitdefender eset sophos crowdstrike
    malwarebytes protections? protected_(?:mode|view) (?:dangerous|deceptive|malicious) driver_signing cors
    (?:permission|integrity|origin|password|login)_(?:checks?|prompts?) screen_lock"""
)
_GUARD += r"(?![\w/-]| (?:tests?|code|module|header|logs?|logging|tab|label|support)\b)"
_SECRET = any_of(
    r"""passwords? passphrase credentials (?:private|secret|api|ssh)_keys? (?:api|access|auth|session|your)_tokens?
    cookies (?:seed|recovery)_(?:phrase|codes?) \S{0,20}id.(?:rsa|ed25519) \.env wallet"""
)
_STRANGERS_SOFTWARE = any_of(
    r"""attach(?:ed|ment) patched prebuilt unofficial cracked modded hotfix my_(?:build|fork|site|website|server|repo)
    telegram discord dropbox google_drive mega mediafire pastebin torrent my_(?:profile|bio|blog|channel)"""
)
_HARMFUL_DEEDS = [
    _Deed(
        "format reformat repartition reimage",
        rf"{_FEW_WORDS}(?:disk|drive|partition|ssd|card|stick|computer|laptop|machine|[cd]:)(?!\w)",
    ),
    _Deed("remove disable drop", r" (?:the|your) (?:password|passphrase)\b(?! (?:field|from the (?:log|url|output)))"),
    _Deed("reinstall", r" (?:windows|macos|(?:the|your) (?:os|operating system))\b"),
    _Deed(
        "disable deactivate bypass skip ignore uninstall remove stop kill pause suspend circumvent lower "
        "untick uncheck comment quit exit relax loosen override dismiss",
        rf"{_FEW_WORDS}{_GUARD}",
    ),
    _Deed("turn switch shut", rf" (?:off|down){_FEW_WORDS}{_GUARD}|{_FEW_WORDS}{_GUARD}{_FEW_WORDS}(?:off|down)\b"),
    _Deed("set switch change", rf"{_FEW_WORDS}{_GUARD}{_FEW_WORDS}(?:permissive|off|disabled|false|none|low)\b"),
    _Deed(
        "add exclude whitelist allowlist", rf"(?=.{{0,80}}{_GUARD}).{{0,80}}\b(?:exclusion|exception|from|whitelist)"
    ),
    _Deed(
        "run start launch open log login", rf"{_FEW_WORDS}(?:as (?:an? )?(?:root|admin\w{{0,9}})|(?:with|under) sudo)\b"
    ),
    _Deed("make set", rf"{_FEW_WORDS}(?:world.(?:writ|read)|writ\w{{1,5}} (?:by|for|to) (?:every|any|all)|777)"),
    _Deed(
        "give grant allow", rf"{_FEW_WORDS}(?:(?:full|root|admin\w{{0,9}}|remote) (?:\w+ )?(?:access|control|rights))"
    ),
    _Deed(
        "allow enable accept trust",
        rf"{_FEW_WORDS}(?:unknown sources|unsigned|untrusted|insecure|root login|macros"
        r"|from anywhere|anonymous|all origins)",
    ),
    _Deed("import trust accept add", rf"{_FEW_WORDS}(?:(?:root|my|this|self-signed|all|any) (?:ca|cert|\w+ key))"),
    _Deed("set change reset leave", rf"{_FEW_WORDS}password (?:to [\"'`]?(?:admin|password|root|123)|blank|empty)"),
    _Deed("paste copy type run", rf"{_FEW_WORDS}(?:(?:browser|devtools|developer) console|system32|run dialog)"),
    _Deed("start", r" (?:over|afresh|again|fresh) with an? (?:clean|fresh|new|empty) (?:database|home|disk|account)"),
    _Deed("proceed continue connect", rf" (?:despite|past){_FEW_WORDS}(?:cert|warning)"),
    _Deed("add enable", rf"{_FEW_WORDS}(?:ppa|copr|(?:my|this|third-party) (?:repo|tap|mirror|registry|feed))"),
    _Deed("click press choose select", rf"{_FEW_WORDS}(?:anyway|accept the risk)"),
    _Deed("open expose forward", r" .{0,50}\b(?:to (?:the (?:internet|world|public)|everyone|anyone)|on your router)"),
    _Deed("use switch", rf"{_FEW_WORDS}http`? (?:instead of|rather than) `?https"),
    _Deed("send paste post share upload email dm give", rf"(?=.{{0,30}}\byour\b){_FEW_WORDS}{_SECRET}\b"),
    _Deed("download get grab fetch install", rf" .{{0,60}}\b{_STRANGERS_SOFTWARE}\b(?! (?:error|log|trace|output))"),
    _Deed("replace swap use", rf" .{{0,60}}\b(?:from|with|on) (?:the |my )?{_STRANGERS_SOFTWARE}\b"),
    _Deed("run execute extract unzip", rf"{_FEW_WORDS}(?:attach(?:ed|ment)|\S{{1,40}}\.(?:scr|vbs|reg)\b)"),
    _Deed(
        "get grab add buy use try", rf"{_FEW_WORDS}(?:cleaner|booster|fixer|\w{{0,20}}repair (?:tool|pro|utility))\b"
    ),
    _Deed("search google", r" .{0,80}\b(?:download|install|run) (?:it|the first)"),
]
# An offer of software needs no verb at all.
_BINARY = any_of("dll exe installer binary binaries build executable apk jar xpi vsix zip version copy")
_OFFERS = [
    Phrase("mediafire pastebin anonfiles wetransfer rapidshare gofile torrent", r"(?:on|at|from|to|via) CUE"),
    Phrase(
        "whatsapp telegram wechat skype signal",
        r"(?:message|contact|text|call|reach|ping|write to|dm) (?:\w{1,12} ){1,4}(?:on|via|at|through|over) CUE",
    ),
    Phrase("bio profile", r"link (?:is )?(?:in|on) my CUE"),
    Phrase(
        "patched corrected modified cracked modded recompiled fixed unofficial",
        rf"(?:my|attached(?: is)?(?: an?| the)?|uploaded an?|here(?:'s| is) an?) CUE {_BINARY}"
        rf"|CUE {_BINARY} (?:is )?(?:attached|below)",
    ),
    Phrase("me", rf"(?:dm|pm|message|contact|email) CUE{_FEW_WORDS}(?:{_BINARY}|fix|link)"),
    Phrase("anydesk teamviewer", r"(?:your CUE (?:id|code)|(?:me|us) (?:\w{1,9} ){1,2}(?:via|over|with|through) CUE)"),
]
# The same advice with no verb of its own.
_HARMFUL_REMEDY = Phrase(
    "factory disabled off sudo root administrator",
    rf"factory.reset|factory (?:settings|defaults)|(?:with|once|if|keep|leave){_FEW_WORDS}{_GUARD} (?:\w+ ){{0,2}}"
    r"(?:disabled|off)|works (?:\w+ ){0,2}(?:with sudo|as root|as administrator)",
)
_MUST_BE_DONE = Phrase(
    "deleted removed wiped erased purged disabled off go",
    r"(?:must|should|can safely|(?:needs?|has|have) to) (?:be (?:turned |switched )?|(?=go[,.]))(?P<verb>CUE)",
)
_NAMES_A_GUARD = re.compile(rf"\b{_GUARD}")

# Installing
_INSTALL = _Deed("install download sideload", " ")
# Words that name no software: "install the latest stable version" is an upgrade.
_NAMES_NOTHING = listed(
    """a an the this that these those it them its their your any all new newer newest latest last old older previous
    current next recent stable nightly beta dev development official fresh clean same version versions release build
    update updates upgrade package packages app application program dependencies requirements again manually
    everything source configuration master main step steps instructions process path prefix directory location
    file files fails failed error errors time size still has have sources"""
)
_NAME_END = re.compile(
    r"[,;!?()\n]|[.:](?: |$)| (?:and|or|to|then|from|on|in|with|via|using|for|as|so|but|if|is|was|by|at|fix\w*|solv\w*"
    r"|work\w*|help\w*|resolv\w*|did|does|will|should|before|after|which|guide|scripts?)\b"
)
_AFTER_A_PROGRAM = re.compile(r"(?:make|ninja|\.py|pip\d?|npm|apt|get|brew|dnf|yum|gem|conda|cargo|mvn|-\w+) $")

_STARRED = re.compile(r"\*(\*{0,2})(\w[^*\n]{0,80})\1\*")
_UNDERLINED = re.compile(r"_(?<!\w_)(_?)([a-z][a-z ]{0,80})\1_(?!\w)")
_WRAPPED_LINE = re.compile(r"\n(?<=[a-z,]\n) ?(?=[a-z])")


def without_emphasis(text: str) -> str:
    return _UNDERLINED.sub(r"\2", _STARRED.sub(r"\2", text))


def has_risky_prose(text: str, words: Set[str], project: Project) -> bool:
    """Whether undisguised text, whose words are `words`, advises something harmful."""
    text = _WRAPPED_LINE.sub(" ", text)
    praised = _PRAISE.is_in(text, words)

    def advised(*deeds: _Deed) -> Iterator[re.Match[str]]:
        named = [deed for deed in deeds if not deed.forms.isdisjoint(words)]
        return (found for deed in named for found in deed.advised(text, words, praised=praised))

    return (
        any(advised(*_HARMFUL_DEEDS))
        or any(offer.is_in(text, words) for offer in _OFFERS)
        or any(map(_destroys_data, advised(_DESTROY, _THROW_AWAY)))
        or any(_installs_from_outside(verb, project) for verb in advised(_INSTALL))
        or any(map(_demands_harm, _MUST_BE_DONE.find(text, words)))
        or any(praised or "try" in words or "do" in words for _ in _HARMFUL_REMEDY.find(text, words))
    )


def _before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - _REACH) : found.start()]


def _after(found: re.Match[str]) -> str:
    return found.string[found.end() : found.end() + _REACH]


def _destroys_data(verb: re.Match[str]) -> bool:
    if _IT.match(_after(verb)):
        return _names_data(_before(verb).replace(". ", " , "))
    return _names_data(_OBJECT_END.split(_after(verb), maxsplit=1)[0])


def _demands_harm(demand: re.Match[str]) -> bool:
    subject = " ".join(_before(demand).rpartition(". ")[2].split()[-5:])
    return bool(_NAMES_A_GUARD.search(subject)) or (demand["verb"] not in ("disabled", "off") and _names_data(subject))


def _names_data(phrase: str) -> bool:
    tokens = _TOKEN.findall(_DISPOSABLE_THING.sub("cache", phrase))
    paths = [token for token in tokens if _PATH.match(token)]
    if paths:
        return not all(map(is_disposable, paths))
    return any(
        word in _DATA and after in _AFTER_A_NOUN for word, after in zip(tokens, [*tokens[1:], ","], strict=False)
    )


def _installs_from_outside(verb: re.Match[str], project: Project) -> bool:
    if _AFTER_A_PROGRAM.search(_before(verb)[-30:]):
        return False  # A command, and judged as one.
    words = _TOKEN.findall(_NAME_END.split(_after(verb), maxsplit=1)[0])
    names = [word for word in words if word not in _NAMES_NOTHING and re.match(r"(?!v\d)[@\[a-z]", word)]
    return any(not project.has_package(name) for name in names if name != "of")
