import shutil

import pytest

import hubbub
from hubbub.demo.database import fill

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
report = pytest.importorskip("hubbub.report", reason="the report extra is not installed")

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

MARKUP = "</script><script>document.title='ran'</script><img src=x.png><!--"
ENTITY = '<b>"hyundai"</b>'


@pytest.fixture(scope="module")
def report_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    with hubbub.connect() as con:
        fill(con)
        con.execute("UPDATE tweets SET text = text || ' ' || ? WHERE id % 2 = 0", [MARKUP])
        con.execute("CALL define_entity(?, ['hyundai', '现代汽车'])", [ENTITY]).fetchall()
        path.write_text(report.render(con, ENTITY, "2013-W10"), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.mark.parametrize("width", [1200, 360])
def test_the_report_draws_offline_and_shows_markup_as_text(browser, report_file, width):
    viewport = {"width": width, "height": 800}
    page = browser.new_page(viewport=viewport, offline=True, timezone_id="America/Los_Angeles")
    messages, requests = [], []
    page.on("console", lambda message: messages.append(message.text))
    page.on("pageerror", lambda error: messages.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report_file.as_uri())
    page.wait_for_selector("body.drawn", timeout=60_000)

    bars = "charts => charts.map(chart => chart.querySelectorAll('.mark-rect path').length)"
    drawn = page.locator(".chart").evaluate_all(bars)
    assert len(drawn) > 10
    assert min(drawn) > 0
    assert page.locator("#timeline .role-axis-label text").first.text_content() == "4 Mar"
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    page.locator("#timeline .mark-rect path").first.hover()
    assert "4 Mar" in page.locator("#vg-tooltip-element").inner_text()

    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert MARKUP in page.locator("#aspects").inner_text()
    assert ENTITY in page.locator("h1").inner_text()
    assert page.title().startswith(ENTITY)
    assert page.locator("img").count() == 0
    assert (messages, requests) == ([], [report_file.as_uri()])
