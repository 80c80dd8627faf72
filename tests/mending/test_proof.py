"""The proof is given results that no merger of ours would propose, and must refuse each."""

import ast
from pathlib import Path

import pytest
from mending.conflicts import versions

from accord.mending import proof
from accord.mending.outline import read_outline
from accord.mending.proof.survival import UnprovenError
from accord.mending.proof.verdict import prove

WRONG = {
    "an addition is lost": "a(b)\n«¦b(a)\n¦c()\n¦c()\n»",
    "a removal is undone": "«a()\n¦¦a()\n¦a()\n»b(«1¦1¦2¦2»)\n",
    "an edit is undone": "a = «1¦2¦1¦1»\nb = «2¦1¦2¦2»\n«¦¦c()\n¦c()\n»",
    "an edit is made in the wrong place": "a = «1¦2¦1¦1»\nb = «1¦1¦1¦2»\n«¦¦c()\n¦c()\n»",
    "an edit is made to the wrong copy": "f(«1¦2¦1¦1»)\ng()\nf(«1¦1¦1¦2»)\n«¦¦c()\n¦c()\n»",
    "an edit revives what was removed": "«def f(): a()\n¦¦def f(): b()\n¦def f(): b()\n»x = 1\n",
    "something is invented": "«¦a()\n¦b()\n¦a()\nb()\na(b)\n»x = 1\n",
    "an addition is doubled": "«¦a()\n¦b()\n¦a()\nb()\nb()\n»x = 1\n",
    "old code is reordered": "«a()\nb()\n¦a()\nb()\nc()\n¦a()\nb()\nd()\n¦b()\na()\nc()\nd()\n»",
    "an addition is moved": "«a()\n¦a()\nb()\n¦a()\nc()\n¦b()\na()\nc()\n»",
    "two additions are interleaved": "x = 1\n«¦f(1)\n¦f(2)\n¦f(1, 2)\n»",
    "two additions share their end": "«¦def a():\n  log()\n¦def b():\n  log()\n¦def a():\n  def b():\n    log()\n»",
    "a statement has a new parent": "if x:\n    a()\n«¦    b()\n¦c()\n¦    b()\n    c()\n»",
    "a comment is lost": "a()«  # x¦  # x¦  # x¦»\n«x()\n¦y()\n»",
    "white space in a string is lost": "a = '«x¦ x¦x¦x»'\n«¦¦b()\n¦b()\n»",
    "the result does not parse": "f(a«¦, b=1¦, c=1¦, b=1 c=1»)\n",
    "only Python's own parser objects": "f(a«, b=1¦, c»)\n",
}


def prove_marked(marked):
    *sides, merged = versions(marked)
    prove(*(read_outline(side, "a.py") for side in sides), merged, "a.py")


@pytest.mark.parametrize("fault", WRONG)
def test_a_wrong_result_is_refused(fault):
    with pytest.raises(UnprovenError):
        prove_marked(WRONG[fault])


def test_the_proof_judges_the_result_and_not_the_mergers_choices():
    prove_marked("x = [0«¦, 1¦, 2¦,\n  2,\n  1,\n»]\n")
    with pytest.raises(UnprovenError):
        prove_marked("x = [«0¦0, 1¦0, 2¦2, 0, 1»]\n")


def test_the_proof_imports_nothing_of_the_merger():
    modules = [ast.parse(file.read_bytes()) for file in Path(proof.__file__).parent.glob("*.py")]
    imported = {node.module for module in modules for node in ast.walk(module) if isinstance(node, ast.ImportFrom)}
    shared = {name.split(".")[2] for name in imported if name.startswith("accord.mending.")}
    assert shared == {"languages", "outline", "traits", "proof"}
