from analysis.scenes import Append, Case

BASE = {
    "src/shop/__init__.py": "from .billing import charge\nfrom .tax import *",
    "src/shop/old.py": "from . import billing\n\nadd_up = billing.total",
    "src/shop/tax.py": '__all__ = ["vat", "duty"]\n\n\ndef vat(): ...\n\n\ndef duty(): ...',
    "src/shop/billing.py": """
        import json
        from abc import ABC, abstractmethod
        from dataclasses import dataclass
        from enum import Enum

        RATE = 2


        def charge(amount, note=""):
            return amount


        def total(items):
            subtotal = sum(items)
            rounded = round(subtotal)
            doubled = rounded * 2
            halved = doubled / 2
            return halved


        class Account:
            def __init__(self, owner):
                self.owner = owner

            def __enter__(self):
                return self

            def __exit__(self, *_): ...

            def deposit(self, amount: int) -> int:
                return amount

            def close_out(self): ...


        class Savings(Account): ...


        def open_account() -> "Account | None":
            return Account("a")


        class Gateway(ABC):
            @abstractmethod
            def send(self, payload): ...


        @dataclass
        class Invoice:
            number: int
            paid: bool = False


        class State(Enum):
            OPEN = 1
            PAID = 2
    """,
    "conftest.py": """
        try:
            from pytest import fixture
        except ImportError:
            fixture = lambda function: function


        @fixture
        def ledger():
            from shop.billing import Account

            yield Account("a")
    """,
}
BILLING = "src/shop/billing.py"
RENAMED = {BILLING: ("def charge(", "def charge_card("), "src/shop/__init__.py": ("charge", "charge_card")}
NO_DEPOSIT = {BILLING: ("def deposit(", "def pay_in(")}
NEEDS_CURRENCY = {BILLING: ("charge(amount, ", "charge(amount, currency, ")}


def main(code):
    return {"main.py": f"from shop import billing\n{code}"}


CASES = [
    Case("a renamed function", RENAMED, main("billing.charge(1)"), "broken_reference HIGH charge"),
    Case("a re-export", RENAMED, main("from shop import charge as pay"), "broken_reference HIGH charge"),
    Case(
        "a relative import", RENAMED, {"src/shop/web.py": "from .billing import charge"}, "broken_reference HIGH charge"
    ),
    Case(
        "a patched name",
        RENAMED,
        main("from unittest.mock import patch\npatch('shop.billing.charge').start()"),
        "broken_reference HIGH charge",
    ),
    Case(
        "a rename that leaves an alias",
        {BILLING: ("def charge(", "def pay(", "def total", "charge = pay\n\n\ndef total")},
        main("billing.charge(1)"),
    ),
    Case("a namesake from elsewhere", RENAMED, main("def charge(): ...\ncharge()")),
    Case("an import that may fail", RENAMED, main("try:\n    from shop import charge\nexcept ImportError:\n    pass")),
    Case(
        "a name dropped from __all__",
        {"src/shop/tax.py": (', "duty"', "")},
        main("import shop\nshop.duty()"),
        "broken_reference HIGH duty",
    ),
    Case(
        "a deleted module",
        {"src/shop/tax.py": None, "src/shop/__init__.py": ("from .tax import *", "")},
        main("import shop.tax"),
        "broken_reference HIGH src/shop/tax.py",
    ),
    Case(
        "a dropped import",
        {BILLING: ("import json\n", "")},
        {BILLING: Append("json.dumps(1)")},
        "broken_reference HIGH json",
    ),
    Case(
        "a renamed local",
        {BILLING: ("subtotal", "gross")},
        {BILLING: ("return halved", "return halved + subtotal"), **main("billing.total([])")},
        "broken_reference HIGH subtotal",
    ),
    Case(
        "a receiver from a constructor",
        NO_DEPOSIT,
        main("billing.Account('a').deposit(1)"),
        "broken_reference HIGH Account.deposit",
    ),
    Case(
        "a receiver from a declared result",
        NO_DEPOSIT,
        main("it = billing.open_account()\nit.deposit(1)"),
        "broken_reference HIGH Account.deposit",
    ),
    Case(
        "a receiver from a with",
        NO_DEPOSIT,
        main("with billing.Account('a') as it:\n    it.deposit(1)"),
        "broken_reference HIGH Account.deposit",
    ),
    Case(
        "an inherited method through self",
        NO_DEPOSIT,
        main("class Own(billing.Savings):\n    def go(self):\n        self.deposit(1)\nOwn('a').go()"),
        "broken_reference HIGH Account.deposit",
    ),
    Case("a method of another class", NO_DEPOSIT, main("class Jar:\n    def deposit(self): ...\nJar().deposit()")),
    Case(
        "an unknown receiver of an extinct name",
        {BILLING: ("close_out", "wind_up")},
        main("def end(it):\n    it.close_out()\nend(billing.Account('a'))"),
        "broken_reference HIGH Account.close_out",
    ),
    Case(
        "a renamed attribute",
        {BILLING: ("self.owner", "self.holder")},
        main("billing.Account('a').owner"),
        "broken_reference HIGH Account.owner",
    ),
    Case(
        "a method that became a property",
        {BILLING: ("    def close_out", "    @property\n    def close_out")},
        main("billing.Account('a').close_out()"),
        "signature_mismatch HIGH Account.close_out",
    ),
    Case("a new required parameter", NEEDS_CURRENCY, main("billing.charge(1)"), "signature_mismatch HIGH charge"),
    Case("arguments that are spread", NEEDS_CURRENCY, main("billing.charge(*[1, 2])")),
    Case(
        "an argument that shifts",
        {BILLING: ("amount, note", "amount, fee=0, note")},
        main("billing.charge(1, 'x')"),
        "signature_mismatch MEDIUM charge",
    ),
    Case("a new default", {BILLING: ('note=""', 'note="", fee=0')}, main("billing.charge(1, 'x')")),
    Case(
        "a renamed keyword",
        {BILLING: ("note=", "memo=")},
        main("billing.charge(1, note='x')"),
        "signature_mismatch HIGH charge",
    ),
    Case(
        "a parameter made keyword-only",
        {BILLING: ("amount, note", "amount, *, note")},
        main("billing.charge(1, 'x')"),
        "signature_mismatch HIGH charge",
    ),
    Case(
        "a constructor",
        {BILLING: ("(self, owner)", "(self, owner, bank)", '"a"', '"a", 1')},
        main("billing.Account('a')"),
        "signature_mismatch HIGH Account",
    ),
    Case(
        "an inherited constructor",
        {BILLING: ("(self, owner)", "(self, owner, bank)", '"a"', '"a", 1')},
        main("billing.Savings('a')"),
        "signature_mismatch HIGH Account",
    ),
    Case(
        "a call to the parent's constructor",
        {BILLING: ("(self, owner)", "(self, owner, bank)", '"a"', '"a", 1')},
        main("class Own(billing.Account):\n    def __init__(self):\n        super().__init__('a')\nOwn()"),
        "signature_mismatch HIGH Account",
    ),
    Case(
        "a new dataclass field",
        {BILLING: ("number: int", "number: int\n    due: str")},
        main("billing.Invoice(1)"),
        "signature_mismatch HIGH Invoice.due",
    ),
    Case(
        "a new dataclass field with a default",
        {BILLING: ("paid: bool = False", "paid: bool = False\n    due: str = ''")},
        main("billing.Invoice(1)"),
    ),
    Case(
        "a new abstract method",
        {BILLING: ("payload): ...", "payload): ...\n\n    @abstractmethod\n    def refund(self): ...")},
        main("class Own(billing.Gateway):\n    def send(self, payload): ...\nOwn()"),
        "signature_mismatch HIGH Gateway.refund",
    ),
    Case(
        "an override in the old form",
        {BILLING: ("amount: int)", "amount: int, fee=0)")},
        main("class Own(billing.Account):\n    def deposit(self, amount): ..."),
        "signature_mismatch MEDIUM Account.deposit",
    ),
    Case(
        "a changed parameter type",
        {BILLING: ("amount: int", "amount: str")},
        main("billing.Account('a').deposit(1)"),
        "signature_mismatch MEDIUM Account.deposit",
    ),
    Case(
        "a widened parameter type",
        {BILLING: ("amount: int", "amount: int | str")},
        main("billing.Account('a').deposit(len(''))"),
    ),
    Case(
        "a new variant",
        {BILLING: ("PAID = 2", "PAID = 2\n    VOID = 3")},
        main(
            "def f(s):\n    match s:\n        case billing.State.OPEN | billing.State.PAID: pass\n"
            "        case _: assert_never(s)"
        ),
        "signature_mismatch MEDIUM State.VOID",
    ),
    Case(
        "a removed fixture",
        {"conftest.py": ("ledger", "journal")},
        {"test_it.py": "def test_it(ledger): ..."},
        "broken_reference HIGH ledger",
    ),
    Case(
        "a receiver from a fixture",
        NO_DEPOSIT,
        {"test_it.py": "def test_it(ledger): ledger.deposit(1)"},
        "broken_reference HIGH Account.deposit",
    ),
    Case(
        "an unknown receiver of a reshaped name",
        {BILLING: ("close_out(self", "close_out(self, when")},
        main("(lambda it: it.close_out())(billing.Account('a'))"),
        "signature_mismatch HIGH Account.close_out",
    ),
    Case(
        "an unknown receiver of a name with two owners",
        {BILLING: ("close_out(self", "close_out(self, when")},
        main("class Jar:\n    def close_out(self): ...\n(lambda it: it.close_out())(Jar())"),
    ),
    Case(
        "a function defined twice",
        {BILLING: ("RATE = 2", "RATE = 2\n\n\ndef refund(amount): ...")},
        {BILLING: Append("def refund(): ..."), "main.py": "import shop.billing"},
        "duplicate_definition HIGH refund",
    ),
    Case(
        "an import added twice",
        {BILLING: ("import json", "import os\nimport json")},
        {BILLING: ("import Enum", "import Enum\nimport os")},
    ),
    Case(
        "an alias in another file",
        {BILLING: ("total(items", "total(items, tax")},
        main("from shop import old\nold.add_up([])"),
        "signature_mismatch HIGH total",
    ),
    Case(
        "a dataclass field that a method also assigns",
        {
            BILLING: (
                "paid: bool = False",
                "paid: bool = False\n\n    def __post_init__(self):\n        self.number = int(self.number)",
            )
        },
        main("billing.Invoice(number=1)"),
    ),
]
UNSEEN_BY_THE_ORACLE = {"a removed fixture", "a receiver from a fixture", "a function defined twice"}
