"""Repositories with something to show, and a browser tab that looks at one."""

import contextlib
import re
import subprocess

from playwright.sync_api import expect

from support import ACCORD

SHOP = {
    "billing.py": '''
        """Take money."""


        def charge(amount):
            return amount
    ''',
    "README.md": "A shop.\n",
}
PAYPAL = """
    import billing


    def pay(cents):
        # In whole units.
        return billing.charge(cents // 100)
"""
SECTIONS = "Fleet Findings Board Reviews Queue Session Timeline Decisions Retrospective".split()


def collide(shop):
    """`stripe` renames what `paypal` has begun to call. Returns both worktrees, and the finding's id."""
    stripe, paypal = shop.worktree("stripe"), shop.worktree("paypal")
    stripe.write({"billing.py": shop.read("billing.py").replace("charge", "charge_card")})
    paypal.write({"paypal.py": PAYPAL})
    (finding,) = shop.accord("check").data["findings"]
    return stripe, paypal, finding["id"]


def start_task(shop, branch, title, agent=None, model="model-one"):
    """Adds a task to the project, and has an agent claim it in a worktree. Returns the worktree."""
    worktree, agent = shop.worktree(branch), agent or branch
    assert shop.accord("task", "add", title).status == 0
    task = next(each["id"] for each in shop.accord("task", "list").data if each["title"] == title)
    assert worktree.accord("agent", "register", "--agent", agent, "--model", model).status == 0
    assert worktree.accord("task", "claim", task, "--agent", agent).status == 0
    return worktree


def hand_in(worktree, files, summary):
    """Returns the submission's id."""
    worktree.write(files)
    assert worktree.accord("task", "finish", summary).status == 0
    return worktree.accord("review", "queue").data[-1]["id"]


@contextlib.contextmanager
def serving_again(repo, stopped):
    """At the address of a server that has stopped."""
    command = [*ACCORD, "-C", repo.path, "serve", "--port", stopped.url.rpartition(":")[2]]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


class Tab:
    def __init__(self, page, server):
        self.page, self.server, self.main = page, server, page.get_by_role("main")
        self.requests, self._errors, self._expected = [], [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("console", lambda message: message.type == "error" and self._errors.append(message.text))
        page.on("pageerror", lambda error: self._errors.append(str(error)))

    def expect_errors(self, pattern):
        """Chromium logs each refused or broken request."""
        self._expected.append(pattern)

    def unexpected_errors(self):
        return [each for each in self._errors if not any(re.search(pattern, each) for pattern in self._expected)]

    def go(self, section):
        link = self.page.get_by_role("navigation").get_by_role("link", name=section)
        link.click()
        expect(link).to_have_attribute("aria-current", "page")
        expect(self.page.locator(".trail")).to_have_count(0)

    def open(self, address):
        self.page.evaluate("address => { location.hash = address }", address)

    def section(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def tab_to(self, target):
        expect(target).to_be_visible()
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return
            self.press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    def overflow(self):
        return self.page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
