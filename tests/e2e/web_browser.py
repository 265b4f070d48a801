"""Headless Chromium, with a watch on what no page of rook's may do."""

import contextlib
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 180_000
PHONE = {"width": 375, "height": 700}
DESKTOP = {"width": 1280, "height": 800}
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND,EXCLUDE 127.0.0.1",
]


@contextlib.contextmanager
def start_chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.fail("Chromium is not on PATH; install it, or set CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


class Visitor:
    """One person's tab. `faults` are script errors, policy violations and requests to elsewhere."""

    def __init__(self, chromium, server):
        self.server = server
        self.faults = []
        self.expects_failed_requests = False
        self.page = chromium.new_page(viewport=DESKTOP)
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self.note_message)
        self.page.on("request", self.note_request)

    def note_message(self, message):
        is_failed_request = message.text.startswith("Failed to load resource")
        if not (is_failed_request and self.expects_failed_requests):
            self.faults.append(message.text)

    def note_request(self, request):
        if not request.url.startswith(self.server.url + "/"):
            self.faults.append(f"a request to {request.url}")

    def enter(self, run=None):
        """By the printed link; `run` is the API's path of a run."""
        self.page.goto(self.server.link + (run.replace("/api", "#") if run else ""))

    def section(self, name):
        return self.page.get_by_role("region", name=name)

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def sees(self, text):
        shown = self.page.get_by_role("main").get_by_text(text).filter(visible=True)
        expect(shown.first).to_be_visible()

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=name).click()
        return download.value.suggested_filename, download.value.path().read_text()

    def progress_of_steps(self):
        steps = self.page.get_by_role("list", name="Steps").get_by_role("listitem")
        return [step.get_attribute("data-progress") for step in steps.all()]

    def assert_fits_a_phone(self):
        self.page.set_viewport_size(PHONE)
        assert self.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        self.page.set_viewport_size(DESKTOP)

    def unfold_all(self):
        self.page.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")


@contextlib.contextmanager
def visit(chromium, server):
    visitor = Visitor(chromium, server)
    try:
        yield visitor
    finally:
        visitor.page.close()
    assert visitor.faults == []
