import re
import shutil
import subprocess

import pytest

import hubbub
from hubbub.demo.database import fill

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
report = pytest.importorskip("hubbub.report", reason="the report extra is not installed")

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

MARKUP = "</script><script>document.title='ran'</script><img src=x.png><!--"
ENTITY = '<b>"hyundai"</b>'
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def report_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    with hubbub.connect() as con, pytest.MonkeyPatch.context() as patch:
        fill(con)
        con.execute("UPDATE tweets SET text = text || ' ' || ? WHERE id % 9 = 0", [MARKUP])
        con.execute("CALL define_entity(?, ['hyundai', '现代汽车'])", [ENTITY]).fetchall()
        patch.setattr(report.lists, "SIZES", (100,))
        path.write_text(
            report.render(con, ENTITY, "2013-W10", rivals=["voltaro"]), encoding="utf-8"
        )
    return path


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, report_file):
    """Whatever a test does, the page must make no request and log no error."""
    messages, requests = [], []

    def visit(**device):
        page = browser.new_page(offline=True, timezone_id="America/Los_Angeles", **device)
        page.on("console", lambda message: messages.append(message.text))
        page.on("pageerror", lambda error: messages.append(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report_file.as_uri())
        return page

    yield visit
    assert (messages, requests) == ([], [report_file.as_uri()])


def test_a_figure_opens_all_its_posts_which_can_be_searched(visit):
    page = visit()
    figure = page.locator('#aspects .figure[data-title="concept car"]')
    posts = int(figure.inner_text().split()[0])
    figure.click()
    assert page.inner_text("#list-size").startswith(f"All {posts} posts, folded into")
    while page.is_visible("#more"):
        page.click("#more")
    facts = page.locator("#posts small").all_inner_texts()
    copies = [int(re.search(r"posted (\d+)|$", each)[1] or 1) for each in facts]
    assert (sum(copies), copies) == (posts, sorted(copies, reverse=True))
    assert re.search(r"5 Mar 2013, \d\d:\d\d", str(facts))

    page.fill("#words", "ROOF (")
    assert page.locator("#posts li").count() < 5
    page.fill("#words", "ROOF")
    page.select_option("#mood", "Positive")
    found = page.locator("#posts li").all_inner_texts()
    assert 0 < len(found) < len(facts)
    assert all("roof" in each.lower() and "positive" in each for each in found)
    assert page.locator("#posts mark").count() >= len(found)
    page.keyboard.press("Escape")

    page.fill("header input", "x.png")
    page.keyboard.press("Enter")
    assert MARKUP in page.inner_text("#posts")
    assert ENTITY in page.inner_text("h1")
    assert page.title().startswith(ENTITY)
    assert page.locator("img").count() == 0


def test_tables_sort(visit):
    page = visit()

    def sizes():
        return [int(each.split()[0]) for each in page.locator("#aspects .figure").all_inner_texts()]

    before = sizes()
    for is_descending in (True, False):
        page.click("#aspects .sort >> text=Posts")
        assert sizes() == sorted(before, reverse=is_descending) != before


def test_a_phone_needs_only_taps(visit):
    page = visit(**PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("[title]").count() == 0
    page.locator("#timeline .plot button").first.tap()
    assert page.inner_text("#list-title") == "4 Mar 2013"
    page.tap("#later")
    assert page.inner_text("#list-title") == "5 Mar 2013"
    assert page.inner_text("#list-size").startswith("Sample")
    assert page.locator("dialog").bounding_box()["width"] <= 360
    page.tap("#close")
    page.locator("#summaries summary b").first.tap()
    assert page.locator("#summaries blockquote").first.is_visible()


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
def test_paper_has_the_posts_the_days_and_the_end_of_the_chart(visit):
    def letters(text):
        return re.sub(r"\W", "", text)

    def printed():
        pdf = page.pdf(prefer_css_page_size=True)
        text = subprocess.run(
            ["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True
        ).stdout
        return letters(text.decode())

    page = visit()
    quotes = page.locator(":is(.paper, #summaries) blockquote[lang=en]").all_text_contents()
    text = printed()
    assert len(quotes) > 30
    assert [each for each in quotes if letters(each) not in text] == []
    assert "4Mar5Mar6Mar7Mar8Mar9Mar10Mar" in text
    assert page.locator("details[open]").count() == 0

    page.click('#aspects .figure[data-title="concept car"]')
    text = printed()
    assert "Largestcomplaints" not in text
    assert text.count("Mar2013") == page.locator("#posts li").count() > 50
