import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accord.analysis.source import Source
from accord.carrying.draft import Draft
from accord.carrying.import_lists import ImportedName, add_import
from accord.mending.imports import sorted_again
from accord.syntax import grammar_for

FORMS = ["from {0} import {1}", "from {0} import ({1})  # why", "from {0} import (\n    {2},\n)"]


def imported(content):
    statements = [each for each in ast.parse(content).body if isinstance(each, ast.ImportFrom)]
    return sorted((each.module, alias.name) for each in statements for alias in each.names)


@st.composite
def files(draw):
    names = draw(st.permutations([f"name_{letter}" for letter in "abcdef"]))
    cuts = sorted(draw(st.sets(st.integers(1, 5), max_size=3)))
    lines = [draw(st.sampled_from(["", '"""Doc."""\n', "# Licence.\n"]))]
    for start, end in zip([0, *cuts], [*cuts, 6], strict=True):
        module, form, some = draw(st.sampled_from("xyz")), draw(st.sampled_from(FORMS)), names[start:end]
        lines.append(form.format(module, ", ".join(some), ",\n    ".join(some)))
    return "\n".join([*lines, "\nmarker()\n"]).replace("\n", draw(st.sampled_from(["\n", "\r\n"]))).encode()


@given(files(), st.sampled_from("abcdef"))
def test_a_name_that_is_taken_out_and_put_back_leaves_the_same_imports(content, letter):
    draft = Draft(grammar_for("a.py"), Source(content))
    name = ImportedName(draft.parse(), content.index(f"name_{letter}".encode()))
    statement = name.alone()
    name.remove_from(draft)
    assert sorted(imported(draft.content) + imported(statement)) == imported(content)
    add_import(draft, statement)
    assert imported(draft.content) == imported(content)
    assert draft.where(content.index(b"marker")) == draft.content.index(b"marker")


@pytest.mark.parametrize(
    ("above", "is_moved"), [("", True), ("// @ts-expect-error\n", False), ("import './0-polyfill';\n", False)]
)
def test_an_import_is_not_sorted_away_from_its_comment_or_past_one_with_effects(above, is_moved):
    before, after = (f"{above}import b from './b';\nimport c from './{name}';\n".encode() for name in "ca")
    assert (sorted_again(before, after, "a.ts") != after) is is_moved


@pytest.mark.parametrize(
    ("path", "above", "new", "below"),
    [
        ("a.rs", "", "use a::b;", "#[cfg(test)]\n#[allow(unused)]\nuse a::c;\n"),
        ("a.rs", "", "use a::b;", "#[cfg(test)]\nuse a::{c, d};\n"),
        ("a.ts", "// Licence.\n", "import a from './a';", "// @ts-ignore\nimport b from './b';\n"),
        ("a.py", "from a import x\n", "from b import y", "y()\nfrom b import z\n"),
    ],
)
def test_a_new_import_takes_no_annotation_of_another_and_precedes_its_use(path, above, new, below):
    draft = Draft(grammar_for(path), Source((above + below).encode()))
    add_import(draft, new.encode())
    assert draft.content.decode() == f"{above}{new}\n{below}"


@pytest.mark.parametrize(
    ("path", "content", "is_plain"),
    [
        ("a.py", b"from m import (\n    name,\n    # About b.\n    b,\n)\n", False),
        ("a.py", b"from m import (\n    name,\n    b,  # About b.\n)\n", False),
        ("a.py", b"from m import (\n    name,\n    b,\n    # About c.\n    c,\n)  # Why.\n", True),
        ("a.rs", b"#[cfg(test)]\nuse m::{name, b};\n", False),
    ],
)
def test_a_name_is_not_parted_from_a_comment_or_an_attribute(path, content, is_plain):
    assert ImportedName(grammar_for(path).parse(content).root_node, content.index(b"name")).is_plain is is_plain
