"""Photograph a report in Chromium.

hf-absa predict examples/reviews.csv --topics auto --output results.csv --report report.html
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
    parser.add_argument("--view", default="", help="what follows # in the page's address")
    parser.add_argument("--whole", action="store_true", help="the whole page, and not its first screen")
    parser.add_argument("--width", type=int, default=1200, help="390 for a phone")
    parser.add_argument("--height", type=int, default=680)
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
        page.goto(f"{args.report.resolve().as_uri()}#{args.view}")
        page.wait_for_selector("#report")
        page.screenshot(path=args.image, full_page=args.whole)
        browser.close()


if __name__ == "__main__":
    main()
