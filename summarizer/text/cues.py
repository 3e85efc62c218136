"""The wording by which one sentence shows that it hangs on another, or that another hangs on it."""

import re

from summarizer.text.parsing.lines import heading_words
from summarizer.text.parsing.machine_text import small_words
from summarizer.trust.failure import reports_failure, without_failures

_END = re.compile(
    r"""[.!?。！？…][\s"'’”)\]*_`]*(?:</\w+>|\[\^\w+\]|&quot;)*$|[:;]-?[()DP]$|[\U0001F300-\U0001FAFF]$|:\w+:$"""
)
_COLON = re.compile(r"[:：][\s*_-]*(?:</\w+>)*$")
_OPEN_END = re.compile(
    r"(?:[,=(]|\b(?:the|an?|of|in|on|at|to|by|with|from|for|and|or|but|if|that|is|are|was|like|as|via|using|see|run|use"
    r"|try|add|set|get|commit|because|since|when|says?|e\.g\.|i\.e\.|cf\.|viz\.|vs\.))$",
    re.I,
)
_ANNOUNCES = re.compile(r"\b(?:e\.g|i\.e|cf|viz)\.$", re.I)
_CONDITION = re.compile(r"(?:With|Because|Since|If|When|After|Using|Based on|Given|Once|In|For)\b")
_DOUBTFUL_DOT = re.compile(r"(?:\d|\.\w+|\betc)\.$")
_FIELD = re.compile(r"\W{0,2}[A-Z][\w-]*(?: [\w-]+){0,2}\W{0,2}:\W{0,2} +\S")
_LINK = re.compile(r"https?://\S+|\[[^\[\]]{0,300}\]\(\S+\)|#\d+|\b[0-9a-f]{7,40}\b|`[^`]+`")
_POINTS_ON = re.compile(
    r"\b(?:following|follows|below|like (?:this|so)|this (?:\w+ )?(?:script|patch|command|snippet|code|diff"
    r"|config\w*|error|link)|here|(?:add|run|use|try|put|paste|apply|set|get|see) th(?:is|ese))\b"
    r"|\b(?:error|message|warning|output)$",
    re.I,
)
_PASTE = r"(?:error|exception|message|output|log|warning|(?:stack ?)?trace|code|script|command|program|snippet)s?"
_ANNOUNCES_PASTE = re.compile(
    rf"\b(?:following|below|(?:this|here) is (?:the|my|an?)) (?:\w+ ){{0,2}}{_PASTE}\b|\b{_PASTE} below\b"
    r"|\brun (?:the|this) command\W*$|\b(?:following|below) (?:is|are)\b",
    re.I,
)
_KEY = re.compile(r"[A-Z]{2,20}-[0-9]{1,9}\.")
_TRIED = re.compile(r"(?:I|We)(?:['’]ve| have| also| just| then)* (?:tried|attempted)\b")
_RESULT = re.compile(r"\b(?:but|however|and (?:it|that|got|get)|still|works?|worked|fail\w*|no|not|without)\b", re.I)
_GREETING = re.compile(r"(?:hi|hello|hey|dear|greetings)\b(?: \S+){0,2} ?[,:]?$", re.I)
_NAME = r"(?:@[\w-]+|(?!No\b|Yes\b)[A-Z][a-z]+)"
_ADDRESSEES = re.compile(rf"{_NAME}(?:(?:/|, | and )(?:{_NAME}|et al\.)){{0,3}},|@[\w-]+(?:,? @[\w-]+){{0,3}}:?")
_POINTS_BACK = re.compile(
    r"\W*(?:(?:(?:so|and|but|however|also|then|now|well|unfortunately|basically|I think|I guess|I believe|maybe),? )*"
    r"(?:it(?!(?:['’]s| is| would be| was)? (?:seems|looks|appears|turn\w+ out|\w+ (?:to|that|if))\b)|they|these"
    r"|those|both|such"
    r"|(?:this|that)(?! (?:issue|bug|problem|ticket|report|PR|patch"
    r"|is (?:now |already )?(?:fixed|resolved|a duplicate)))|the (?:former|latter|same))"
    r"|however|but|otherwise|instead|therefore|thus|hence|so|then|which|because|and|or"
    r"|in (?:that|this|both|either) cases?"
    r"|after(?:wards| that| this)|doing (?:so|this|that)|with (?:this|that)|as a result|for (?:example|instance)"
    r"|to (?:fix|solve|avoid|resolve|work around) (?:it|this|that)(?=\s*[,:]| you| we| I)|turns out (?:it|this|that) is"
    r"|e\.g|i\.e)\b"
    r"|\(|.{0,200}\babove\b",
    re.I,
)
_QUALIFIES = re.compile(
    r"\W*(?:but|however|unfortunately|sadly|(?:al)?though|except|only (?:if|when|on)|that said"
    r"|note(?: th\w+|(?=:)))\b",
    re.I,
)
_ABOUT_THE_LAST = re.compile(
    r"\W*(?:(?:but|however|unfortunately|sadly|alas|and),? )*(?:it|th(?:is|at|ese|ose)|they|neither|none|nothing|no"
    r"|still|same|did|does|to no|without)\b",
    re.I,
)
_LABELLED_WARNING = re.compile(
    r"\W*(?:warning|caution|danger|beware|disclaimer|attention|(?:be )?careful|heads.up)\b|\W*[⚠🚨❗]", re.I
)
_WARNING = re.compile(
    r"\b(?:do ?n[o'’]t|never|should ?n[o'’]t|must not) (?:\w+ )?(?:do|run|try|use|follow|apply|copy"
    r"|execute) (?:th\w+|it|any of|what)\b"
    r"|\b(?:will|would|can|may|might|this|it|that|also)(?:['’]ll)? (?:\w+ )?(?:delete|erase|wipe|destroy|overwrite"
    r"|lose|corrupt|brick|expose)\w* (?:all|your|my|any|every|the whole)"
    r"|\byou(?:['’]ll| will| may| might| could| would)? lose\b|\bdata loss\b|\bown risk\b|\birreversib"
    r"|\bcan(?:not|['’]t) be undone"
    r"|\bback(?: ?up|ing up)\b.{0,60}\b(?:first|before)|\b(?:make|take|have) a back-?up"
    r"|\bnot (?:recommended|safe|for production)"
    r"|\b(?:is|it['’]s|are) (?:\w+ )?(?:dangerous|unsafe|insecure|risky|destructive)|\bsecurity (?:risk|hole)"
    r"|\b(?:not|never)\b.{0,30} (?:in|on) production"
    r"|\bonly (?:do|run|use|try) (?:th\w+|it) (?:if|when|on)|\b(?:use|proceed) with (?:care|caution)|\buntested\b",
    re.I,
)
_ADVISES = re.compile(
    r"`|\b(?:run|try|use|using|set|delet|remov|workaround|fix|solv|install|disabl|enabl|turn|add|chang|reset|clear"
    r"|apply|switch|edit|replac|downgrad|upgrad)",
    re.I,
)
_OFFERS_FIX = re.compile(r"\b(?:work.?around|fix|solution|solve|upgrad|downgrad|you can|try )", re.I)
_LATER_NOTE = re.compile(
    r"[\W_]*(?:edit(?:ed)?|upd(?:ated?)?|eta|later|correction|p\.?s)(?: ?#?\d[\d./-]*| \([^()]{1,30}\)| to add)?[*_ ]*"
    r"(?:[:)\]–—.,-]|$)",
    re.I,
)
_TAKES_BACK = re.compile(
    r"\b(?:never ?mind|nvm|scratch that|disregard|ignore (?:th\w+|me|my|what|all)|I was (?:wrong|mistaken)"
    r"|spoke too soon|I take (?:th\w+|it) back)\b",
    re.I,
)
_WRONG = re.compile(
    r"\b(?:wrong|incorrect|mistaken|obsolete|outdated|not (?:true|the cause|it)|do ?n[o'’]t (?:do|use|run|try)"
    r"|broke|breaks)\b",
    re.I,
)
_NEGATES = re.compile(
    r"\b(?:tried|attempt\w*|do ?n[o'’]t (?:do|run|use|try)|never|(?<!to )avoid|not to do|wrong|obsolete|outdated"
    r"|deprecated|superseded"
    r"|rejected|discarded|myths?|not the cause|considered|old (?:\w+ )?(?:workaround|fix|answer|solution|advice))\b",
    re.I,
)
_ENDS_WELL = re.compile(r"\b(?:worked|works|helped|fixed|solved|finally|instead)\b", re.I)
_NEUTRAL_HEADING = re.compile(
    r"(?:the |possible |temporary |my |a |root |proposed )?(?:summary|problem|issue|description|details?|update"
    r"|edit|context|background"
    r"|workarounds?|solutions?|fix|cause|analysis|conclusion|status|results?|notes?|tl;?dr|steps.*|actual.*|click.*)",
    re.I,
)
_EXPECTED = re.compile(r"expect|should happen|desired", re.I)
_WISH = re.compile(r"\b(?:should\w*|would|could|expect\w*|want|instead|like to|propos\w+|add|allow|provide)\b", re.I)
_COMMANDS = re.compile(
    r"\W*(?:(?:then|now|first|next|finally),? )?(?:add|apply|boot|build|call|cd|change|check|choose|clear|click"
    r"|clone|close|compile|configure|connect|copy|create|delete|disable|do|download|drag|edit|enable|enter|execute|go"
    r"|hit|install|launch|load|log|make|mount|move|navigate|observe|open|paste|press|put|quit|reboot|reload|remove"
    r"|rename|replace|restart|run|save|scroll|see|select|set|start|stop|switch"
    r"|try|turn|type|uninstall|update|upgrade|use|visit|wait|write)\b",
    re.I,
)
_READ = 600


def is_finished(text: str) -> bool:
    return bool(_END.search(text[-30:])) and not breaks_off(text)


def is_key(text: str) -> bool:
    """Whether it is only a report's key, such as opens a commit's subject."""
    return bool(_KEY.fullmatch(text))


def is_lead_in(text: str) -> bool:
    return bool(_COLON.search(text[-30:])) and not _END.search(text[-30:])


def breaks_off(text: str) -> bool:
    """Whether no sentence could end on this word."""
    return bool(_OPEN_END.search(text[-20:]))


def needs_more(text: str) -> bool:
    """Whether it announces something, and says nothing without that."""
    return is_lead_in(text) or bool(_ANNOUNCES.search(text[-20:]))


def opens_with_a_condition(text: str) -> bool:
    """Whether the main clause is still to come, if this is all of a sentence before a snippet."""
    return bool(_CONDITION.match(text)) and "," not in text and not is_finished(text) and not is_lead_in(text)


def ends_in_doubt(text: str) -> bool:
    """Whether its last dot may belong to a number or a name."""
    return bool(_DOUBTFUL_DOT.search(text[-30:]))


def is_greeting(text: str) -> bool:
    return bool(_GREETING.match(text))


def is_only_names(text: str) -> bool:
    return bool(_ADDRESSEES.fullmatch(text))


def may_be_output(text: str) -> bool:
    """Whether it is a short row with none of a sentence's small words."""
    return len(text) < 60 and text.isascii() and not small_words(text)


def tells_of_a_try(text: str) -> bool:
    """Whether it says what was tried, and leaves the result to the next sentence."""
    return bool(_TRIED.match(text)) and not _RESULT.search(text[:_READ])


def is_field(text: str) -> bool:
    """Whether it is one line of a form, such as "OS: Linux"."""
    return bool(_FIELD.match(text))


def is_link(text: str) -> bool:
    """Whether it is nothing but links, references and code spans."""
    rest, links = _LINK.subn("", text[:_READ])
    return links > 0 and len(text) < _READ and not "".join(rest.split()).strip("()<>[.,")


def points_on(text: str) -> bool:
    return bool(_POINTS_ON.search(text[:_READ]))


def announces_a_paste(text: str) -> bool:
    return bool(_ANNOUNCES_PASTE.search(text[:_READ]))


def points_back(text: str) -> bool:
    return bool(_POINTS_BACK.match(text[:_READ]))


def qualifies(text: str) -> bool:
    """Whether it puts a limit on the sentence before it."""
    return bool(_QUALIFIES.match(text[:_READ]))


def says_the_last_failed(text: str) -> bool:
    return bool(_ABOUT_THE_LAST.match(text[:_READ])) and reports_failure(" ".join(text.split()[:9]))


def warns(text: str) -> bool:
    return is_labelled_warning(text) or bool(_WARNING.search(" ".join(text[:_READ].split())))


def is_labelled_warning(text: str) -> bool:
    return bool(_LABELLED_WARNING.match(text[:_READ]))


def advises(text: str) -> bool:
    return bool(_ADVISES.search(text[:_READ]))


def offers_fix(text: str) -> bool:
    return bool(_OFFERS_FIX.search(text[:_READ])) or is_step(text)


def is_later_note(text: str) -> bool:
    return bool(_LATER_NOTE.match(text[:_READ]))


def takes_back(text: str, *, in_later_note: bool) -> bool:
    text = text[:_READ]
    return bool(_TAKES_BACK.search(text) or (in_later_note and (reports_failure(text) or _WRONG.search(text))))


def negates(intro: str) -> bool:
    """Whether a heading or lead-in says that what stands below it is not to be done, or did not help."""
    last_clause = re.split(r"\bbut\b|\bso\b(?! far)|;", intro[-_READ:])[-1]
    return bool(reports_failure(last_clause) or _NEGATES.search(last_clause)) and not _ENDS_WELL.search(
        without_failures(last_clause)
    )


def heading_matters(heading: str, text: str, *, in_description: bool) -> bool:
    """A description's headings are mostly its template's. In a reply, any but the plainest may change the meaning."""
    words = heading_words(heading).rstrip(": ")
    if _EXPECTED.search(words):  # Without its heading, what ought to happen reads as what does.
        return not _WISH.search(text[:_READ])
    return negates(words) or warns(words) or not (in_description or _NEUTRAL_HEADING.fullmatch(words))


def is_step(text: str) -> bool:
    return bool(_COMMANDS.match(text[:_READ]))
