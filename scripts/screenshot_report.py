"""Photograph a report in Chromium, with one aspect's quotes open.

hf-absa predict examples/reviews.csv --output results.csv --report report.html
python scripts/screenshot_report.py report.html docs/images/report.png
"""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("report", type=Path)
    parser.add_argument("image", type=Path)
    parser.add_argument("--open", type=int, default=2, metavar="RANK", help="the aspect to open; 0 for none")
    parser.add_argument("--split", metavar="COLUMN", help="the column to split by")
    parser.add_argument("--width", type=int, default=1120, help="390 for a phone")
    parser.add_argument("--height", type=int, default=1240)
    parser.add_argument("--scale", type=float, default=1.5)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--browser", default=shutil.which("chromium"), help="default: chromium on PATH")
    args = parser.parse_args()
    if args.browser is None:
        parser.error("chromium is not on PATH. Install it, or name a browser with --browser.")

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=args.browser, args=OFFLINE)
        page = browser.new_page(
            viewport={"width": args.width, "height": args.height},
            device_scale_factor=args.scale,
            color_scheme="dark" if args.dark else "light",
        )
        page.goto(args.report.resolve().as_uri())
        if args.split:
            page.select_option("#split", label=args.split)
        if args.open:
            page.locator("#ranking .item > .row").nth(args.open - 1).dispatch_event("click")
        page.screenshot(path=args.image)
        browser.close()


if __name__ == "__main__":
    main()
