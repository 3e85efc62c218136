import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizer.holirank.islands import names_in


def found(text, kind):
    """The types, the variables and the invocations."""
    return tuple(" ".join(sorted(names)) for names in names_in(text, kind))


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("double area = shape.scale(factor).size();", ("double", "area factor shape", "scale size")),
        ("java.util.List names = load();", ("List java.util.List", "names", "load")),
        ("public void run() {\n  Reader input = open(path);\n  if (done) {", ("Reader", "done input path", "open")),
        ("}\n  link.close();\n}\nand then it is stuck\nint n = rows.getInt(1)", ("int", "link n rows", "close getInt")),
        ("List<String> all = new ArrayList<>();\n...\nall.add(one);", ("ArrayList List String", "all one", "add")),
        ("def load(path: Path):\n    return json.loads(text)", ("Path", "json path text", "loads")),
        ("struct node *last = malloc(SIZE);\nlast->next = head;", ("node", "SIZE head last next", "malloc")),
        ("std::vector<int> ids = Store::read(file);", ("Store int vector", "file ids", "read")),
        ("const view = new Panel(root);\nview.show(() => done)", ("Panel", "done root view", "show")),
    ],
)
def test_snippets_give_their_names_even_if_incomplete(code, names):
    assert found(code, "code") == names


@pytest.mark.parametrize("text", ["sudo apt install vim", "this is just some text (really), you see"])
def test_what_is_tagged_as_code_but_matches_no_construct_is_text(text):
    assert found(text, "code") == ("", "", "")


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        ("The call reader.readLine() of BufferedReader throws.", ("BufferedReader", "reader", "readLine")),
        ("Make `count` an `int`, or a `Long`.", ("Long int", "count", "")),
        ("Just write cache = new Cache(size); and go on.", ("Cache", "cache size", "")),
        ("A List<String> ignores max_size.", ("List String", "max_size", "")),
        ("It throws java.io.IOException.", ("IOException java.io.IOException", "", "")),
        ("The long Story (really) has file(s) by @some_one at https://example.org/aB_c.", ("", "", "")),
    ],
)
def test_code_is_found_inside_prose(sentence, names):
    assert found(sentence, "text") == names


@pytest.mark.parametrize(
    ("trace", "types", "invocations"),
    [
        ("at org.app.Store.save(Store.java:12)\nat java.base/java.io.File.<init>(Native Method)", "File Store", "save"),
        ('  File "/my_app/a_b.py", line 3, in load\nKeyError: 1', "KeyError", "load"),
        ("#0  0x00007f in dom::Node::remove (this_one=0x0) at a.cpp:3\n#1  main () at m.c:3", "Node", "main remove"),
        ("==7==    by 0x4005: Pool::take(int) (pool.cc:9)", "Pool", "take"),
        ("3   libapp.dylib   0x00007fff Pool::take() + 12", "Pool", "take"),
        ("    at async Module.load (node:internal/my_loader:12:3)", "Module", "load"),
        ("render@https://example.org/my_app.js:10:5", "", "render"),
    ],
)
def test_a_frame_is_an_invocation_and_its_path_is_nothing(trace, types, invocations):
    assert found(trace, "log") == (types, "", invocations)


def test_xml_carries_types_but_no_variables_or_invocations():
    xml = '<bean class="org.app.Pool" maxSize="3" init="start()"/>'
    assert found(xml, "xml") == ("Pool org.app.Pool", "", "")


@given(
    st.lists(st.sampled_from([*"(){}[]<>;=.`#@ \n\0é😀", "::", "new ", "at ", "aB", "Cd", "int ", "import "])).map(
        "".join
    ),
    st.sampled_from(["text", "code", "xml", "log"]),
)
def test_every_name_is_in_the_text(text, kind):
    assert all(name and name in text for names in names_in(text, kind) for name in names)
