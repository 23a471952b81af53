import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import httpx
import pytest

import awacate
from awacate.web import create_app
from awacate.web.server import server_of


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


@pytest.fixture
def serve(model_file):
    """Starts a real server on a thread, which is quicker than a process, and gives its client."""
    started = []

    def serve(path=model_file, around=lambda app: app, create=create_app, **options):
        server, listener = (
            server_of(around(create(path, **options))),
            socket.create_server(("127.0.0.1", 0)),
        )
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        client = httpx.Client(base_url=address, timeout=60, trust_env=False)

        def stop():
            client.close()
            server.should_exit = True
            thread.join(60)

        thread.start()
        client.stop = stop
        started.append(client)
        return client

    yield serve
    for client in started:
        client.stop()


@pytest.fixture(scope="session")
def many_labels(tmp_path_factory):
    """A model file whose labels are these nine words, which a text has if it says them."""
    words = ["wheat", "corn", "barley", "oats", "rice", "sugar", "cocoa", "coffee", "tea"]
    labels = [[word for place, word in enumerate(words) if n >> place & 1] for n in range(1, 511)]
    path = tmp_path_factory.mktemp("many") / "crops.awacate"
    documents = [awacate.Document(" ".join(own), own, language="en") for own in labels]
    awacate.CategorisationSystem().train(documents).save(path)
    return path, words


def program(name):
    if not (path := shutil.which(name) or shutil.which(name, path="/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on the PATH")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture
def proxy(tmp_path):
    """Puts nginx, with its defaults, in front of a service at /topics/, and gives its port."""
    path, started = program("nginx"), []

    def proxy(service):
        port = free_port()
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        (tmp_path / "nginx.conf").write_text(
            f"""daemon off; master_process off; pid nginx.pid; events {{}}
            http {{
                access_log off; {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
                server {{
                    listen 127.0.0.1:{port};
                    location /topics/ {{ proxy_pass {service.base_url}; }}
                }}
            }}"""
        )
        command = [path, "-p", tmp_path, "-c", "nginx.conf", "-e", "nginx.log"]
        started.append(process := subprocess.Popen(command))
        while not (tmp_path / "nginx.pid").exists():  # It is written once the port is open.
            assert process.poll() is None, (tmp_path / "nginx.log").read_text()
            time.sleep(0.01)
        return port

    yield proxy
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Over plain HTTP, browsers tell less to any name but localhost, so tests need such a name.
        names = "--host-resolver-rules=MAP *.test 127.0.0.1"
        yield playwright.chromium.launch(executable_path=path, args=[names, "--no-proxy-server"])


@pytest.fixture
def firefox(tmp_path):
    """By Mozilla's own driver, as Playwright drives only its own build."""
    path = program("firefox-esr")
    from marionette_driver.marionette import Marionette

    port = free_port()
    (tmp_path / "user.js").write_text(f'user_pref("marionette.port", {port});')
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    with subprocess.Popen(command, env=os.environ | {"HOME": str(tmp_path)}) as process:
        try:
            driver = Marionette(port=port)
            driver.start_session(timeout=60)
            driver.timeout.implicit = 20
            yield driver
        finally:
            process.kill()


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
