import base64
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizer.trust.secrets.check import is_sensitive, secret_spans
from tests.summarizer.trust import test_credentials, test_personal

# Put together here, so that scanners do not take this file for a leak.
FILLER = "a1B2c3D4" * 5
ADDRESSES = [
    "Write to ana.b+bugs@example.org.",
    "On Monday, Ana <ana@mail.example.co.uk> wrote:",
    "ana@163.com",
    "ана@почта.рф",
    r"ana\@example.org",
    "ana&#64;example.org",
    "ana@\u200bexample.org",
    "ana＠example.org",
    "https://example.org/?user=ana%40example.org",
    "Author: Ana <email address hidden>",
    "From: Ana ***@***.***>",
    "ana...@gmail.com",
    "ana [at] example [dot] org",
    "ana(at)example.org",
    "ana at example dot org",
    "ana AT example.org",
    "mail ana at gmail.com",
]
SECRETS = [
    *(f"it says {prefix}{FILLER}" for prefix in ["ghp_", "github_pat_", "glpat-", "xoxb-", "sk-proj-", "hf_", "AIza"]),
    "AKIA" + "Q7" * 8,
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln",
    "-----BEGIN OPENSSH " + "PRIVATE KEY-----",
    "connection = mysql://nova:openstack@db/nova",
    "redis://:hunter2@localhost",
    "git clone https://0123456789abcdef0123456789@example/repo",
    "admin_password = openstack",
    "export DB_PASS=letmein",
    '{"username": "demo", "password": "correct horse battery"}',
    "Password: hunter2",
    "**Password:** hunter2",
    "Set password=swordfish and try again.",
    "nova --os-password swordfish list",
    "mysql -u root -pswordfish nova",
    "curl -s -u ana:swordfish http://localhost",
    "<password>swordfish</password>",
    "My password is hunter2, if that helps.",
    "CREATE USER nova IDENTIFIED BY 'swordfish';",
    'curl -H "X-Auth-Token: 0f1e2d3c4b5a69788796a5b4c3d2e1f0"',
    "Authorization: Basic YW5hOnN3b3JkZmlzaA==",
    "api_key: 550e8400-e29b-41d4-a716-446655440000",
    "https://example.org/rest/bug?Bugzilla_api_key=0f1e2d3c4b5a69788796",
]
HARMLESS = [
    f"https://www.figma.com/design/{FILLER[:22]}/Save-%26-close-(v2)?node-id=1-2&t={FILLER}-0",
    f"https://miro.com/app/board/{FILLER}=/",
    f"https://pyright-play.net/?strict=true&code={FILLER}",
    "Using '/tmp/rear.uH4gaH9T7J3EZkZ/outputfs/f157/backup.tar.gz'",
    "lvmdev /dev/vg0 /dev/sda2 V7mYIN-wcYA-uCbz-7Me2-zRLx-LCKV-3HopVx",
    f"The key's fingerprint is SHA256:{FILLER}",
    "Fixed in 675e8d6adb88d5b38087870dfda51c0205070741 and vim/vim@675e8d6.",
    "Change-Id: I9f0c2b1a7d3e4f5a6b7c8d9e0f1a2b3c4d5e6f70",
    "Instance 550e8400-e29b-41d4-a716-446655440000 is stuck.",
    "sha256:" + "9f86d081884c7d65" * 4,
    "stack@devstack:~$ nova list",
    "npm install pkg@1.2.3 @scope/pkg@latest other@2.0.0-beta.one",
    "git clone git@github.com:acme/editor.git",
    "Use icon@2x.png, and restart getty@tty1.service.",
    "#3 0x4f in draw (wp=wp@entry=0x55e557b50be0) igd10umd32.dll@0x201e20",
    "Thanks @ana.b, look at example.org and at the dot product.",
    "The password is wrong, and the token is expired.",
    "It asks for my password: nothing happens after that.",
    "Pass the --password option.",
    "[sudo] password for ana:",
    "password = <your password>, token=$GITHUB_TOKEN, secret: ****",
    "mysql://nova:${PASSWORD}@db/nova",
    "connect(password=password, token=self.auth_token_v3)",
    "if password == expected: return",
    "SyntaxError: Unexpected token: punctuation",
    "_ZN7mozilla3dom14HTMLMediaElement13UpdateAudioChannelPlayingStateEv",
    "/usr/lib/x86_64-linux-gnu/qt5/plugins/platforms/libQt5XcbQpa",
    "test_Utf8ToUtf16ConversionHandlesBom32Correctly",
]


@pytest.mark.parametrize("text", ADDRESSES + SECRETS)
def test_addresses_and_secrets_are_sensitive(text):
    assert is_sensitive(text)


@pytest.mark.parametrize("text", HARMLESS)
def test_hashes_prompts_versions_and_talk_of_passwords_are_not(text):
    assert not is_sensitive(text)


@given(st.text(), st.sampled_from(ADDRESSES), st.text())
def test_no_surrounding_text_hides_an_address(before, address, after):
    assert is_sensitive(f"{before}\n{address}\n{after}")


def test_nearly_every_random_key_is_caught_without_a_label():
    generator = random.Random(1)
    keys = [base64.b64encode(generator.randbytes(30)).decode() for _ in range(1000)]
    assert sum(map(is_sensitive, keys)) >= 950


def test_a_character_reference_of_any_length_is_read():
    assert not is_sensitive("&#" + "1" * 5000 + ";")
    assert is_sensitive("zoe&#" + "0" * 5000 + "64;corp.example")


def masked(text):
    for start, end in reversed(secret_spans(text)):
        text = f"{text[:start]}***{text[end:]}"
    return text


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("From: Ana <ana.b&#64;mail.example.org> today", "From: Ana <***> today"),
        ("Ask ana dot b [at] example [dot] co [dot] uk now", "Ask *** now"),
        ('{"password": "it\'s a b", "user": "ana"}', '{"password": "***", "user": "ana"}'),
        ("password = Correct Horse Battery\nuser = ana", "password = ***\nuser = ana"),
        ("DB_PASS=ab;cd,ef make -j4", "DB_PASS=*** make -j4"),
        ("tool -p swordfish -u ana", "tool -p *** -u ana"),
        ("mongodb://app:p@ss/w0rd@cluster/test", "mongodb://app:***@cluster/test"),
        ("Call me on +1 202 555 0143 today.", "Call me on *** today."),
        (
            f"https://www.figma.com/file/{FILLER}/a?token={FILLER}&x=1",
            f"https://www.figma.com/file/{FILLER}/a?token=***&x=1",
        ),
    ],
)
def test_the_whole_secret_is_located_and_no_more(text, left):
    assert masked(text) == left


KNOWN = [*ADDRESSES, *SECRETS, *test_personal.PERSONAL, *test_credentials.CONNECTIONS, *test_credentials.COMMANDS]
KNOWN += [*test_credentials.SETTINGS, *test_credentials.MIXED]
VALUES = re.compile(r"swordfish|hunter2|greentea|gr33n|tiger|tr0ub|winter2020|w0rd|0f1e2d|a1b2c3|555|\bana@", re.I)


def test_no_known_secret_is_left_outside_its_span():
    assert [text for text in KNOWN if masked(text) == text or VALUES.search(masked(text))] == []
