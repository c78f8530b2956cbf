"""The report, in a real browser."""

import shutil

import pytest

from aspectra.reporting import page as page_module
from aspectra.reporting import render_report, summarize

HOSTILE = "</script></template><img src=x onerror=alert(1)>\"'&amp;{{1}}"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a summary's report. The test fails if the page logs an error or asks for anything else."""
    page, problems = browser.new_page(offline=True), []
    path = tmp_path / "report.html"
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))

    def open_report(summary, **options):
        path.write_text(render_report(summary, **options), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert problems == []


@pytest.fixture(scope="module")
def summary(says, month):
    reviews = month("2024-01", 60, 2) + month("2024-09", 60, 30) + [says(f"Café {n}", date="") for n in range(30)]
    reviews = [review | {"shop": "AB"[n % 2]} for n, review in enumerate(reviews)]
    return summarize(reviews, group_by="shop", date_column="date")


def listed(page):
    return page.locator("#aspects tbody th:visible").all_inner_texts()


def test_the_page_answers_first(show, summary):
    page = show(summary)
    assert page.locator(".finding strong").all_inner_texts() == ["service", "food", "service", "100%"]
    assert "from 3.3% to 50% of reviews" in page.inner_text("#worse")
    assert "30 reviews with no date" in page.inner_text("#trends")
    assert page.locator(".heat.negative tbody tr").first.inner_text().split() == ["A", "75", "21%", "21%"]
    longest, shorter = (page.locator("#praise .stack i").nth(n).bounding_box()["width"] for n in (0, 1))
    assert longest / shorter == pytest.approx(88, rel=0.1)


def test_the_table_searches_sorts_and_pages(show, summary):
    page = show(summary)
    assert listed(page)[:2] == ["food", "service"] and len(listed(page)) == 15
    page.fill("#search", "CAFE 29")
    assert listed(page) == ["Café 29"]
    page.fill("#search", "slow")
    assert listed(page) == ["service"]
    page.fill("#search", "")
    page.click("#more")
    assert len(listed(page)) == 32
    page.click("#aspects thead >> text=Net")
    assert listed(page)[-1] == "service"
    page.click("#aspects thead >> text=Net")
    assert listed(page)[0] == "service"


def test_a_chart_leads_to_highlighted_quotes_despite_a_search(show, summary):
    page = show(summary)
    page.fill("#search", "nothing like it")
    assert page.inner_text("#shown") == "No aspect matches."
    page.click("#complaints a")
    assert page.locator(".details mark.negative").all_inner_texts() == ["service", "slow"]
    page.get_by_role("button", name="service").press("Enter")
    assert page.locator(".details").count() == 0


def test_users_text_stays_text_and_fits_a_phone(show, says, labelled):
    review = labelled(f"😍 {HOSTILE} was {HOSTILE}!", (HOSTILE, f"{HOSTILE}!", "negative"))
    review |= {HOSTILE: HOSTILE, "file": HOSTILE, "row": HOSTILE, "date": HOSTILE}
    wide = says("W" * 500, "M" * 500, date="2024-01-01", **{HOSTILE: "W" * 500})
    summary = summarize([review, review, wide], group_by=HOSTILE, date_column="date")
    page = show(summary, sources=[HOSTILE], title=HOSTILE)
    page.set_viewport_size({"width": 360, "height": 700})
    page.click("#complaints a")
    assert page.inner_text("blockquote p") == review["text"]
    assert page.inner_text(".details mark.aspect") == page.inner_text("h1") == page.title() == HOSTILE
    assert page.inner_text(".heat tbody th") == HOSTILE
    page.click("#praise a")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(("count", "message"), [(0, "has no reviews"), (2, "0 of 2 reviews (0%) gave a triplet")])
def test_nothing_found_is_said(show, count, message):
    reviews = [{"text": "Hello", "triplets": [], "shop": "A", "date": "2024-01-01"}] * count
    assert message in show(summarize(reviews, group_by="shop", date_column="date")).inner_text("main")


def test_a_handful_of_reviews_claims_no_trend(month):
    page = render_report(summarize(month("2024-01", 5, 0) + month("2024-06", 5, 5), date_column="date"))
    assert "Too few to tell" in page and "badge rising" not in page


def test_the_limits_on_aspects_and_groups_are_stated(says, monkeypatch):
    monkeypatch.setattr(page_module, "MAX_ASPECTS", 20)
    page = render_report(summarize((says(f"item {n}", shop=n) for n in range(50)), group_by="shop"))
    assert "the 20 most reviewed of 50 aspects" in page and "the 30 largest of 50 values" in page


def test_the_bulkiest_quotes_stay_under_10_mb(says):
    filler = "'" * 200  # Five bytes each, once escaped.
    reviews = (
        says(f"{n}{filler}", f"{sentiment}{filler}{kind}", sentiment)
        for n in range(450)
        for sentiment in ("positive", "negative", "neutral")
        for kind in range(3)
    )
    page = render_report(summarize(reviews))
    assert len(page.encode()) < 10_000_000
    assert f"the {page.count('<template>')} most reviewed of 450 aspects" in page
