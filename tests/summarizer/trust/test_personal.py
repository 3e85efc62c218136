import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizer.trust.secrets.check import is_sensitive

PERSONAL = [
    "Call our admin on +1 202 555 0143 and have the lock released.",
    "+44 20 7946 0958",
    "Tel: 030 901820",
    "Reach me at (202) 555-0143.",
    "202-555-0143",
    "my WhatsApp is 9876543210",
    "Mobile: +49 (0)171 2345678",
    "phone 0044 20 7946 0958",
    "tel:+12025550143",
    "Paid with 4111 1111 1111 1111.",
    "card 4242424242424242 is declined",
    "3782-822463-10005",
    "IBAN DE89 3704 0044 0532 0130 00",
    "GB82WEST12345698765432",
    "My account 12345678 is locked.",
    "Account number: 1234-5678-9012",
    "routing number 021000021",
    "SSN 078-05-1120",
    "my social security number is 078051120",
    "passport no. X1234567",
    "customer ID: 48812345",
    "You can ring the NOC at +61 2 5550 9988 any time",
    "Ph: 020 7946 0321",
    "my cell is 415 555 2671",
    "I used my Mastercard 5555-5555-5555-4444, exp 12/27",
    "Refund to FR14 2004 1010 0505 0001 3M02 606 please",
    "acct #00987654321 was billed twice",
    "NI number: AB 12 34 56 C",
]
HARMLESS = [
    "Thu, 4 Mar 2025 12:00:00 +0100",
    "2025-03-04 12:00:00.123456+05:30",
    "@@ -1202,7 +1202,55 @@",
    "+1 from me, 2025-03-04",
    "PID 1234567 at 1741047160123456",
    "Bug 1234567 and bug 4111111111111111",
    "Mobile: 10.3.1.2345",
    "Mobile/15E148 Safari/604.1",
    "iPhone 12345678",
    "My phone is 4.4.2 build 1234567",
    "take into account 1000000 rows",
    "Creating the account 2025-03-04 fails",
    "sizes 1024 2048 4096 8192",
    "range 200-300-4000",
    "delta +2147483647",
    "Paid with 4111 1111 1111 1112.",
    "DE88 3704 0044 0532 0130 00",
    "account 000000000000",
]


@pytest.mark.parametrize("text", PERSONAL)
def test_phone_card_and_account_numbers_are_sensitive(text):
    assert is_sensitive(text)


@pytest.mark.parametrize("text", HARMLESS)
def test_times_versions_ids_and_failed_checksums_are_not(text):
    assert not is_sensitive(text)


@given(st.from_regex(r"4[0-9]{3}( [0-9]{4}){2} [0-9]{3}", fullmatch=True))
def test_just_one_check_digit_makes_a_card(start):
    assert sum(is_sensitive(f"{start}{digit}") for digit in range(10)) == 1


def test_ordinary_numbers_do_not_load_the_phone_library():
    check = "from summarizer.trust.secrets.check import *; is_sensitive('+1, see bug 1234567')"
    script = f"import sys; {check}; sys.exit('phonenumbers' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
