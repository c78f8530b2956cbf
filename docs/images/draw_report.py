"""Renews report.png and reviews.png from the example. It needs Chromium, and looks best with the font Inter.

python docs/images/draw_report.py [OPTIONS OF aspectra report]
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

IMAGES = Path(__file__).parent
REVIEWS = IMAGES.parents[1] / "examples/restaurants/reviews.csv"
WIDTH = 1240

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    report = Path(folder) / "report.html"
    subprocess.run(["aspectra", "report", REVIEWS, "--group-by", "branch", "-o", report, *sys.argv[1:]], check=True)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": WIDTH, "height": 1000}, device_scale_factor=1.5)
    page.goto(report.as_uri())
    page.wait_for_selector("body.ready")
    bottom = page.evaluate("document.querySelector('#fix').getBoundingClientRect().bottom")
    page.screenshot(
        path=IMAGES / "report.png", full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom + 14}
    )
    page.click("#fix td a")
    page.mouse.move(0, 0)
    page.screenshot(path=IMAGES / "reviews.png")
