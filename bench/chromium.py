"""Starts headless Chromium, for the viewer's benchmark and its tests."""

import os
import shutil

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

# Without these the browser itself calls out, whatever the page does.
OFFLINE = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def start(*, logs: bool = False) -> WebDriver:
    """With `logs`, get_log("browser") has the console, and get_log("performance") every request.

    Raises FileNotFoundError if Chromium or its driver is not on PATH.
    """
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not browser or not driver:
        raise FileNotFoundError("install chromium and chromium-driver")
    options = Options()
    options.binary_location = browser
    flags = ["--headless", "--disable-gpu", "--disable-dev-shm-usage", "--window-size=1440,1000", *OFFLINE]
    # Chromium's sandbox refuses to start as root.
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    options.arguments.extend(flags)
    if logs:
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return WebDriver(service=Service(driver), options=options)
