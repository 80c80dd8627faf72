"""One side refactors, the other adds uses, and the language's own toolchain judges what lands."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from support import branches

TOTAL = "def total(prices):\n    return sum(prices) + 1\n"
TAX = "def tax(amount):\n    return amount // 5\n"
SHOP = {"shop/__init__.py": "", "shop/cart.py": f"{TOTAL}\n\n{TAX}"}
RENAMED = {"shop/cart.py": SHOP["shop/cart.py"].replace("total", "grand_total")}
MOVED = {"shop/cart.py": TAX, "shop/sums.py": TOTAL}
CATCH_ALL = "\n\ndef __getattr__(name):\n    raise AttributeError(name)\n"
PYTHON = f"{sys.executable} -B main.py"

JS_TOTAL = "export function total(prices) {\n  return prices.length + 1;\n}\n"
JS_TAX = "export function tax(amount) {\n  return amount / 5;\n}\n"
JS = {"package.json": '{"type": "module"}\n', "cart.js": f"{JS_TOTAL}\n{JS_TAX}"}
JS_USE = {"main.js": "import { tax, total } from './cart.js';\n\ntax(total([1]));\n"}

GO_TOTAL = "func Total(prices []int) int {\n\treturn len(prices) + 1\n}\n"
GO_TAX = "package cart\n\nfunc Tax(amount int) int {\n\treturn amount / 5\n}\n"
GO = {"go.mod": "module example.com/shop\n\ngo 1.19\n", "cart/cart.go": f"{GO_TAX}\n{GO_TOTAL}"}
GO_USE = {"main.go": 'package main\n\nimport (\n\t"example.com/shop/cart"\n)\n\nfunc main() {\n\tcart.Total(nil)\n}\n'}
GO_PRINTS = 'package main\n\nimport (\n\t"fmt"\n\t"os"\n)\n'
GO_PRINTS += "\nfunc a() {\n\tfmt.Println()\n}\n\n// Exit.\n\nfunc main() {\n\tos.Exit(0)\n}\n"

RUST_TOTAL = "pub fn total(prices: &[u32]) -> usize {\n    prices.len() + 1\n}\n"
RUST_TAX = "pub fn tax(amount: usize) -> usize {\n    amount / 5\n}\n"
RUST = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": "pub mod cart;\npub mod sums;\npub mod till;\n",
    "src/cart.rs": f"{RUST_TOTAL}\n{RUST_TAX}",
    "src/sums.rs": "",
    "src/till.rs": "",
}
RUST_USE = {"src/till.rs": "use crate::cart::{tax, total};\n\npub fn due() -> usize {\n    tax(total(&[]))\n}\n"}
RUSTUP_HOME = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
RUSTC = "rustc --edition 2021 --crate-type lib --emit metadata src/lib.rs --out-dir $(mktemp -d)"

CART = """package shop;

public class Cart {
    public int total(int[] prices) {
        return prices.length + 1;
    }
}
"""
JAVA = {"shop/Cart.java": CART}
JAVA_USE = {
    "app/Till.java": "package app;\n\nimport shop.Cart;\n\nclass Till {\n    int due = new Cart().total(null);\n}\n"
}
JAVAC = "javac -d $(mktemp -d) */*.java"

PRINTS = "import json\nimport os\nimport sys\n\n\ndef a():\n    return os.sep\n\n\ndef b():\n    return json, sys\n"
NAMES = "from os import getcwd, sep\n\n\ndef a():\n    return getcwd()\n\n\ndef b():\n    return sep\n"


def uses(text):
    return {"main.py": text}


CARRIED = {
    "python rename": (PYTHON, SHOP, RENAMED, uses("from shop.cart import total\n\ntotal([1])\n"), "grand_total([1])"),
    "python rename, aliased": (
        PYTHON,
        SHOP,
        RENAMED,
        uses("from shop.cart import total as t\n\nt([])\n"),
        "grand_total as t",
    ),
    "python rename, CRLF": (
        PYTHON,
        SHOP,
        RENAMED,
        uses("from shop import cart\r\n\r\ncart.total([])\r\n"),
        "cart.grand_total",
    ),
    "python rename, in a module that answers to any name": (
        PYTHON,
        SHOP | {"shop/cart.py": SHOP["shop/cart.py"].replace("total", "price_total") + CATCH_ALL},
        {"shop/cart.py": RENAMED["shop/cart.py"] + CATCH_ALL},
        uses("from shop.cart import price_total\n\nprice_total([1])\n"),
        "grand_total([1])",
    ),
    "python move": (
        PYTHON,
        SHOP,
        MOVED,
        uses("from shop.cart import tax, total\n\ntax(total([]))\n"),
        "from shop.cart import tax\nfrom shop.sums import total\n\ntax(",
    ),
    "python move, through the module": (
        PYTHON,
        SHOP,
        MOVED,
        uses("import os\n\nfrom shop import cart\n\ncart.total([])\n"),
        "from shop.sums import total",
    ),
    "python move and rename": (
        PYTHON,
        SHOP,
        MOVED | {"shop/sums.py": TOTAL.replace("total", "add_up")},
        uses("from shop.cart import total\n\ntotal([])\n"),
        "from shop.sums import add_up\n\nadd_up([])",
    ),
    "python moved file": (
        PYTHON,
        SHOP,
        {"shop/cart.py": None, "shop/basket.py": SHOP["shop/cart.py"]},
        uses("from shop.cart import total\n\ntotal([])\n"),
        "from shop.basket import total",
    ),
    "python rename keeps the names sorted": (
        PYTHON,
        SHOP,
        RENAMED,
        uses("from shop.cart import tax, total\n\ntax(total([]))\n"),
        "import grand_total, tax\n",
    ),
    "python moved file keeps the imports sorted": (
        PYTHON,
        SHOP | {"shop/bill.py": "due = 1\n"},
        {"shop/cart.py": None, "shop/basket.py": SHOP["shop/cart.py"]},
        uses("from shop.bill import due\nfrom shop.cart import total\n\ntotal([due])\n"),
        "from shop.basket import total\nfrom shop.bill import due\n",
    ),
    "python move, with the import below the use": (
        PYTHON,
        SHOP,
        MOVED,
        uses("import os\n\n\ndef f():\n    return c.total([]), os\n\n\nimport shop.cart as c\nimport sys\n\nf()\n"),
        "return total([]), os\n\n\nimport sys\n",
    ),
    "python move takes the old import's comment away": (
        PYTHON,
        SHOP,
        MOVED,
        uses("import os\n\nfrom shop import cart  # why\n\ncart.total([])\n"),
        "import os\n\nfrom shop.sums import total\n\ntotal([])",
    ),
    "python move out of a file with a byte order mark": (
        PYTHON,
        uses(f"\ufeff{TOTAL}\n\n{TAX}"),
        {"main.py": f"\ufeff{TAX}", "sums.py": TOTAL},
        uses(f"\ufeff{TOTAL}\n\n{TAX}\n\ntotal([])\n"),
        "\ufefffrom sums import total\n\n\ndef tax",
    ),
    "python move, out of a script": (
        PYTHON,
        uses(f"#!/usr/bin/env python3\n{TOTAL}\n\n{TAX}"),
        {"main.py": f"#!/usr/bin/env python3\n{TAX}", "sums.py": TOTAL},
        uses(f"#!/usr/bin/env python3\n{TOTAL}\n\n{TAX}\n\ntotal([])\n"),
        "#!/usr/bin/env python3\n\nfrom sums import total\n",
    ),
    "python class and method": (
        PYTHON,
        {
            "cart.py": "class Cart:\n    def total(self, extra):\n        return extra + 1\n",
            "a.py": "from cart import Cart\n",
        },
        {
            "cart.py": "class Bag:\n    def total(self, extra):\n        return extra + 1\n",
            "a.py": "from cart import Bag\n",
        },
        uses("from cart import Cart\n\nCart().total(1)\n"),
        "Bag().total(1)",
    ),
    "python dropped import": (
        PYTHON,
        uses(PRINTS),
        uses(PRINTS.replace("import os\n", "").replace("os.sep", "1")),
        uses(PRINTS + "\n\nos.getcwd()\n"),
        "import json\nimport os\nimport sys\n",
    ),
    "python dropped name": (
        PYTHON,
        uses(NAMES),
        uses(NAMES.replace("getcwd, ", "").replace("getcwd()", "1")),
        uses(NAMES + "\n\ngetcwd()\n"),
        "from os import getcwd, sep\n",
    ),
    "javascript rename": (
        "node main.js",
        JS,
        {"cart.js": JS["cart.js"].replace("total", "sum")},
        JS_USE,
        "tax(sum([1]))",
    ),
    "javascript rename, of what is exported again": (
        "node main.js",
        JS,
        {"cart.js": JS["cart.js"].replace("total", "sum")},
        {"main.js": "import { total } from './cart.js';\n\nexport { total };\n"},
        "export { sum as total };",
    ),
    "javascript move": (
        "node main.js",
        JS,
        {"cart.js": JS_TAX, "lib/sums.js": JS_TOTAL},
        JS_USE,
        "import { total } from './lib/sums.js';",
    ),
    "javascript move, with no semicolons": (
        "node main.js",
        JS,
        {"cart.js": JS_TAX, "sums.js": JS_TOTAL},
        {"main.js": "import * as cart from './cart.js'\n\ncart.tax(cart.total([1]))\n"},
        "import { total } from './sums.js'\n",
    ),
    "go rename": (
        "go vet ./...",
        GO,
        {"cart/cart.go": GO["cart/cart.go"].replace("Total", "Sum")},
        GO_USE,
        "cart.Sum(nil)",
    ),
    "go move": (
        "go vet ./...",
        GO,
        {"cart/cart.go": GO_TAX, "sums/sums.go": f"package sums\n\n{GO_TOTAL}"},
        GO_USE,
        "sums.Total(nil)",
    ),
    "go dropped import": (
        "go vet ./...",
        GO | {"main.go": GO_PRINTS},
        {"main.go": GO_PRINTS.replace('\t"fmt"\n', "").replace("\tfmt.Println()\n", "")},
        {"main.go": GO_PRINTS + "\nfunc b() {\n\tfmt.Print()\n}\n"},
        '(\n\t"fmt"\n\t"os"\n)',
    ),
    "rust rename": (
        RUSTC,
        RUST,
        {"src/cart.rs": RUST["src/cart.rs"].replace("total", "sum")},
        RUST_USE,
        "tax(sum(&[]))",
    ),
    "rust move": (
        RUSTC,
        RUST,
        {"src/cart.rs": RUST_TAX, "src/sums.rs": RUST_TOTAL},
        RUST_USE,
        "use crate::cart::tax;\nuse crate::sums::total;",
    ),
    "java method": (JAVAC, JAVA, {"shop/Cart.java": CART.replace("total", "sum")}, JAVA_USE, ".sum(null)"),
    "java class": (
        JAVAC,
        JAVA,
        {"shop/Cart.java": None, "shop/Bag.java": CART.replace("Cart", "Bag")},
        JAVA_USE,
        "import shop.Bag;",
    ),
    "java package": (
        JAVAC,
        JAVA,
        {"shop/Cart.java": None, "mall/Cart.java": CART.replace("shop", "mall")},
        JAVA_USE,
        "import mall.Cart;",
    ),
}

CALLS = uses("from shop.cart import total\n\ntotal([1])\n")
LEFT = {
    "removed": ({"shop/cart.py": TAX}, CALLS),
    "replaced by a lookalike": ({"shop/cart.py": RENAMED["shop/cart.py"].replace("+", "-")}, CALLS),
    "two successors": ({"shop/cart.py": RENAMED["shop/cart.py"] + TOTAL.replace("total", "net")}, CALLS),
    "split": ({"shop/cart.py": RENAMED["shop/cart.py"] + "\n\ndef sub_total():\n    pass\n"}, CALLS),
    "two copies": (MOVED | {"dist/sums.py": TOTAL}, CALLS),
    "moved and reshaped": (MOVED | {"shop/sums.py": TOTAL.replace("(prices):", "(prices, rate):")}, CALLS),
    "a comment would be lost": (MOVED, uses("from shop.cart import (\n    tax,  # Why.\n    total,\n)\n\ntotal([])\n")),
    "moved, and assigned to": (MOVED, uses("from shop import cart\n\nold = cart.total\ncart.total = len\n")),
    "renamed, and assigned to": (RENAMED, uses("from shop import cart\n\nold = cart.total\ncart.total = len\n")),
    "the new name is taken": (RENAMED, uses("from shop.cart import total\n\n\ndef f(grand_total):\n    total([1])\n")),
    "the new name is a builtin in use": (
        {"shop/cart.py": SHOP["shop/cart.py"].replace("total", "max")},
        uses(CALLS["main.py"] + "max(1, 2)\n"),
    ),
}


def diverge(repo, check, base, refactoring, new_uses):
    repo.commit(base)
    repo.set_check(f"if test -e used; then {check}; fi")
    repo.branch("refactor", refactoring)
    repo.branch("use", new_uses | {"used": ""})


@pytest.mark.parametrize(("check", "base", "refactoring", "new_uses", "expected"), CARRIED.values(), ids=CARRIED)
def test_new_uses_follow_a_refactoring(repo, monkeypatch, check, base, refactoring, new_uses, expected):
    if not shutil.which(check.split()[0]):
        pytest.skip("needs the language's toolchain")
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    diverge(repo, check, base, refactoring, new_uses)
    assert repo.accord("land", "refactor", "use").data["rejected"] == []
    (path,) = new_uses
    assert expected in repo.read(path)


@pytest.mark.parametrize(("refactoring", "new_uses"), LEFT.values(), ids=LEFT)
def test_any_doubt_leaves_the_collision_to_its_owner(repo, refactoring, new_uses):
    diverge(repo, "true", SHOP, refactoring, new_uses)
    (rejected,) = repo.accord("land", "refactor", "use").data["rejected"]
    assert (rejected["branch"], rejected["code"]) == ("use", "BLOCKING_CONFLICT")


@pytest.mark.parametrize(
    ("rebinding", "use", "lands"),
    [("", "print(cart.RATE)", True), ("", "cart.RATE += 1", False), ("global RATE", "print(cart.RATE)", False)],
)
def test_a_variable_that_changes_is_not_imported_as_a_copy(repo, rebinding, use, lands):
    rate = f"RATE = int('5')\n\n\ndef reset():\n    {rebinding}\n    RATE = 0\n"
    moved = {"cart.py": TAX, "sums.py": rate}
    diverge(repo, "true", {"cart.py": TAX + rate}, moved, uses(f"import cart\n\n{use}\n"))
    assert (repo.accord("land", "refactor", "use").status == 0) is lands


@pytest.mark.parametrize("order", [("refactor", "use"), ("use", "refactor")])
def test_the_repair_is_a_commit_of_its_own_and_the_owner_is_told(repo, order):
    diverge(repo, PYTHON, SHOP, RENAMED, CALLS)
    assert branches(repo.accord("land", *order).data["landed"]) == list(order)
    assert repo.git("show", "--format=", "--name-only") == "main.py"
    assert "Accord-Mended: main.py: `total` is now `grand_total`" in repo.git("log", "-1")
    assert repo.git("show", "HEAD~:main.py") == CALLS["main.py"].strip()
    assert "`total` is now `grand_total`" in repo.inbox(order[1])[-1]["message"]


@pytest.mark.parametrize(("heirs", "lands"), [(("Clash", "Clash"), True), (("Clash", "Twin"), False)])
def test_the_renaming_sides_own_uses_tell_a_rename_from_a_split(repo, heirs, lands):
    def errors(first, second):
        classes = "".join(f"class {name}(Exception):\n    pass\n" for name in dict.fromkeys((first, second)))
        return {"errors.py": f"{classes}\n\nA = {first}('a')\nB = {second}('b')\n"}

    diverge(repo, PYTHON, errors("Taken", "Taken"), errors(*heirs), uses("from errors import Taken\n"))
    assert (repo.accord("land", "refactor", "use").status == 0) is lands


def test_a_repair_that_fails_its_check_goes_back_as_the_broken_reference(repo):
    diverge(repo, "false", SHOP, RENAMED, CALLS)
    (rejected,) = repo.accord("land", "refactor", "use").data["rejected"]
    assert [each["kind"] for each in rejected["findings"]] == ["broken_reference"]
    assert "main.py" not in repo.git("ls-files")
