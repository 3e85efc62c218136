"""Lines that are no part of the author's message: mail, signatures, templates and importers' credits."""

import re
from collections.abc import Sequence

_WROTE = r"(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał\S*|написал\S*|写道)"
_DATED = r"(?:(?:On|Am|Le|El|Il|Em|Op|Den|W dniu|在) ?.{0,40}\d|\d{1,4}[./-]\d{1,2}[./-]\d)"
_DATED_ATTRIBUTION = re.compile(rf"{_DATED}.{{0,160}}{_WROTE}.{{0,100}}[:：]$")
_ATTRIBUTION = re.compile(
    rf"\(In reply to .{{0,200}}\)$|.{{0,200}}<[^<>]*@[^<>]*>\s?(?:{_WROTE} ?)?:$"
    # A name, or a login alone. "This is what I wrote:" is neither.
    rf"|\W{{0,3}}(?!(?:I|We|It|This|That)\b)(?:(?:[A-Z@][\w.'-]*,? ){{1,4}}|\S+ )(?:{_WROTE}|said"
    rf"|commented)\W{{0,3}}:\W{{0,2}}$"
)
_DEVICE = (
    r"(?:iphone|ipad|android|\w*phone|mobile|galaxy|blackberry|outlook|\w*mail|thunderbird|tablet|m[oó]vil|samsung)"
)
_PHONE = re.compile(
    r"[\W_]{0,3}(?:(?:sent|verstuurd|verzonden|gesendet|envoyé|enviad[oa]|inviato|skickat|sendt|wysłane|отправлено) "
    rf"(?:from|with|via|using|van\w*|von|mit|de|depuis|desde|do|da\w?|från|fra|z|с|из) (?:\S+ ){{0,3}}\W?{_DEVICE}"
    rf"|von meinem {_DEVICE}|get \W?outlook for|发自我的|從我的|iphoneから).{{0,45}}$",
    re.I,
)
_CREDIT = re.compile(
    r"[\W_]{0,3}(?:(?:original(?:ly)?|migrated|imported|transferred|converted)(?: \w+){0,2} (?:by|from|on|at)\b"
    r"|(?:reported|comment|posted|submitted|written|issue) by [@\[`*A-Z]|original (?:author|reporter|poster)\W)"
    r"(?:(?![.!?] [A-Z]| (?:is|was|but|which|because|when) ).){0,200}$",
    re.I,
)
_TEMPLATE = re.compile(
    r"(?:[-*+] +|\d{1,2}[.)] +)?(?:"
    r"_No response_$|\[ \] |\[[xX]\] I(?:'ve| have| am| agree)\b|See (?:the )?error\.?$|(?:Step )?(?:\d|\.\.\.|…)\.?$"
    r"|(?:\w+ ){1,4}['\"‘“`<\[](?:\.{3,}|…)['\"’”`>\]]\.?$|[\w ]{0,30}:? ?[\[(<]e\.g\.[^\])>]*[\])>]$"
    r"|[_*]*(?:A clear and concise description|If applicable, add|Add any other context"
    r"|Steps to reproduce the behaviou?r:)"
    r"|[_*]*[\[(<](?i:please|describe|insert|paste|enter|write|replace|your|what|explain|add) [^\])>]*[\])>][_*]*$"
    r"|[_*]+(?i:please )?(?i:describe|provide|paste|insert|replace this|tell us|fill) .*[^*_][_*]$)"
)
_INSTRUCTS = re.compile(
    r"[\W_]{0,3}(?:(?:please )?(?:fill (?:in|out)|complete) (?:the|this|all)\b.{0,60}\b(?:following|form|template"
    r"|below|sections?)\b"
    r"|.{0,80}\bbefore (?:submitting|opening|filing|creating) (?:an?|this|your) (?:new )?(?:issue|bug|report)"
    r"|thanks?(?: you)? for (?:reporting|filing|opening|taking the time to (?:fill|file|report)) an? )",
    re.I,
)
_FURNITURE = re.compile(r"[-=*_~#+|: ]+$|(?:</?(?:pre|code)\b[^<>]{0,200}>\s*)+$|\[![A-Za-z]+\]$")
IMAGE = re.compile(r"(?:\[?!\[[^\]]{0,300}\]\([^)]*\)(?:\]\([^)]*\))?\s*|<(?:img|video)\b[^<>]*>\s*)+")

_END = re.compile(
    r"-{2,} ?(?:Original Message|Forwarded message|Ursprüngliche Nachricht|Message d'origine|Mensaje original|原始邮件)"
    r"|Begin forwarded message|You are receiving this because|You received this \w+ (?:\w+ )?because"
    r"|Reply to this email directly|(?:This e-?mail|This message) (?:and any|is confidential|may contain confid)",
    re.I,
)
_FROM = re.compile(r"\W{0,2}(?:From|Von|De|Van|Da|Od|Från|Fra|От|发件人|差出人)\W{0,2} ?[:：]")
_SUBJECT = re.compile(
    r"\W{0,2}(?:Subject|Betreff|Objet|Asunto|Assunto|Onderwerp|Oggetto|Temat|Ämne|Emne|Тема|主题|件名"
    r"|Sent)\W{0,2} ?[:：]"
)
_FAREWELL = re.compile(
    r"(?:(?:best|kind|warm|many) )?(?:regards|wishes|thanks)[,.!]?$"
    r"|(?:cheers|best|sincerely|greetings|br|thank you)[,.!]?$"
    r"|mit freundlichen gr|cordialement|saludos",
    re.I,
)
_SIGNS = re.compile(r"[-–—~ ]*[A-Z][\w.'-]*(?: [\w.'&|,-]+){0,5}$")
_SIGNATURE_LINES = 6


def is_aside(line: str) -> bool:
    """Whether this one line is no part of the message. An unticked box states nothing."""
    return (
        bool(_FURNITURE.match(line) or _TEMPLATE.match(line) or IMAGE.fullmatch(line) or _PHONE.match(line))
        or is_attribution(line)
        or is_credit(line)
    )


def instructs_the_reporter(line: str) -> bool:
    """Whether this opens a paragraph in which a template says how to fill it in."""
    return bool(_INSTRUCTS.match(line))


def is_attribution(line: str) -> bool:
    """Whether the line says who wrote what follows."""
    return line[-1] in ":：)*_" and bool(_ATTRIBUTION.match(line) or _DATED_ATTRIBUTION.match(line))


def is_dated_attribution(line: str) -> bool:
    return bool(_DATED_ATTRIBUTION.match(line))


def is_credit(line: str) -> bool:
    """Whether an importer says here whose post this was."""
    return bool(_CREDIT.match(line))


def ends_message(lines: Sequence[str]) -> bool:
    """Whether nothing from the first of these lines on is the author's own: an old mail, or a mailer's footer."""
    if _END.match(lines[0]):
        return True
    subjects = [line for line in lines[1:] if _SUBJECT.match(line)] if _FROM.match(lines[0]) else []
    return bool(subjects) and "[PATCH" not in subjects[-1]


def signature_length(lines: Sequence[str]) -> int:
    """How many of these last lines of a comment are a farewell, a name and what stands below that."""
    for count in range(2, min(_SIGNATURE_LINES, len(lines) - 1) + 1):
        farewell, name, *rest = lines[-count:]
        plain = all(
            len(line) < 60 and not line.lower().startswith(("edit", "p.s", "ps", "update", "note"))
            for line in [name, *rest]
        )
        if _FAREWELL.match(farewell) and _SIGNS.match(name) and len(name.split()) <= 3 and plain:
            return count
    return 0
