"""Each kind of edit that commutes, with the exact bytes of the result."""

import pytest
from mending.conflicts import versions

from accord.mending.files import mend_file

PYTHON = {
    "imports": "import os\n«import sys\n¦import json\n»\nx = 1\n",
    "sorted imports stay sorted": "import abc\n«¦import re\n¦import os\n¦import os\nimport re\n»import sys\n",
    "names stay in isort's order": "from m import A_B, Cat, «¦Zed, ¦Moo, ¦Moo, Zed, »bar\n",
    "each import keeps to its group": (
        "import os\n«\n¦\nimport attrs\n¦import sys\n\n¦import sys\n\nimport attrs\n»import rich\n"
    ),
    "the group above is no part of the order": (
        "import sys\n\n«¦import flask\n¦import click\n¦import click\nimport flask\n»import rich\n"
    ),
    "a definition keeps its blank lines": (
        "a = 1\n«¦b = 2\n¦\n\ndef f(): ...\n\n\n¦b = 2\n\n\ndef f(): ...\n\n\n»c = 3\n"
    ),
    "parameters that outgrow their line": (
        "def prompt(«text¦text, hide_the_input_while_it_is_typed=False¦text, times_to_ask_again_after_a_mistake=0¦\n"
        "    text,\n    hide_the_input_while_it_is_typed=False,\n    times_to_ask_again_after_a_mistake=0,\n"
        "») -> str:\n    return text\n"
    ),
    "imported names": "from m import b«, a¦, c»\n",
    "imported names, once bracketed": "from m import «b¦(\n    b,\n    a,\n)¦b, c¦(\n    b,\n    a,\n    c,\n)»\n",
    "one import at two places": "«¦import re\n¦¦import re\n»import os\n«¦¦import re\nimport io\n¦import io\n»",
    "two new imports of one module": "«¦from m import a, b\n¦from m import a, c\n¦from m import a, b, c\n»x = 1\n",
    "an import goes before a definition": (
        "import os\n«¦\n\ndef f(): ...\n¦import re\n¦import re\n\n\ndef f(): ...\n»"
    ),
    "functions that begin and end alike": """
        def a():
            return 1
        «

        @cache
        def b():
            log()
            return 1
        ¦

        @cache
        def c():
            log()
            return 1
        »""",
    "a method and a function": """
        class A:
            x = 1
        «¦

        def f(): ...
        ¦
            def m(self): ...
        ¦
            def m(self): ...


        def f(): ...
        »""",
    "parameters": "def f(a«, b=1¦, c=2»): ...\n",
    "parameters on their own lines": "def f(\n    a,\n«    b=1,  # bee\n¦    c=2,  # sea\n»): ...\n",
    "first parameters": "def f(«¦a¦b¦a, b»): ...\n",
    "a required parameter goes before a default": "def f(a«¦, b=1¦, c¦, c, b=1»): ...\n",
    "a parameter goes before the stars": "def f(a«¦, **more¦, c=1¦, c=1, **more»): ...\n",
    "keyword-only parameters": "def f(a«¦, *, b¦, *, c¦, *, b, c»): ...\n",
    "a parameter does not become positional-only": "def f(a«¦, b¦, /¦, /, b»): ...\n",
    "keyword arguments": "f(a«, b=1¦, c=2»)\n",
    "arguments follow a new layout": "f(«a¦a, b=1¦\n    a,\n    c=2,\n¦\n    a,\n    b=1,\n    c=2,\n»)\n",
    "arguments that go with new parameters": "def f(a«, b¦, c»): ...\n\n\nf(1«, 2¦, 3»)\n",
    "list elements": "x = [«0, ¦1, »2«, 3¦, 4»]\n",
    "tuple elements": "x = (1«,¦, 2¦, 3¦, 2, 3»)\n",
    "a comma goes before a comment": (
        "x = [\n    1«  # a¦,  # a\n    2  # b¦,  # a\n    3¦,  # a\n    2,  # b\n    3»\n]\n"
    ),
    "dictionary keys": "x = {'a': 1«, 'b': 2¦, 'c': 3»}\n",
    "independent statements": "def f(self):\n    self.a = 1\n«    self.b = 2  # b\n¦    self.c = 3  # c\n»",
    "commented first statements": "def f():\n«    # One.\n    one()\n¦    # Two.\n    two()\n»    return 1  # last\n",
    "a statement goes before a return": "def f():\n    a()\n«¦    return 1\n¦    b()\n¦    b()\n    return 1\n»",
    "handlers": "try:\n    a()\nexcept A:\n    pass\n«except B:\n    b()\n¦except C:\n    c()\n»",
    "a handler goes before a catch-all": (
        "try:\n    a()\nexcept A: 0\n«¦except Exception: 1\n¦except C: 2\n¦except C: 2\nexcept Exception: 1\n»"
    ),
    "neighbouring statements": "a = «1¦2¦1¦2»\nb = «1¦1¦3¦3»\n",
    "an assignment beside one that moved": "«a = 1\n¦¦a = 1\nn = 0\n¦n = 0\n»b = 2\nc = 3\n«¦a = 1\n¦¦a = 1\n»",
    "a removal beside an edit": "«a()\n¦¦a()\n¦»b(«1¦1¦2¦2»)\n",
    "a type and a new parameter": "def f(a: «int¦float¦int¦float»«¦¦, b=1¦, b=1»): ...\n",
    "code and the comment after it": "a = «1¦2¦1¦2»  # «old¦old¦new¦new»\n",
    "a comment that one side realigned": "a = 1«  # old¦    # old¦  # new¦  # new»\n",
    "the same edit": "a = «1¦2¦2¦2»\n«¦¦b = 3\n¦b = 3\n»",
    "the same edit, and more": "f(«a¦b¦b¦b»«¦¦, c=1¦, c=1»)\n",
    "a new layout and an edit": "f(«a, 1¦\n    a,\n    1,\n¦a, 2¦\n    a,\n    2,\n»)\n",
    "a decorator and an edit": "«¦@cache\n¦¦@cache\n»def f(a«¦¦, b¦, b»): ...\n",
    "an edit follows wrapped code": "«f(a)¦if x:\n    f(a)¦f(a, b)¦if x:\n    f(a, b)»\n",
    "docstring paragraphs": 'def f():\n    """Do it.\n\n    Old.\n«\n    Ours.\n¦\n    Theirs.\n»    """\n',
    "paragraphs in a one-line docstring": '"""Do it.«¦\n\nOurs.\n¦\n\nTheirs.\n¦\n\nOurs.\n\nTheirs.\n»"""\n',
    "a docstring's list stays together": (
        '"""Do it.\n\n:param a: A.\n«¦:param b: B.\n\nNew b.\n¦:param c: C.\n'
        '¦:param b: B.\n:param c: C.\n\nNew b.\n»"""\n'
    ),
    "a new docstring goes first": '«¦import a\n¦"""Why."""\n¦"""Why."""\nimport a\n»x = 1\n',
    "separate lines of a string": 'x = """\n«a¦A¦a¦A»\n«b¦b¦B¦B»\n"""\n',
    "a file that both added": "«¦import os\n\na = 1\n¦import os\n\nb = 2\n¦import os\n\na = 1\n\nb = 2\n»",
}
TYPESCRIPT = {
    "a directive goes before imports": (
        '«¦import a from "a";\n¦"use client";\n¦"use client";\nimport a from "a";\n»f();\n'
    ),
    "imported names": "import { b«, a¦, c» } from './m';\n",
    "two new imports of one module": (
        "«¦import { a, b } from 'm'\n¦import { a, c } from 'm'\n¦import { a, b, c } from 'm'\n»f()\n"
    ),
    "imports for effect": "«import 'a';\n¦import 'b';\n»f();\n",
    "exports": "export const a = 1;\n«export const b = 2;\n¦export function c() {}\n»",
    "interface members": "interface A {\n  a: string;\n«  b?: number;\n¦  c(): void;\n»}\n",
    "members on one line": "type A = { a: string«; b: 1¦; c: 2» };\n",
    "decorated methods": "class A {\n«  @on()\n  a() {}\n¦  @on()\n  b() {}\n»  @on()\n  c() {}\n}\n",
    "union members": "type A = 'a' | 'b'« | 'c'¦ | 'd'»;\n",
    "stacked union members": "type A =\n  | 'a'\n  | 'b'«\n  | 'c'¦\n  | 'd'»;\n",
    "enum members": "enum A {\n  X,\n«  Y,\n¦  Z,\n»}\n",
    "an optional parameter goes last": "function f(a: A«¦, b?: B¦, c: C¦, c: C, b?: B») {}\n",
    "destructured options": "function f({ a«, b = 1¦, c», ...rest }: P) {}\n",
}
JAVASCRIPT = {
    "tests": (
        "describe('x', () => {\n«  it('a', () => {\n    ok();\n  });\n¦  it('b', () => {\n    ok();\n  });\n»});\n"
    ),
    "object keys": "module.exports = {\n  a«,\n  b: 1¦,\n  c() {}»\n};\n",
    "cases": "switch (x) {\n«  case 1:\n    return a;\n¦  case 2:\n    break;\n»  default:\n}\n",
    "a case stays above the one it falls into": (
        "switch (x) {\n«¦  case 1:\n¦  case 2:\n    break;\n¦  case 2:\n"
        "    break;\n  case 1:\n»  case 3:\n    f();\n}\n"
    ),
    "lines of a comment": "/**\n * @param a\n« * @param b\n¦ * @param c\n» */\nfunction f() {}\n",
    "attributes": "const x = <A a« b={1}¦ c='2'» />;\n",
}
GO = {
    "fields are lined up again": (
        "package a\n\ntype T struct {\n\t«ID int\n¦ID   int\n\tName string `n`\n¦ID      int\n\tIsReady bool // Why.\n¦"
        "ID      int\n\tName    string `n`\n\tIsReady bool   // Why.\n»}\n"
    ),
    "imports go by their paths": (
        'package a\n\nimport (\n\t"a.io/a"\n«¦\tb "a.io/c"\n¦\tz "a.io/b"\n¦\tz "a.io/b"\n\tb "a.io/c"\n»)\n'
    ),
    "imports": 'package p\n\nimport (\n\t"fmt"\n«¦\t"os"\n¦\t"io"\n¦\t"io"\n\t"os"\n»)\n',
    "an import that both made a group": (
        'package p\n\nimport «"a"¦(\n\t"a"\n\t"b"\n)¦(\n\t"a"\n\t"c"\n)¦(\n\t"a"\n\t"b"\n\t"c"\n)»\n'
    ),
    "methods of two types": "package p\n«\n// M is ours.\nfunc (a *A) M() {}\n¦\n// M is theirs.\nfunc (b B) M() {}\n»",
    "fields": "package p\n\ntype A struct {\n\ta int\n«\tb int // b\n¦\tc int // c\n»}\n",
    "parameters and arguments": "package p\n\nfunc f(a int«, b B¦, c C») { g(a«, b¦, c») }\n",
    "table rows": 'package p\n\nvar rows = []R{\n\t{"a", 1},\n«\t{"b", 1},\n¦\t{"c", 1},\n»}\n',
    "statements that each check an error": """
        package p

        func f() error {
        «\ta, err := g()
        \tif err != nil {
        \t\treturn err
        \t}
        ¦\tb, err := h()
        \tif err != nil {
        \t\treturn err
        \t}
        »\treturn nil
        }
        """,
    "cases": "package p\n\nfunc f() {\n\tswitch x {\n«\tcase 1:\n\t\ta()\n¦\tcase 2:\n\t\tb()\n»\t}\n}\n",
}
JAVA = {
    "imports": "package p;\n\nimport a.A;\n«import b.B;\n¦import c.C;\n»\nclass X {}\n",
    "overloads": "class X {\n«    /** Ours. */\n    void f(int a) {}\n¦    @Test\n    void f(long a) {}\n»}\n",
    "constants": "enum X {\n    A«,\n    B¦,\n    C»;\n\n    int n;\n}\n",
    "interfaces": "class X implements A«, B¦, C» {}\n",
    "annotations": "class X {\n«    @A\n¦    @B\n»    public void f() {}\n}\n",
}
RUST = {
    "imports stay in rustfmt's order": "use a::{b, «¦C, ¦d, ¦d, C, »E};\n",
    "imported names": "use m::{b«, a¦, c»};\n",
    "an import that both made a group": "use m::«a¦{a, b}¦{a, c}¦{a, b, c}»;\n",
    "tests keep their attributes": "«#[test]\nfn a() {}\n\n¦#[test]\nfn b() {}\n\n»#[test]\nfn c() {}\n",
    "documented fields": "struct A {\n    a: u8,\n«    /// B.\n    #[x]\n    b: u8,\n¦    /// C.\n    c: u8,\n»}\n",
    "parameters with several attributes": (
        "fn f(\n    a: A,\n«    #[x]\n    #[y]\n    b: B,\n¦    #[x]\n    c: C,\n») {}\n"
    ),
    "initialisers": "fn f() -> A {\n    A { a«, b: 1¦, c», ..d }\n}\n",
    "arms": "fn f() {\n    match x {\n«        A => 1,\n¦        B => 2,\n»        _ => 0,\n    }\n}\n",
    "an arm goes before a wildcard": "fn f() { match x { A => 1,«¦ _ => 0,¦ B => 2,¦ B => 2, _ => 0,» } }\n",
    "derives": "#[derive(Debug«, Clone¦, serde::Serialize»)]\nstruct A;\n",
    "a macro's elements": "fn f() {\n    vec![g(1)«, g(2)¦, g(3)»];\n}\n",
}
JSON = {
    "keys": '{\n  "a": 1«,\n  "b": 2¦,\n  "c": 3»\n}\n',
    "elements": "[«¦1¦2¦1, 2»]\n",
    "one new object": '{"a": 1«¦, "o": {"b": 2}¦, "o": {"c": 3}¦, "o": {"b": 2, "c": 3}»}\n',
}
TOML = {
    "keys": "[t]\na = 1\n«b = 2 # b\n¦c = 3 # c\n»\n[u]\n",
    "elements": 'deps = [\n  "a",\n«  "b",\n¦  "c",\n»]\n',
    "commented tables": "[t]\na = 1\n«\n# U.\n[u]\nb = 2\n¦\n# V.\n[v]\nb = 3\n»",
    "a key goes before a table": "a = 1\n«¦\n[t]\nb = 2\n¦c = 3\n¦c = 3\n\n[t]\nb = 2\n»",
    "one new table": "a = 1\n«¦[t]\nb = 2\n¦[t]\nc = 3\n¦[t]\nb = 2\nc = 3\n»",
    "entries of a table array": "[[t]]\nn = 1\n«\n[[t]]\nn = 2\n¦\n[[t]]\nn = 3\n»",
}
YAML = {
    "keys": "a:\n  b: 1\n«  c: 2 # c\n¦  d:\n    - 3\n»e: 4\n",
    "first keys": "# Top.\na:\n«  # B.\n  b: 1\n¦  c: 2\n»  d: 3\n",
    "keys at two depths": "a:\n  b: 1\n«¦c: 2\n¦  d: 3\n¦  d: 3\nc: 2\n»",
    "steps": "steps:\n  - run: a\n«  - name: b\n    run: |\n      b\n¦  - name: c\n    run: c\n»",
    "flow elements": "a: [1«, 2¦, 3»]\n",
    "one new mapping": "a: 1\n«¦o:\n  b: 2\n¦o:\n  c: 3\n¦o:\n  b: 2\n  c: 3\n»",
}
MARKDOWN = {
    "entries": "## Next\n\n«- Ours,\n  at length.\n¦- Theirs.\n»- Old.\n",
    "a repeated line that one side moved": (
        "«¦# B\n- Fix.\n¦¦# B\n- Fix.\n»# A\n«- Fix.\n¦¦- Fix.\n¦»- One.\n«¦¦- Two.\n¦- Two.\n»# Z\n- Fix.\n"
    ),
    "one new section": "# Log\n\n«¦## Next\n\n- A.\n\n¦## Next\n\n- B.\n\n¦## Next\n\n- A.\n\n- B.\n\n»## 1.0\n",
    "an entry goes before a new section": "## Next\n- Old.\n«¦### Fixed\n- A.\n¦- B.\n¦- B.\n### Fixed\n- A.\n»",
}
RESTRUCTURED = {"one new section": "«¦Next\n----\n- A.\n¦Next\n----\n- B.\n¦Next\n----\n- A.\n- B.\n»1.0\n---\n"}

KINDS = {
    "a.py": PYTHON,
    "a.ts": TYPESCRIPT,
    "a.jsx": JAVASCRIPT,
    "a.go": GO,
    "X.java": JAVA,
    "a.rs": RUST,
    "a.json": JSON,
    "a.toml": TOML,
    "a.yml": YAML,
    "CHANGELOG.md": MARKDOWN,
    "CHANGES.rst": RESTRUCTURED,
}
each_kind = pytest.mark.parametrize(
    ("path", "marked"),
    [
        pytest.param(path, marked, id=f"{path}: {name}")
        for path, kinds in KINDS.items()
        for name, marked in kinds.items()
    ],
)
ENCODINGS = {
    "as written": lambda text: text,
    "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
    "byte order mark": lambda text: text and b"\xef\xbb\xbf" + text,
    "no final newline": lambda text: text.rstrip(b"\n"),
}


@each_kind
def test_is_mended_to_the_byte(path, marked):
    for name, encode in ENCODINGS.items():
        *sides, expected = map(encode, versions(marked))
        mended = mend_file(*sides, path)
        assert (mended and mended.content) == expected, name


@each_kind
def test_is_mended_whichever_side_landed_first(path, marked):
    base, ours, theirs, expected = versions(marked)
    swapped = mend_file(base, theirs, ours, path)
    assert swapped
    assert sorted(swapped.content.translate(None, b" \n")) == sorted(expected.translate(None, b" \n"))


@pytest.mark.parametrize(
    ("path", "header", "added", "old"),
    [
        ("a.py", "#!/usr/bin/env python3\n", "import json\n", "import os\n"),
        ("a.py", "#!/usr/bin/env python3\n", "# Licence.\n\n", "import os\n"),
        ("a.py", "# -*- coding: latin-1 -*-\n", '"""Doc."""\n', "import os\n"),
        ("a.rs", "//! Doc.\n", "use a::b;\n", "use c::d;\n"),
        ("a.rs", '//! A.\n#![doc = include_str!("b")]\n//! C.\n', "use a::b;\n", "use c::d;\n"),
        ("a.js", "// Licence.\n// @ts-nocheck\n\n", "import a from 'a';\n", "import b from 'b';\n"),
    ],
)
def test_a_new_header_stays_at_the_top(path, header, added, old):
    base, ours, theirs, expected = versions(f"«{header}¦{added}»{old}")
    assert mend_file(base, ours, theirs, path).content == expected
    assert mend_file(base, theirs, ours, path).content == expected
