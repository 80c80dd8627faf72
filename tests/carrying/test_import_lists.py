import ast

from hypothesis import given
from hypothesis import strategies as st

from accord.analysis.source import Source
from accord.carrying.draft import Draft
from accord.carrying.import_lists import ImportedName, add_import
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
