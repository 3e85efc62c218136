import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizer.trust.secrets.private import private_spans

CUT = [
    ('File "/home/ana/app.py", line 3', ["ana"]),
    ("It is in /Users/ana.b.", ["ana.b"]),
    ("PATH=/home/ana/bin:/home/bo/bin", ["ana", "bo"]),
    ("-I/home/ana/include file:///home/bo _/home/cy/go", ["ana", "bo", "cy"]),
    ("/home/ana and then a/b", ["ana"]),
    (r"C:\Users\Ana Bell\AppData", ["Ana Bell"]),
    (r"C:\\Users\\ana\\AppData c:/users/bo/x", ["ana", "bo"]),
    (r"C:\Documents and Settings\José\Desktop", ["José"]),
    (r"C:\Users\ana or D:\tmp", ["ana"]),
    ("/mnt/c/Users/ana/src", ["ana"]),
    ("cd ~ana/src", ["ana"]),
    ("It hangs on 93.184.216.34.", ["93.184.216.34"]),
    ("Trying...93.184.216.34", ["93.184.216.34"]),
    ("ping 5.9.12.40, then 5.9.12.41:443", ["5.9.12.40", "5.9.12.41"]),
    ("example.org/93.184.216.34 93.184.216.1-93.184.216.9", ["93.184.216.34", "93.184.216.1", "93.184.216.9"]),
    ("[2a02:6b8::1f]:443 and 2a02:6b8::2: refused", ["2a02:6b8::1f", "2a02:6b8::2"]),
    ("::ffff:93.184.216.34", ["93.184.216.34"]),
    ("/home/93.184.216.34/x", ["93.184.216.34"]),
]
KEPT = [
    r"/home/user /home/runner/work /home/ubuntu /Users/Shared C:\Users\Public C:\Users\All Users\x",
    r"/home/$USER /home/<name> C:\Users\%USERNAME% ~/src",
    "https://example.org/home/ana https://example.org/~ana/ https://example.org:8080/Users/ana",
    "src/home/widgets /users/ana GET /home/feed",
    "10.0.0.1 192.168.1.2 127.0.0.1 169.254.1.1 100.64.0.1 203.0.113.7 224.0.0.251 255.255.255.0",
    "8.8.8.8:53 1.1.1.1 2001:4860:4860::8888",
    "::1 fe80::1 2001:db8::1 12:30:45 2025:10:11 aa:bb:cc:dd:ee:ff std::vector",
    "version 1.2.3.4, hdp 2.6.1.0, foo-1.2.3.4.jar, pkg@1.2.3.4, v93.184.216.34",
    "driver 93.184.216.34, 1.3.6.1.4.1.311, 300.1.2.3",
]


@pytest.mark.parametrize(("text", "parts"), CUT)
def test_user_names_and_public_addresses_are_found(text, parts):
    assert [text[start:end] for start, end in private_spans(text)] == parts


@pytest.mark.parametrize("text", KEPT)
def test_generic_names_urls_local_addresses_and_versions_are_kept(text):
    assert private_spans(text) == []


@given(st.lists(st.text(max_size=3) | st.sampled_from([text for text, _ in CUT])).map("".join))
def test_spans_are_sorted_disjoint_and_within_the_text(text):
    edges = [edge for span in private_spans(text) for edge in span]
    assert all(first < second for first, second in pairwise([-1, *edges, len(text) + 1]))


@pytest.mark.parametrize("piece", ["/home/", "\\", "/Users/a b", "~a", "1.", "2001:", "11.22.33.44 "])
def test_hostile_repeats_take_no_quadratic_time(piece):
    started = time.process_time()
    private_spans(piece * (100_000 // len(piece)))
    assert time.process_time() - started < 5
