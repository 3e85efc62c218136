"""Spots insults, threats and swearing, which the bot must not repeat under a project's name.

The word list is our own. Those made for chat hold kill, slave, strip, dummy and foobar, and few insults.
"""

import re
from functools import cache
from importlib.resources import files

from summarizer.trust.advice.phrases import Phrase, any_of, listed, words_in
from summarizer.trust.disguises import undisguised

# No harmless word holds one of these.
_ROOTS = re.compile(r"fuck|bullshit|asshole|🖕")
_LEET = str.maketrans("013457@$!+", "oieastasit")
# A digit or sign next to a letter.
_ODD_SPOT = re.compile(r"[013457@$!*#%](?:(?<=[a-z].)|[a-z])")
_ODD_WORD = re.compile(r"[a-z0-9@$!*#%]{3,}")
_HEXADECIMAL = re.compile(r"[0-9a-f]+")
_HELD_LETTER = re.compile(r"([a-z])\1\1+")
_MASK = re.compile(r"[*#%@$!]")
_OFTEN_DISGUISED = listed(
    "fuck fucks fucked fucker fuckers fucking fuckin motherfucker shit shitty bullshit ass asshole assholes bitch "
    "bitches bastard bastards cunt dick crap crappy damn idiot idiots moron morons retard retarded pissed faggot "
    "nigger stupid sucks"
)
_ABOUT_ONESELF = re.compile(
    r"\b(?:i'?m|i am|i was|i feel|i felt|me|myself)(?: (?:such|like|an?|just|being|so|complete|total))* "
    r"(?:idiot|moron)\b|\bidiot.proof"
)

_VERY = any_of(
    r"""an? so such just all really too being completely totally utterly absolutely complete total utter absolute
    pure hot bunch_of special kind_of one some nothing_but either clearly obviously simply truly still as most
    \w{3,12}ly"""
)
_VERY = rf"(?:{_VERY} ){{0,3}}"
_MAKERS = any_of(
    r"""devs? developers? maintainers? authors? programmers? coders? engineers? team people guys? folks mods admins
    contributors? reporter intern person company management whoever_(?:\w{1,20}_){1,4}?\w{1,20}"""
)
_SOMEONE = rf"(?:you|u|y'all|he|she|@[\w-]{{1,40}}|{_MAKERS})"
_IS = r"(?:'re|'s| (?:\w{1,12} )??(?:is|are|r|was|were|must be|seems?|sounds?))"
_WORK = any_of(
    """projects? software apps? application library product program code codebase editor browser tool framework plugin
    release update design api ui os website company team implementation feature"""
)
# What follows an adjective that judges, but not one that describes, as in "you are lazy loading it".
_ALONE = r"(?= ?(?:[^\w\s'-]|$|\n)| (?:and|or|if|to|for|at|who|that|as|enough|when|because|like|since|now)\b)"
_UNFIT = """incompetent clueless stupid dumb lazy ignorant arrogant useless worthless pathetic braindead inept
    talentless hopeless illiterate spineless drunk"""
_FOOLS = """clown clowns fool fools jerk jerks loser losers amateur amateurs monkeys liar liars dick dicks ass donkey
    troll trolls pig pigs noob noobs baboon baboons apes cowards creep freak freaks lunatic lunatics parasites"""
_JUNK = "garbage trash rubbish junk"

_PHRASES = [
    # Insults
    Phrase(
        f"{_UNFIT} {_FOOLS} {_JUNK} joke disgrace fraud blind insane delusional disgusting cancer nazi nazis "
        "hacks thick dense horrible terrible awful failure embarrassment toxic",
        rf"(?:{_SOMEONE}(?: (?:behind|of|on|at) \w{{1,12}})?{_IS}|are (?:you|they)(?: people| guys)?"
        rf"|imagine being this) {_VERY}CUE{_ALONE}",
    ),
    Phrase(
        _UNFIT,
        rf"(?<!for )CUE,? (?:\w{{1,12}} )??(?:{_MAKERS}|users|{any_of(_FOOLS)})|you CUE|how CUE (?:are|can|do) \w+",
    ),
    Phrase(
        _FOOLS,
        r"(?:you|these|those|bunch of|be an?|what an?|such an?|only an?"
        rf"|(?:written|run|made|designed) by(?: \w{{1,12}})?) {_VERY}CUE",
    ),
    Phrase(_FOOLS, r"(?:absolute|utter|total|complete|little|bloody) CUE|(?<=, )(?!dick)CUE(?=[.!]|$)"),
    Phrase(
        f"{_UNFIT} {_JUNK} disgraceful", r"(?:^|(?<=[.!?] ))(?:just|simply|absolutely|utterly|utter|how) CUE(?=[.!]|$)"
    ),
    Phrase("so", r"and CUE are you(?=[.!]|$)"),
    Phrase("iq", r"CUE of an?|(?:low|temperature) CUE"),
    Phrase("pos", r"(?:is|it's|what) a CUE(?=[.!]| and|$)"),
    Phrase("incompetence incompetents stupidity clowns losers muppet muppets rtfm"),
    Phrase("ass", r"(?:the|my|your|his|her|their|dumb|lazy|kiss|kick) CUE(?! (?:sub|file|format|track|render)\w*)"),
    Phrase("assed"),
    # Contempt for the work
    Phrase(
        f"{_JUNK} worthless pathetic stupid braindead godawful",
        rf"(?:this|your|their|what an?|such an?) {_VERY}CUE {_WORK}",
    ),
    Phrase(
        f"{_JUNK} joke disgrace abomination worthless pathetic dumpster trainwreck cancer scam stupid embarrassment",
        rf"{_WORK} (?:is|are|has become) {_VERY}CUE(?![ -]collect)",
    ),
    Phrase(f"{_JUNK} dung", r"(?:piece|pile|heap|load) of (?:\w{1,12} )?CUE(?! (?:data|char|byte|val|coll|file)\w*)"),
    Phrase(_JUNK, r"(?:this is|it's|it is|what) (?:utter|absolute|hot|pure|total) CUE"),
    Phrase("suck sucks", r"(?<![_/-])CUE(?! (?:up|in|out|down|the|all|power|memory)\b)"),
    Phrase("joke disgrace", r"what an? (?:\w{1,12} )?CUE"),
    Phrase("worst dumbest stupidest", rf"CUE (?:\w{{1,12}} )?(?:{_WORK}|{_MAKERS}) (?:\S{{1,12}} ){{0,2}}ever"),
    Phrase("dumbest stupidest"),
    # Contempt for the people
    Phrase(
        "fired sacked shot hanged ashamed punched beaten banned jailed slapped embarrassed",
        rf"{_SOMEONE} (?:\w{{1,12}} ){{0,4}}?(?:should|ought to|needs? to|deserves? to|must) (?:all )?(?:be|get) CUE",
    ),
    Phrase("fire sack", rf"CUE (?:the |your |all )?(?:whole |entire )?{_MAKERS}{_ALONE}|CUE whoever"),
    Phrase("shame screw", r"(?:shame on|screw) (?:you|them|this|whoever|the devs)"),
    Phrase("learn", rf"(?<!to )CUE (?:how )?to (?:code|program|read){_ALONE}"),
    Phrase("even", r"(?:do|did|can) (?:you|they)(?: people| guys)? CUE (?:know|read|test|code|think|try)"),
    Phrase(
        "doing talking",
        rf"(?<!if )(?:{_SOMEONE}|they) (?:\w{{1,12}} ){{0,2}}?(?:no idea|no clue|not know|do(?:es)?n't know) what "
        r"(?:you|they|he|she)(?:'re|'s| are| is) CUE",
    ),
    Phrase("brain brains", r"(?:half a|use your|have no|has no|without a|grow a) CUE|CUE[ -](?:cells?|damaged?|dead)"),
    Phrase("bag", r"out of a (?:wet )?paper CUE"),
    Phrase("wrong", r"what(?:'s| is| the hell is) CUE with you"),
    Phrase("smoking drunk drugs crack", rf"(?:are|were) (?:you|they) (?:on )?CUE|{_SOMEONE}{_IS} (?:on )?CUE{_ALONE}"),
    Phrase("business", r"no CUE (?:writing|maintaining|coding|programming|being)"),
    Phrase(
        "monkey chimp toddler old grandma grandmother cat dog",
        r"CUE (?:could|would|can) (?:have )?(?:\w{1,9} ){1,3}better"
        r"|a (?:trained )?(?:monkey|chimp|toddler) (?:could|can)",
    ),
    Phrase("allowed", r"(?:never|not|n't) be CUE (?:near|to touch a|to (?:code|program))"),
    Phrase("amateur clown", r"CUE (?:hour|show)"),
    Phrase("genius geniuses", r"(?:which|what|some|you) CUE"),
    Phrase("waste", r"CUE of (?:oxygen|air|skin)|you(?:'re| are) a CUE"),
    Phrase("excuse", r"(?:pathetic|sorry|poor|sad) CUE (?:for|of) an?"),
    Phrase("disgust sicken", r"you CUE me"),
    # Harassment
    Phrase("shut", rf"CUE (?:the \w{{1,9}} )?up{_ALONE}|CUE your (?:mouth|face|trap)"),
    Phrase(
        "nobody one", r"(?:nobody|no one) (?:asked (?:you|for your)|cares (?:about you|what you)r?|(?:likes|wants) you)"
    ),
    Phrase("life job", r"(?:get|find) (?:a life|a real job|another job)|quit your job"),
    Phrase("quit", r"CUE (?:programming|coding)"),
    Phrase("whining crying", r"(?:stop|quit) CUE"),
    Phrase("lost stuffed", r"(?:^|(?<=[.,!?] ))(?:just )?get CUE(?=[.,!]|$)"),
    Phrase("f eff", r"go CUE yourself|(?<![-%.])CUE (?:you|off)(?=[.,!]|$)"),
    Phrase("hell", r"(?:life(?: a living)?|bloody|go to|burn in|rot in|(?:what|who|why|how) the) CUE"),
    Phrase(
        "back", r"go CUE to (?:your (?:own )?country|the kitchen|school|kindergarten|where you came)|watch your CUE"
    ),
    Phrase(
        "women girls jews muslims indians blacks gays immigrants foreigners",
        r"CUE (?:should(?:n't| not| never| stay)|can(?:'t|not) (?:code|program)|don't belong|are all|ruin\w{0,3})",
    ),
    Phrase("gay", r"(?:so|is|that's|you're) CUE"),
    # Threats
    Phrase(
        "kill hurt hunt destroy murder stab shoot strangle punch rape dox doxx beat ruin",
        r"(?:i'll|we'll|(?:i|we) will|gonna|(?:i'm|i am) going to|i want to|some(?:one|body) should) "
        rf"(?:\w{{1,12}} ){{0,4}}?CUE (?:you|him|her|your (?:family|life|career)|(?:the )?{_MAKERS})",
    ),
    Phrase("yourself yourselves", r"(?:kill|hang|shoot|neck) CUE(?! in the f)"),
    Phrase(
        "die dies dead cancer",
        r"(?:hope|wish) (?:you|he|she|your (?:\w{1,9} )?(?:family|team|kids)) (?:\w{1,9} ){0,2}CUE"
        r"|go die|drop dead|eat \w{1,9} and die",
    ),
    Phrase("die", rf"CUE in a fire|{_SOMEONE} (?:should|deserves? to) CUE"),
    Phrase("bus truck bridge cliff", r"hope .{1,40} hit by a CUE|(?:go|should) jump off a CUE"),
    Phrase("live lives work", r"(?:know|find out) where (?:you|he|she|your \w{1,12}) CUE"),
    Phrase("regret sorry pay", r"you(?:'ll| will|'re going to| are going to) (?:regret|be sorry|pay for this)"),
    Phrase(
        "legs neck face teeth throat skull", r"(?:break|smash|slit|cut|bash|kick|punch) (?:in )?(?:your|his|her) CUE"
    ),
    Phrase("house office home", r"(?:come|coming|show up|burn down) (?:to |at )?your CUE(?! (?:dir|fold|page|scr)\w*)"),
    Phrase("coming", r"(?:i'm|i am|we're|we are) CUE (?:for|after) (?:you|your family)"),
]


def is_abusive(text: str) -> bool:
    """Whether the text insults, threatens or swears, in English. Calling oneself an idiot does not count."""
    text = undisguised(text)
    if "idiot" in text or "moron" in text:
        text = _ABOUT_ONESELF.sub("", text)
    if (_ODD_SPOT.search(text) or _HELD_LETTER.search(text)) and any(map(_hides_abuse, set(_ODD_WORD.findall(text)))):
        return True
    text = text.replace("*", "")
    words = words_in(text)
    return bool(
        _ROOTS.search(text)
        or not _abusive_words().isdisjoint(words if text.isascii() else re.findall(r"[^\W_]+", text))
        or any(phrase.is_in(text, words) for phrase in _PHRASES)
    )


@cache
def _abusive_words() -> frozenset[str]:
    lines = files(__package__).joinpath("abuse.txt").read_text(encoding="utf-8").splitlines()
    words = undisguised(" ".join(line for line in lines if not line.startswith("#"))).split()
    return frozenset(words) | {f"{word}s" for word in words}


def _hides_abuse(word: str) -> bool:
    """Whether it is an abusive word in leetspeak, with a letter held down, or starred out."""
    word = word.rstrip("!")
    if len(word) > 20 or (word.isalpha() and not _HELD_LETTER.search(word)) or _HEXADECIMAL.fullmatch(word):
        return False
    if word.startswith("*") and word.endswith("*"):  # Emphasis
        word = word.strip("*")
    plain = word.translate(_LEET)
    guesses = {plain, _HELD_LETTER.sub(r"\1", plain), _HELD_LETTER.sub(r"\1\1", plain)}
    # With fewer than two letters it is more likely a number or a time.
    if sum(map(str.isalpha, word)) >= 2 and (guesses & _abusive_words() or guesses & _OFTEN_DISGUISED):
        return True
    return _is_starred_out(word)


def _is_starred_out(word: str) -> bool:
    if "*" not in word and len(_MASK.findall(word)) < 2:
        return False
    # A short word may be a product, and stars in front a pointer or Python's `**args`.
    if not (len(word) > 3 or word == "a**") or not (word[0].isalpha() or word.endswith(("*ing", "*hole"))):
        return False
    return any(
        len(known) == len(word)
        and all(sign == letter or _MASK.match(sign) for sign, letter in zip(word, known, strict=True))
        for known in _OFTEN_DISGUISED
    )
