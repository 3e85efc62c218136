"""The plain ways of saying that something did not help. They hold whatever a reader makes of the words."""

import re

_NOT = r"(?:n['’]?t|not|never|no longer|neither|none of \w+(?: \w+)?|nothing)"
_FAILURE = re.compile(
    rf"{_NOT} (?:\w+ly |seem to |appear to |even |really |quite )?(?:work|help|fix|solve|resolve"
    r"|do (?:it|anything|the trick)"
    r"|change anything|ma[kd]e (?:any|a) difference)"
    r"|\b(?:no|without(?: any)?|to no) (?:luck|success|avail|effect|joy|dice|difference|improvement"
    r"|change)\b(?! (?:to|in|is|needed))"
    r"|\bstill (?:\w+ly )?(?:fail|hang|crash|freez|happen|occur|broken|persist|there|present"
    r"|see(?:ing|s)? (?:it|th)|get(?:ting|s)? th|ha(?:ve|s|ving) th|the same)"
    r"|\b(?:same|identical) (?:error|problem|issue|result|crash|hang|freeze)\b"
    r"|\b(?:problem|issue|error|bug) (?:persists|remains)"
    r"|\b(?:came|is|comes|it['’]s) back\b|\b(?:has|have) returned|spoke too soon|false (?:alarm|lead)|red herring"
    r"|dead ends?\b"
    r"|\bunsuccessful|\bin vain\b|\bfailed (?:attempts?|workarounds?|fixes)|ruled out|made (?:it|things) worse",
    re.I,
)
# "I had the same error, and this fixed it" tells of the time before.
_SOLVED = re.compile(
    r"\b(?:had|was (?:having|getting|seeing)|fixe[sd]|solve[sd]|resolve[sd]|work(?:s|ed)|helped)\b", re.I
)


def reports_failure(text: str) -> bool:
    text = " ".join(text[:1000].split())
    found = [each[0].lower() for each in _FAILURE.finditer(text)]
    return any(not each.startswith("same") for each in found) or (bool(found) and not _SOLVED.search(text))


def without_failures(text: str) -> str:
    return _FAILURE.sub(" ", text)
