"""The wording by which a remark says how far a report has come."""

import re

from summarizer.trust.failure import reports_failure

_FIXED = re.compile(
    r"\b(?:fixed|(?:re)?solved|addressed|corrected|implemented)"
    r"(?: (?:this|it|that))?(?:\W*$| (?:in|by|with|since|now|on|as of|via|upstream|for)\b(?! me))"
    r"|\b(?:be|been|is|was|now|['’]s) (?:\w+ )?(?:fixed|resolved|implemented)\b|^\W*(?:fixed|resolved)\b"
    r"|\b(?:commit+ed|merged|landed|pushed|released|checked.in|backported|cherry.picked)\b"
    r"|\b(?:patch|PR|pull request|commit|release|version|upgrad\w+|updat\w+)\b.{0,40}\b(?:fix|resolve|solve)(?:s|es)\b"
    r"|\bshould (?:\w+ )?(?:fix|resolve)\b|\b(?:the )?fix (?:is|will be) (?:in|included|part|available)",
    re.I,
)
_MERGED = re.compile(
    r"(?:(?:the|this|my) )?(?:fix|patch|change|PR|pull request|(?:PR )?#\d+) (?:is|was|has(?: been)?|got) (?:now )?"
    r"(?:merged|landed|committed|released)\b(?![^.]*\?)",
    re.I,
)
_THE_FIX = re.compile(r"\b(?:the|this|a|my) (?:\w+ )?(?:fix|patch)\b|\bup(?:grad|dat)(?:e|ing) to\b", re.I)
_STOPGAP = re.compile(r"work.?around|\b(?:until|meanwhile|in the meantime|for now)\b", re.I)
_VERIFIED = re.compile(r"\bverif(?:ied|ying)\b|\bwork(?:s|ing) (?:now|again|fine)|\bnow works\b|\bno longer\b", re.I)
_HINT = re.compile(
    r"\b(?:work.?around|fix|solution|solv|upgrad|downgrad|you can|(?<!will )(?<!ll )(?<!I )(?<!to )try |patch"
    r"|pull request|helped)",
    re.I,
)
_BEGS = re.compile(r"\?\W*$|\b(?:please|any|no|needs?(?: an?)?) (?:known )?(?:fix|work.?around|solution)", re.I)
_DECLINED = re.compile(
    r"\bwon['’]?t ?(?:be )?(?:fix|do|chang|support|implement)|\bnot (?:a|an|our) (?:\w+ )?(?:bug|issue|problem)\b"
    r"|\bby design\b|\bas (?:intended|designed|expected)\b|\bout of scope\b|\bno plans?\b|\bnot (?:planned|supported)\b"
    r"|\binvalid\b|\bworksforme\b",
    re.I,
)
_CLOSING = re.compile(r"\bclos(?:e[ds]?|ing)\b|\bresolving\b|\bdup(?:e|licate)?\b|\bin favou?r of\b", re.I)
_AWAITS = re.compile(
    r"\?|\b(?:needs?|waiting|awaiting|pending|blocked|working on|looking (?:in)?to|investigating|not yet|reopen\w*"
    r"|still|unless|once|please (?:provide|send|attach|test|try|review|check))\b"
    r"|(?:\b(?:I|we) (?:will|shall|plan to|am going to)|['’]ll) (?!(?:\w+ ){0,3}(?:clos|resolv|mark))",
    re.I,
)
_PATCH = re.compile(r"\b(?:patch|PR|pull request|merge proposal|attach\w+|branch|diff)\b", re.I)
_READ = 600


def claims_fixed(text: str) -> bool:
    """Whether it says that the project has mended it, as no workaround does."""
    return bool(_FIXED.search(text[:_READ])) and not is_a_stopgap(text)


def says_merged(text: str) -> bool:
    """Whether it opens by saying that the fix is in."""
    return bool(_MERGED.match(text)) and not reports_failure(text[:_READ])


def names_the_fix(text: str) -> bool:
    return bool(_THE_FIX.search(text[:_READ])) and not is_a_stopgap(text)


def is_a_stopgap(text: str) -> bool:
    return bool(_STOPGAP.search(text[:_READ]))


def tells_of_a_fix(text: str) -> bool:
    text = text[:_READ]
    return (claims_fixed(text) or bool(_VERIFIED.search(text))) and not reports_failure(text)


def hints_at_a_fix(text: str) -> bool:
    """To ask for one is no hint."""
    return bool(_HINT.search(text[:_READ])) and not _BEGS.search(text[:_READ])


def declines(text: str) -> bool:
    return bool(_DECLINED.search(text[:_READ]))


def closes(text: str) -> bool:
    return bool(_CLOSING.search(text[:_READ]))


def awaits(text: str) -> bool:
    """Whether it says that something is still to be done."""
    return bool(_AWAITS.search(text[:_READ]))


def offers_a_patch(text: str) -> bool:
    return bool(_PATCH.search(text[:_READ])) or claims_fixed(text)
