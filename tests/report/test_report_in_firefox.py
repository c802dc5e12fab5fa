"""Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi to the installed one."""

import json
import shutil
import subprocess

import pytest
from websockets.sync.client import connect

from hf_absa import write_report
from tests.report.pages import made_up

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
READ_THE_PAGE = """(async () => {
    while (document.getElementById("report").hidden) await new Promise(done => setTimeout(done, 50));
    const texts = selector => [...document.querySelectorAll(selector)].map(node => node.innerText);
    const whole = [texts("#totals a")[0], texts("#rating tbody th")[0], texts("#time tbody th")[0]];
    await new Promise(done => {
        addEventListener("hashchange", done);
        location.hash = "/search=7+visit&quotes=all";
    });
    return JSON.stringify([...whole, texts(".quote .toggle")]);
})()"""


@pytest.fixture
def send(tmp_path):
    command = [FIREFOX, "--headless", "--offline", "--remote-debugging-port=0", "--profile", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as firefox:
        try:
            address = next(line.split()[-1] for line in firefox.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", proxy=None, open_timeout=60) as socket:

                def send(method, **params):
                    socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                    return json.loads(socket.recv(timeout=60))["result"]

                send("session.new", capabilities={})
                yield send
        finally:
            firefox.kill()


@pytest.mark.skipif(FIREFOX is None, reason="needs firefox on PATH")
def test_figures_search_and_quotes_work(send, tmp_path):
    made_up().to_csv(tmp_path / "results.csv", index=False)
    write_report(tmp_path / "results.csv", tmp_path / "report.html")
    tab = send("browsingContext.create", type="tab")
    send("browsingContext.navigate", **tab, url=(tmp_path / "report.html").as_uri(), wait="complete")
    answer = send("script.evaluate", expression=READ_THE_PAGE, target=tab, awaitPromise=True)
    assert json.loads(answer["result"]["value"]) == ["900", "service", "battery", ["Row 7: whole review"]]
