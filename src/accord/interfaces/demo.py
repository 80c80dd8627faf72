"""The whole story, told by the real commands in a scratch repository."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from msgspec import Struct

from accord.context import Context
from accord.errors import AccordError, Code
from accord.git.process import Git
from accord.operations import operation

_START = {
    "billing.py": "def charge(amount):\n    return {'charged': amount}\n",
    "test_billing.py": (
        "import unittest\n\nimport billing\n\n\nclass Billing(unittest.TestCase):\n"
        "    def test_charge(self):\n        self.assertEqual(billing.charge(5), {'charged': 5})\n"
    ),
}
_PAYPAL = "import billing\n\n\ndef pay(cents):\n    return billing.charge(cents // 10)\n"
_PAYPAL_TEST = (
    "import unittest\n\nimport paypal\n\n\nclass PayPal(unittest.TestCase):\n"
    "    def test_pay(self):\n        self.assertEqual(paypal.pay(500), {'charged': 5})\n"
)


class Step(Struct):
    command: str
    output: str
    status: int


class Scene(Struct):
    title: str
    steps: list[Step] = []


class Demo(Struct):
    scenes: list[Scene]


@operation("demo", local=True)
def demo(context: Context) -> Demo:
    """See the whole story in a scratch repository, which is deleted afterwards. Nothing of yours is touched."""
    with tempfile.TemporaryDirectory(prefix="accord-demo-") as folder:
        stage = _Stage(context, Path(folder).resolve())
        _plans_collide(stage)
        _code_collides(stage)
        _work_lands(stage)
        return Demo(stage.scenes)


def _plans_collide(stage: "_Stage") -> None:
    stage.scene("Two agents publish their plans, and the second hears that they collide")
    for agent, summary in (
        ("stripe", "Replace PaymentService with StripePaymentService"),
        ("paypal", "Add PayPal support to PaymentService"),
    ):
        stage.accord(agent, "intent", "publish", "--summary", summary, "--scope", "symbol:PaymentService")
    stage.scene("They agree on an order")
    verdict = ("--verdict", "depends_on", "--action", "proceeding", "--rationale", "Stripe goes first")
    stage.accord("paypal", "conflicts", "assess", "--intent", "i-2", "--related-intent", "i-1", *verdict)


def _code_collides(stage: "_Stage") -> None:
    stage.scene("stripe renames a function, and paypal starts to call it. Neither has committed or said so")
    stage.write("stripe", {name: text.replace("charge(", "charge_card(") for name, text in _START.items()})
    stage.write("paypal", {"paypal.py": _PAYPAL, "test_paypal.py": _PAYPAL_TEST})
    stage.accord("main", "check", "stripe", "paypal", expect=1)
    stage.scene("paypal calls the new name, and the finding closes by itself")
    stage.write("paypal", {"paypal.py": _PAYPAL.replace("charge(", "charge_card(")})
    stage.accord("main", "check", "stripe", "paypal")


def _work_lands(stage: "_Stage") -> None:
    stage.scene("Both commit. paypal reports that its tests pass; Accord tests the merged tree, and they do not")
    stage.commit("stripe", "Rename charge to charge_card")
    stage.commit("paypal", "Add PayPal")
    stage.accord("main", "checks", "set", "test", "--", sys.executable, "-m", "unittest", "--quiet")
    stage.accord("paypal", "changeset", "publish", "--summary", "Add PayPal", "--test", "all tests pass")
    stage.accord("main", "land", "stripe", "paypal", expect=1)
    stage.scene("paypal fixes its sum, and lands too")
    stage.write("paypal", {"paypal.py": _PAYPAL.replace("charge(cents // 10)", "charge_card(cents // 100)")})
    stage.commit("paypal", "Convert cents correctly")
    stage.accord("paypal", "land")
    stage.accord("main", "events", "audit")


class _Stage:
    """A repository with a worktree for each of two agents."""

    def __init__(self, context: Context, folder: Path) -> None:
        self._context = context
        self._folder = folder
        self.scenes: list[Scene] = []
        # None of the user's Git settings, stores or caches is read or written.
        (folder / "gitconfig").write_text("[user]\nname = Demo\nemail = demo@example.com\n")
        own = {
            "GIT_CONFIG_GLOBAL": str(folder / "gitconfig"),
            "GIT_CONFIG_NOSYSTEM": "1",
            "XDG_CACHE_HOME": str(folder),
        }
        self._environment = {name: value for name, value in os.environ.items() if not name.startswith("ACCORD_")} | own
        self._git = Git(folder, own)
        self._git.run("init", "--quiet", "--initial-branch=main", "main")
        self.write("main", _START)
        self.commit("main", "Start")
        for agent in ("stripe", "paypal"):
            self._git.at(folder / "main").run("worktree", "add", "--quiet", "-b", agent, f"../{agent}")

    def scene(self, title: str) -> None:
        self._context.progress(title)
        self.scenes.append(Scene(title))

    def write(self, worktree: str, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self._folder / worktree / name).write_text(text)

    def commit(self, worktree: str, message: str) -> None:
        git = self._git.at(self._folder / worktree)
        git.run("add", "--all")
        git.run("commit", "--quiet", "--message", message)

    def accord(self, worktree: str, *arguments: str, expect: int = 0) -> None:
        command = [sys.executable, "-P", "-m", "accord", "-C", str(self._folder / worktree), *arguments]
        done = subprocess.run(command, env=self._environment, capture_output=True, text=True, check=False)
        shown = shlex.join("python" if word == sys.executable else word for word in arguments)
        step = Step(f"{worktree}$ accord {shown}", done.stdout + done.stderr, done.returncode)
        if step.status != expect:
            raise AccordError(
                Code.INTERNAL_ERROR, f"The demo went wrong at `{step.command}`:\n{step.output}", "Please report this."
            )
        self.scenes[-1].steps.append(step)
