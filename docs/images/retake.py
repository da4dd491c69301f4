"""Retake the README's screenshot from the sample interview: python docs/images/retake.py"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import straightanswer as sa

sample = Path(sa.__file__).with_name("samples") / "interview.txt"
with TemporaryDirectory() as folder, sync_playwright() as playwright:
    report = Path(folder, "report.html")
    sa.write_report(sa.label(sample, store=False), report)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1000, "height": 1600})
    page.goto(report.as_uri())
    page.get_by_role("button", name="not answered").click()
    page.mouse.move(0, 0)
    last = page.locator(".turn:visible").nth(1).bounding_box()
    area = {"x": 0, "y": 20, "width": 1000, "height": last["y"] + last["height"] - 20}
    page.screenshot(path=Path(__file__).with_name("report.png"), clip=area)
