"""chart.py REPORT.html NAME IMAGE.png: saves the report's chart of that measure or port as an image.

Run it with build/venv/bin/python, which scripts/test sets up together with Chromium.
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright


def save_chart(report: Path, name: str, image: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(offline=True)
        page.goto(report.resolve().as_uri())
        button = page.get_by_label(f"Save {name} as an image", exact=True)
        if button.count() == 0:
            charts = page.locator("canvas").evaluate_all("all => all.map(canvas => canvas.ariaLabel)")
            sys.exit(f"there is no chart {name!r}; the report has: {', '.join(charts)}")
        with page.expect_download() as download:
            button.first.click()
        download.value.save_as(image)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    save_chart(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
