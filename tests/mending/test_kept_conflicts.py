"""Each kind of edit that does not commute, or might not."""

import pytest
from mending.conflicts import versions

from accord.mending.files import mend_file

PYTHON = {
    "one value changed two ways": "a = «1¦2¦3»\n",
    "one string changed two ways": "a = '«x y¦X y¦x Y»'\n",
    "one comment changed two ways": "a = 1  # «x¦y¦z»\n",
    "one sentence changed two ways": '"""Do «it¦this¦that»."""\n',
    "two new docstrings": 'def f():\n«    """A."""\n¦    """B."""\n»    g()\n',
    "two terms of one comparison": "if n «> 0¦>= 0¦> -1»:\n    f()\n",
    "a removal and an edit": "«def f():\n    return 1\n¦¦def f():\n    return 2\n»x = 1\n",
    "a removal and a new comment": "«f()\n¦¦# Careful.\nf()\n»x = 1\n",
    "a removal and a new remark": "«f()\n¦¦f()  # Careful.\n»x = 1\n",
    "a removal and a replacement": "x = [«1, ¦¦2, »3]\n",
    "a removal and a move": "«a()\n¦¦»b()\nc()\n«¦¦a()\n»",
    "an addition beside a move": "«a()\n¦¦a()\nlog()\n»b()\nc()\n«¦a()\n¦»",
    "an addition amid a removal": "x = 1\n«a()\nb()\n¦¦a()\nc()\nb()\n»",
    "two functions of one name": "«def f():\n    return 1\n¦def f():\n    return 2\n»",
    "two functions of one name, apart": "«def f(): ...\n¦»x = 1\n«¦def f(a): ...\n»",
    "two keys of one name": "x = {«'a': 1, ¦\"a\": 2, »'b': 0}\n",
    "two defaults for one parameter": "def f(a«, b=1¦, b=2»): ...\n",
    "two values for one keyword": "f(«b=1, ¦»a=0«¦, b=2»)\n",
    "one name imported from two modules": "«from a import x\n¦from b import x\n»f()\n",
    "a default before a new required parameter": "def f(a«¦=1¦»«¦¦, b»): ...\n",
    "two positional arguments": "wait(a«, 5¦, b»)\n",
    "a call that would feed another parameter": "def f(a«, b=1¦, c=2»): ...\n«f(0, 4)\n¦f(0, 5)\n»",
    "a constructor call that would": "class A:\n    def __init__(self«, b=1¦, c=2»): ...\n«A(4)\n¦A(5)\n»",
    "two assignments to one name": "def f(x):\n«    x = a(x)\n¦    x = b(x)\n»    return x\n",
    "an assignment and a use": "def f(self):\n«    self.x = 1\n¦    log(self.x.y)\n»    g()\n",
    "a count that each side raises": "«mail()\nsent += 1\n¦text()\nsent += 1\n»report()\n",
    "a sum that each side adds to": "«mail()\ns.n = s.n + 1\n¦text()\ns.n = s.n + 1\n»report()\n",
    "a chain of assignments and a use": "«y = x = h()\n¦log(x)\n»g()\n",
    "an assignment inside a call and a use": "«f(x := h())\n¦log(x)\n»g()\n",
    "an item that each side takes": "«row = next(rows)\nmail(row)\n¦row = next(rows)\ntext(row)\n»report()\n",
    "a `del` and a use": "«del x\n¦log(x)\n»g()\n",
    "an unpacking in brackets and a use": "«(x, y) = h()\n¦log(x)\n»g()\n",
    "a handler and a wider one": "try: f()\n«except OSError: g()\n¦except TimeoutError: h()\n»finally: i()\n",
    "two returns": "def f():\n    g()\n«    return 1\n¦    return 2\n»",
    "two else branches": "if a:\n    f()\n«else:\n    g()\n¦else:\n    h()\n»",
    "two takes on one guard": "«if not x:\n    raise A('no x')\n¦if not x:\n    raise B('no x')\n»f(x)\n",
    "one call at two places": "«flush()\n¦»a()\n«¦flush()\n»",
    "one number for two constants": "class E(Enum):\n    A = 1\n    B = 2\n«    C = 3\n¦    D = 3\n»",
    "a new use of a removed import": "«import os\n¦¦import os\n»a = 1\n«¦¦b = os.sep\n»",
    "a new use of a renamed parameter": "def f(«a¦b¦a»):\n    g(«a¦b¦a»)\n«¦¦    h(a)\n»",
    "new code in a style that was swept away": "x = [«'a', 'b'¦\"a\", \"b\"¦'a', 'b', 'c'»]\n",
    "an addition to a file that was rewritten": "".join(f"f(«{n}¦-{n}¦{n}»)\n" for n in range(20)) + "«¦g()\n»",
    "indentation that would give code a new parent": (
        "def f():\n«    if a:\n        b()\n¦  if a:\n    b()\n¦    if a:\n        b()\n    c()\n»"
    ),
    "an edit to code that now occurs twice": "«f(a)¦if x:\n    f(a)\nelse:\n    f(a)¦f(a, b)»\n",
    "lines at one place in a string": 'x = """\na\n«b\n¦c\n»"""\n',
    "a side that does not parse": "a = 1\n«b = (\n¦c = 3\n»",
}
OTHERS = {
    ("a.js", "two tests of one title"): "«it('a', () => f());\n¦it('a', () => g());\n»",
    ("a.js", "two cases of one value"): "switch (x) {\n«  case 1: return a;\n¦  case 1: return b;\n»}\n",
    ("a.js", "two comments on one function"): "«/** A. */\n¦/** B. */\n»function f() {}\n",
    ("a.js", "an increment and a use"): "«n++;\n¦log(n);\n»g();\n",
    ("a.js", "a chain of assignments and a use"): "«const y = (this.x = h());\n¦log(this.x);\n»g();\n",
    ("a.js", "a number that each side takes"): "«id = n++;\nmail(id);\n¦id = n++;\ntext(id);\n»g();\n",
    ("a.go", "an increment and a use"): "package p\nfunc f() {\n«\tn++\n¦\tlog(n)\n»\tg()\n}\n",
    ("a.go", "a message that each side receives"): (
        "package p\nfunc f() {\n«\tm := <-in\n\tmail(m)\n¦\tm := <-in\n\ttext(m)\n»\tg()\n}\n"
    ),
    ("X.java", "a decrement and a use"): "class X {\n  void f() {\n«    a(--n);\n¦    log(n);\n»    g();\n  }\n}\n",
    ("a.ts", "two members of one name"): "interface A {\n«  b: 1;\n¦  b: 2;\n»}\n",
    ("a.go", "two methods of one type"): "package p\n«func (a *A) M() {}\n¦func (b A) M() { f() }\n»",
    ("a.go", "two fields of one name"): "package p\ntype A struct {\n«\tb int\n¦\tb bool\n»}\n",
    ("a.go", "arguments for different functions"): "package p\nfunc f() { «g(¦h(v, ¦h(w, »a) }\n",
    ("X.java", "two methods of one signature"): "class X {\n«    void f(int a) {}\n¦    void f(int b) {}\n»}\n",
    ("X.java", "one class from two packages"): "«import a.List;\n¦import b.List;\n»class X {}\n",
    ("a.rs", "two variants of one name"): "enum A { X«, Y(u8)¦, Y» }\n",
    ("a.rs", "two final expressions"): "fn f() -> u8 {\n    g();\n«    1\n¦    2\n»}\n",
    ("a.rs", "two methods of one name"): "struct A;\n«impl A { fn f() {} }\n¦impl A { fn f(a: u8) {} }\n»",
    ("a.json", "two values for one key"): '{"a": 1«, "b": 2¦, "b": 3»}\n',
    ("a.toml", "a table and a dotted key"): "«t.a = 1\n¦»x = 1\n«¦[t]\nb = 2\n»",
    ("a.toml", "a key for a table that was replaced"): "«[t]\na = 1\n¦[u]\nb = 2\n¦[t]\na = 1\nc = 3\n»",
    ("a.yml", "two values for one key"): "«b: 1\n¦»a: 1\n«¦b: 2\n»",
    ("CHANGELOG.md", "an entry for a section just released"): "## «Next¦1.1¦Next»\n\n- Old.\n«¦¦- New.\n»",
    ("package-lock.json", "a lock file"): '{"a": 1«, "b": 2¦, "c": 3»}\n',
    ("notes.txt", "an unknown language"): "a\n«b\n¦c\n»",
}
CONFLICTS = {("a.py", name): marked for name, marked in PYTHON.items()} | OTHERS


@pytest.mark.parametrize(("path", "name"), CONFLICTS)
def test_is_left_whichever_side_landed_first(path, name):
    base, ours, theirs, _ = versions(CONFLICTS[path, name])
    assert mend_file(base, ours, theirs, path) is None
    assert mend_file(base, theirs, ours, path) is None


@pytest.mark.parametrize(
    ("shared", "use", "is_mended"),
    [
        ("import os.path", "A = os.sep", False),
        ("class E(Exception): ...", "class F(E): ...", False),
        ("from a import b", "@b\ndef f(): ...", False),
        ("from a import b", "def f():\n    b()", True),
    ],
)
def test_what_both_add_is_not_left_below_code_that_needs_it_on_loading(shared, use, is_mended):
    base, ours, theirs, _ = versions(f"«¦{shared}\n{use}\n»x = 1\n«{shared}\n¦»")
    assert bool(mend_file(base, ours, theirs, "a.py")) is is_mended
    assert mend_file(base, theirs, ours, "a.py").content == theirs


@pytest.mark.parametrize(
    "additions",
    ["for (let i = 0; i < 2; i++) a(i);\n¦for (let i = 9; i; i--) b(c[i]);\n", "on(() => n++);\n¦log(n);\n"],
    ids=["two counters", "a callback"],
)
def test_an_increment_that_others_do_not_see_is_no_conflict(additions):
    base, ours, theirs, _ = versions(f"«{additions}»g();\n")
    assert mend_file(base, ours, theirs, "a.js").content.decode() == additions.replace("¦", "") + "g();\n"
