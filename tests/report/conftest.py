import shutil

import pytest
from screenshot_report import OFFLINE

from hf_absa import write_report


@pytest.fixture(scope="module")
def playwright():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright):
    if shutil.which("chromium") is None:
        pytest.skip("needs chromium on PATH")
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture
def show(browser, tmp_path):
    """Opens the report on a table of results, and afterwards checks that it raised and fetched nothing."""
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith(tmp_path.as_uri()) or problems.append(request.url)
    )

    def show(results, view="", **options):
        results.to_csv(tmp_path / "results.csv", index=False)
        write_report(tmp_path / "results.csv", tmp_path / "report.html", **options)
        page.goto("about:blank")
        page.goto(f"{(tmp_path / 'report.html').as_uri()}#{view}")
        page.wait_for_selector("#report")
        return page

    yield show
    page.close()
    assert problems == []
