"""Spots phone, card and account numbers. Threads are full of numbers, so each needs a checksum, a layout or a label."""

import re
from collections.abc import Iterator
from functools import cache

from summarizer.trust.secrets.values import Span, values_in

_DIGITS = re.compile(r"[0-9](?:[ ().-]{0,2}[0-9]){5}|[0-9]{2} ?[A-Z]{4} ?[0-9]")
_ALONE = r"(?<![\w./#+=@-])"
_ENDED = r"(?![\w/]|[.:,-]\d|-\w)"

_INTERNATIONAL = re.compile(r"(?<![\w.+/)\]-])\(?\+ ?[1-9](?:[ ().-]{0,2}\d){7,14}(?!\w)")
_AMERICAN = re.compile(
    rf"{_ALONE}(?<!\d )(?:1[ .-])?(?:\([2-9]\d\d\) ?[2-9]\d\d[ .-]|[2-9]\d\d([.-])[2-9]\d\d\1)\d{{4}}{_ENDED}"
)
_FILLER = r"(?:[ \t:#=.*\"'`]{1,6}(?:numbers?|num|no|nr|is|was|id)\b){0,3}[ \t:#=.*\"'`(]{0,6}"
_LABELLED_PHONE = re.compile(
    rf"""(?<![a-z])(?:
        (?:(?:tele|cell)?phone|tel|tél|telefon[eo]?|teléfono|fax|whatsapp|hotline|msisdn)
          (?:_?(?:number|no))?{_FILLER}
        | (?:mobile|mob|cell|handy|ph)(?:\ (?:number|no\.?|is)|_?number|["']?[:.=]){_FILLER}
        | (?:ring|dial|call)\ \(?(?=0\d{{2,4}}\)?\ \d)
        | (?:my|his|her)\ (?:number|mobile|cell){_FILLER}
        | (?:call|ring|text|reach|reached|contact|phone|dial|whatsapp)
          \ (?:me|us|him|her|them|support|(?:our|my)\ \w{{1,20}})
          (?:\ (?:back|directly))?(?:\ (?:at|on|under))?:?\ \(?
    )(\+?\d(?:[ ()./-]{{0,2}}\d){{6,14}})(?![\w:])""",
    re.VERBOSE,
)
_DATE_OR_VERSION = re.compile(
    r"(?:19|20)\d\d[./-]\d\d?[./-]\d\d?\b|\d\d?[./-]\d\d?[./-](?:19|20)\d\d\b|\d+\.\d{1,3}\.\d\b"
)
_DOTTED = re.compile(r"\d+(?:\.\d+){1,3}")

_CARD = re.compile(
    rf"{_ALONE}(?<!\d{{4}} )\d{{4}}([ -]?)(?:\d{{4}}\1\d{{4}}\1\d{{4}}|\d{{6}}\1\d{{4,5}}){_ENDED}(?! \d{{4}}\b)"
)
_GIVEN_CARD = re.compile(r"(?:card|cc|pan)(?:_?(?:number|num|no))?=(\d{13,19})\b")
_ISSUER = re.compile(r"(?:4\d|5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13}|3[068]\d{12}")
_PAYMENT = re.compile(r"card|visa|amex|\bpa(?:y|id|n\b)|\bcc|cvv|cvc|charge|checkout|billing")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b")
# Lengths from the IBAN registry. One code in 97 passes the checksum by chance, so the country and length must fit too.
_IBAN_LENGTHS = {
    country: length
    for length, countries in {
        15: "NO",
        16: "BE",
        18: "DK FI FO GL NL",
        19: "MK SI",
        20: "AT BA EE KZ LT LU XK",
        21: "CH HR LI LV",
        22: "BG BH CR DE GB GE IE ME RS VA",
        23: "AE GI IL IQ",
        24: "AD CZ ES MD PK RO SA SE SK TN",
        25: "PT",
        26: "IS TR",
        27: "FR GR IT MC SM",
        28: "AL AZ BY CY DO GT HU LB PL",
        29: "BR EG QA UA",
        30: "JO KW MU",
        31: "MT",
    }.items()
    for country in countries.split()
}
_NATIONAL_ID = re.compile(
    rf"{_ALONE}(?:(?!000|666|9)\d{{3}}-(?!00)\d\d-(?!0000)\d{{4}}|\d{{3}}\.\d{{3}}\.\d{{3}}-\d\d){_ENDED}"
)
_LABELLED_ACCOUNT = re.compile(
    rf"""(?<![a-z])(?<!into\ )(?:
        account|acct|a/c|iban|konto(?:nummer)?|sort\ code|ssn|social\ security|passport|national\ (?:id|insurance)
        | aadhaar|cpf|ni(?=\ n)|driver'?s\ licen[cs]e|(?:credit|debit)\ card
        | (?:routing|customer|member(?:ship)?|card|tax|vat|insurance|policy(?![ _-]?id))(?=[ _-]?(?:number|no\b|\#))
        | (?:customer|tax)(?=[ _-]?id)
    )(?:[_-]?(?:number|no|id))?{_FILLER}((?:[a-z]{{1,2}}\ ?)?\d(?:[ -]?\d){{5,24}})[a-z]?{_ENDED}""",
    re.VERBOSE,
)


def personal_numbers(text: str, lower: str) -> Iterator[Span]:
    """Where phone, card, bank account and identity numbers stand. `lower` is `text` in lower case."""
    if not _DIGITS.search(text):
        return
    is_phone = cache(_is_phone)
    yield from values_in(lower, _LABELLED_PHONE, lambda number: _is_chosen(number) and not _DOTTED.fullmatch(number))
    yield from values_in(lower, _INTERNATIONAL, is_phone) if "+" in lower else ()
    yield from (found.span() for found in _AMERICAN.finditer(lower) if is_phone(found[0]))
    # One number in ten passes Luhn's test, so an ungrouped one counts only amid talk of payment.
    yield from (one.span() for one in _CARD.finditer(lower) if (one[1] or _near_payment(one)) and _is_card(one[0]))
    yield from values_in(lower, _GIVEN_CARD, _is_card)
    yield from values_in(text, _NATIONAL_ID, bool)
    yield from values_in(text, _IBAN, _is_iban)
    yield from values_in(lower, _LABELLED_ACCOUNT, _is_chosen)


def _is_phone(number: str) -> bool:
    if _DATE_OR_VERSION.match(number.lstrip("+ ")) or (number.count(".") == 1 and " " not in number):
        return False
    # Few threads get this far, and the import takes some 40 ms.
    import phonenumbers

    # The number may run on into another, as in "+1 202 555 0143 9 to 5".
    for candidate in {number, number.rpartition(" ")[0]}:
        try:
            if phonenumbers.is_valid_number(phonenumbers.parse(candidate, "US")):
                return True
        except phonenumbers.NumberParseException:
            continue
    return False


def _is_chosen(number: str) -> bool:
    """Whether a labelled number is someone's own, and no date, version or row of one digit."""
    return not _DATE_OR_VERSION.match(number) and len(set(filter(str.isdigit, number))) > 1


def _is_card(number: str) -> bool:
    digits = re.sub(r"\D", "", number)
    return bool(_ISSUER.fullmatch(digits)) and _passes_luhn(digits)


def _near_payment(found: re.Match[str]) -> bool:
    return bool(_PAYMENT.search(found.string, max(0, found.start() - 80), found.end() + 80))


def _passes_luhn(digits: str) -> bool:
    return sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits))) % 10 == 0


def _is_iban(code: str) -> bool:
    length = _IBAN_LENGTHS.get(code[:2], 0)
    code = code.replace(" ", "")[:length]
    return 0 < length == len(code) and int("".join(str(int(sign, 36)) for sign in code[4:] + code[:4])) % 97 == 1
