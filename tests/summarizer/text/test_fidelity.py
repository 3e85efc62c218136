"""No quotation changes what GitHub's own parser makes of its source's code, links and strike-through."""

import re
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.bot.render.examples import page_of
from tests.summarizer.text.passages import passages_of, rendered
from tests.summarizer.threads import is_verbatim

# Each W becomes a word that stands nowhere else, and each U an address.
INLINE = st.sampled_from(
    [
        *["the W is", "and a W", "of the W."] * 3,
        *["`W`", "`W. Then W`", "``W ` W. It``", "`W\nW`", "`~~W~~`", "`[W](U)`", "`<!-- W`", "<code>W. Then W</code>"],
        *["[W](U)", "[W. Then W](U)", "[`W` W](U)", "[W\nW](U)", '[W](U "A. Title")', "[W][ref]", "<U>"],
        *["~~W~~", "~~W. Then W~~", "~~W `W` W.~~", "~~[W](U)~~", "~W W~", "<del>W. Then W</del>", "~~W ~/W~~"],
        *["**W. Then W**", "*the W*", "<!-- W. W -->"],
    ]
)
SENTENCE = st.builds(
    lambda opening, middle, end: f"{opening} {' '.join(middle)}{end}",
    st.sampled_from(["It is the", "This is a", "Try to use the", "and it is"]),
    st.lists(INLINE, min_size=1, max_size=3),
    st.sampled_from([".", ".", ":", "", "?"]),
)
PARAGRAPH = st.lists(SENTENCE, min_size=1, max_size=3).map(" ".join)
CODE = st.sampled_from(
    ["W", "It is the W. Then a W.", "W\n\n  W", "> W\n> W", "- W\n# W", "~~W~~ [W](U)", "W `W`\n-- \nW"]
)
SNIPPET = st.one_of(
    st.builds("{0}\n{1}\n{0}".format, st.sampled_from(["```", "~~~", "````"]), CODE),
    CODE.map("````md\n```\n{}\n```\n````".format),
    CODE.map(lambda code: "Here it is:\n\n    " + code.replace("\n", "\n    ")),
)
PLAIN_BLOCK = PARAGRAPH | SNIPPET
BLOCK = st.one_of(
    PLAIN_BLOCK,
    st.builds(lambda first, more: f"1. {first}\n\n{more}".replace("\n", "\n   "), SENTENCE, PLAIN_BLOCK),
    st.lists(SENTENCE, min_size=1, max_size=3).map(lambda items: "\n".join(f"- {item}" for item in items)),
    PLAIN_BLOCK.map(lambda block: f"[!NOTE]\n\n{block}".replace("\n", "\n> ").replace("[!", "> [!")),
    PLAIN_BLOCK.map("<details>\n\n{}\n\n</details>".format),
)


def fates(markdown):
    """For each word that is seen: whether it is code, whether it is struck out, and the address that it links to."""
    found = {}
    for text in page_of(markdown).xpath("//text()"):
        holder = text.getparent().getparent() if text.is_tail else text.getparent()
        around = {each.tag: each for each in [holder, *holder.iterancestors()]}
        link = around["a"].get("href") if "a" in around else None
        found |= dict.fromkeys(re.findall(r"word\d+", text), ("code" in around, "del" in around, link))
    return found


@settings(max_examples=400)
@given(st.lists(BLOCK, min_size=1, max_size=3), st.sampled_from(["\n", "\r\n"]))
def test_code_stays_code_a_label_keeps_its_address_and_struck_words_stay_gone(blocks, line_end):
    numbers = count()
    names = {"W": "word{}", "U": "https://example.org/page{}x"}
    body = "\n\n".join([*blocks, "[ref]: U"])
    body = re.sub(r"\b[WU]\b", lambda sign: names[sign[0]].format(next(numbers)), body).replace("\n", line_end)
    source, (thread, units, passages) = fates(body), passages_of(body)
    for run in [
        range(start, stop) for start in range(len(units)) for stop in range(start + 1, min(start + 3, len(units)) + 1)
    ]:
        if found := passages.of(run):
            assert is_verbatim(found.quotation.text, body)
            line = rendered(found, thread)
            for word, (is_code, _, _) in fates(f"- {line}").items():
                was_code, was_struck, address = source.get(word, (False, True, None))
                assert (is_code, was_struck) == (was_code, False), (word, line)
                assert address is None or address in line, (word, line)
