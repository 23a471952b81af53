import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest


@contextmanager
def running(*arguments, env=None):
    """A real server on a free port of loopback."""
    command = [sys.executable, "-m", "awacate", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | (env or {})
    ) as process:
        try:
            address = next(
                found[1] for line in process.stderr if (found := re.search(r"Ready at (\S+)", line))
            )
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                client.process = process
                yield client
        finally:
            process.kill()


@pytest.fixture(scope="session")
def start():
    return running


@pytest.fixture(scope="session")
def service(model_file):
    with running("serve", model_file) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A phone's screen. Any script error, breach of the page's policy or dialog fails the test."""
    page, troubles = browser.new_page(viewport={"width": 375, "height": 700}), []
    page.on("pageerror", troubles.append)
    page.on("dialog", troubles.append)
    page.on("console", lambda message: "Policy" in message.text and troubles.append(message.text))
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.close()
    assert troubles == []
