"""Whose word may earn a line its ✓ or ✗. These are rules, not learned, so that no wording can get round them."""

import re

from summarizer.thread import Comment, Thread

_URL = re.compile(r"(?:\b(?:https?|ftp|git|ssh)://|\bwww\.|\bgit@)[^\s<>()\[\]\"'`]+", re.I)
# Anyone can upload a file to these parts of a project's own site, or show a fork's commit there.
_UPLOAD = re.compile(r"attachment|/files/|/assets/|/raw/|/archive/|\.\./|%2e", re.I)
_FETCH = re.compile(
    r"\b(?:curl|wget|iwr|irm|iex|invoke-\w+|npx|bunx|uvx|pipx|add-apt-repository|download)\b|\bppa:|\]\(//"
    r"|\b(?:pip\d?|uv|npm|pnpm|yarn|gem|cargo|go|brew|apt(?:-get)?|dnf|yum|conda|snap|flatpak|choco|scoop|winget"
    r"|luarocks|composer|apk|zypper|easy_install)(?: +-\S+){0,4} +(?:install|add|get|i|tap|require)\b"
    r"|\b(?:pacman|yay|paru) +-S|\bgit +(?:clone|remote add|fetch|pull)\b|\b(?:docker|podman) +(?:run|pull)\b"
    r"|\| *(?:sudo +)?(?:ba|z)?sh\b|\bbase64 +-|\b[\w-]{1,63}\.[a-z]{2,8}/\S{0,200}\.(?:exe|sh|zip|msi|dmg|deb|ps1)\b",
    re.I,
)
# A promise to try is no result, and "it works, but" is no plain yes.
_HEDGE = re.compile(
    r"\b(?:i|we)?(?:['’]ll| ?will| am going to|['’]m going to) (?:\w+ )?(?:try|test|check|give|look)\b"
    r"|\blet me (?:try|test|check)\b|\b(?:but|however|(?:al)?though|except)\b",
    re.I,
)


def may_confirm(reply: Comment, words: str, claim: Comment, text: str, thread: Thread) -> bool:
    """Whether `reply`, saying `words`, can vouch for the `text` of `claim`."""
    if reply.bot or reply.author == claim.author or _HEDGE.search(words[:1000]):
        return False
    if claim.edited and reply.created < claim.edited:
        return False
    is_reporter = reply.author == thread.comments[0].author and thread.comments[0].number == 0
    return is_reporter or reply.role == "maintainer" or not leads_outside(text, thread)


def may_dispute(reply: Comment) -> bool:
    """A bot's notice, even of a failed build, is nobody's judgment."""
    return not reply.bot


def leads_outside(text: str, thread: Thread) -> bool:
    """Whether the text has the reader run or download something that is not the project's own."""
    home = re.split(r"issues/\d|\+bug/\d|show_bug\.cgi", thread.url.lower())[0].rstrip("/") + "/"
    urls = _URL.findall(text.lower())
    return bool(_FETCH.search(text)) or any(not url.startswith(home) or _UPLOAD.search(url) for url in urls)
