import contextlib
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from web.scenes import SHOP, Tab

from serving import serving

PATIENCE_MS = 30_000


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: while Playwright runs, no other test in this process can start an event loop."""
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed: apt-get install chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        contextlib.closing(playwright.chromium.launch(executable_path=chromium)) as it,
    ):
        yield it


@pytest.fixture
def shop(repo):
    repo.commit(SHOP)
    return repo


@pytest.fixture
def visit(browser, repo):
    """Serves the repository and opens its dashboard. The page must log no error, and ask no other origin."""
    tabs = []
    with contextlib.ExitStack() as stack:

        def open_tab(*, signed_in=True, server=None, **options):
            server = server or stack.enter_context(serving(repo))
            page = stack.enter_context(browser.new_context(**options)).new_page()
            tabs.append(Tab(page, server))
            page.goto(f"{server.url}/#token={server.token}" if signed_in else server.url)
            expect(page.get_by_text("Live" if signed_in else "Sign in to Accord", exact=True)).to_be_visible()
            return tabs[-1]

        yield open_tab
        for tab in tabs:
            assert tab.unexpected_errors() == []
            assert [url for url in tab.requests if not url.startswith(f"{tab.server.url}/")] == []
