"""Real Chromium, whose camera and microphone play files."""

import os
import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from procagent_runtime.io.images import encode_jpeg

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
REFUSED = "Failed to load resource"  # which the page then has to explain
DESK = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
FAKE = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]


def write_mjpeg(path, frames):
    """Chromium plays 30 frames a second, and these are 10."""
    path.write_bytes(b"".join(encode_jpeg(pixels) * 3 for _, pixels in frames))
    return path


@contextmanager
def chromium(video=None, sound=None):
    files = []
    if video:
        files.append(f"--use-file-for-fake-video-capture={video}")
    if sound:
        files.append(f"--use-file-for-fake-audio-capture={sound}%noloop")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*QUIET, OFFLINE, *FAKE, *files])
        yield browser
        browser.close()


@contextmanager
def visit(browser, url, **options):
    """No script may fail, and the page may ask for nothing from elsewhere."""
    page, problems = browser.new_page(**options), []
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("console", lambda line: line.type == "error" and REFUSED not in line.text and problems.append(line.text))
    page.on("request", lambda sent: sent.url.startswith((url, "blob:", "data:")) or problems.append(sent.url))
    page.goto(url)
    try:
        yield page
    finally:
        page.context.close()
    assert problems == []


def check_screen(page, name):
    """It passes axe-core's rules and needs no sideways scrolling. Pictures go to PROCAGENT_TEST_SCREENS, if set."""
    width = page.viewport_size["width"]
    if folder := os.environ.get("PROCAGENT_TEST_SCREENS"):
        page.screenshot(path=f"{folder}/{name}_{width}.png", animations="disabled")
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
