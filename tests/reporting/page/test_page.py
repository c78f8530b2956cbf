import base64
import csv
import gzip
import io
import json
import os
import re
from pathlib import Path

import pytest

from aspectra.reporting import page as page_module
from aspectra.reporting import render_report, summarize
from aspectra.reporting.page import data

HOSTILE = "</script></template><img src=x onerror=alert(1)>\"'{{1}}"
AXE = Path(os.environ.get("AXE_CORE") or Path(__file__).parents[3] / "build/node_modules/axe-core/axe.min.js")


def cells(page, section):
    return page.eval_on_selector_all(
        f"#{section} tr[data-row]", "rows => rows.map(r => [...r.cells].map(c => c.innerText))"
    )


def heading(page):
    return page.inner_text("#reviews h2")


def move_to(page, address):
    page.evaluate("a => new Promise(done => { addEventListener('hashchange', done); location.hash = a })", address)


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_label(label, exact=True).click()
    return download.value.path().read_bytes()


def downloaded_rows(page, title):
    return list(csv.DictReader(io.StringIO(downloaded(page, f"Download CSV: {title}").decode("utf-8-sig"), newline="")))


def unpacked(html):
    """All that a report holds, as text."""
    blocks = re.findall(r'<script type="application/gzip"[^>]*>([^<]*)', html)
    return html + "".join(gzip.decompress(base64.b64decode(block)).decode() for block in blocks)


def test_the_page_leads_with_the_summarys_answers_in_a_managers_words(show, summary):
    page = show()
    assert page.locator(".finding strong").all_inner_texts() == ["staff", "waiting", "food", "food"]
    assert [row[0] for row in cells(page, "fix")] == ["staff", "waiting", "food"]
    staff, waiting, *_ = summary.topics
    _, complaints, _, cost, _, direction, quote = cells(page, "fix")[0]
    assert (int(complaints), cost, direction) == (staff.complaints, f"−{-staff.impact:.2f}", "no clear change")
    assert quote == staff.quotes[-1].text == "The manager was rude."
    text = page.inner_text("body")
    assert f"{waiting.trend.later:.0%} of reviews in {waiting.trend.later_period.name}, against" in text
    assert "2024-09-25" < waiting.trend.later_period.first < "2024-11-05"
    assert re.search(r"North: \d+% of reviews complain about waiting", text)
    for said in ("4 repeats", "French 2", "12 reviews with no date", "about 81 are right", "association", "car park"):
        assert said in text
    assert "triplet" not in text.lower()


@pytest.mark.parametrize(
    "address",
    [
        "#open=fix:waiting",
        "#group=East+%26+West&rating=3..5&period=2024-02-10..2024-11-20&measure=praise",
        "#aspect=service&search=pizza",
        "#topic=food&sentiment=request",
        "#view=reviews&topic=waiting&sentiment=complaint&period=2024-03-15..2024-10-15",
        "#view=reviews&rating=none",
    ],
)
def test_every_number_leads_to_just_the_reviews_that_it_counts(show, matching, address):
    page = show(address)
    assert page.inner_text(".tabs small") == str(len(matching(address)))
    figures = page.eval_on_selector_all(
        "#view a",
        """links => links.filter(a => !["Net", "Mean rating", "Cost in stars"].includes(a.closest("td")?.dataset.label))
            .map(a => [a.hash, (a.querySelector(".chips small, .column b") ?? a).textContent])""",
    )
    checked = 0
    for href, text in figures:
        if figure := re.match(r"(?:Read (?:all )?)?([\d.]+)(%?)(?:$|\s▲|\s▼| of reviews| reviews?)", text):
            count = len(matching(href))
            expected = 100 * count / len(matching(href, points=False)) if figure[2] else count
            assert float(figure[1]) == pytest.approx(expected, abs=0.051 if "." in figure[1] else 0.501), href
            checked += 1
    assert checked > 12


def test_a_number_opens_whole_reviews_and_back_returns_to_it(show, chain, matching):
    page = show()
    page.locator("#fix td a").first.press("Enter")
    rows = matching("topic=staff&sentiment=complaint")
    assert page.evaluate("document.activeElement.innerText") == heading(page) == f"{len(rows)} reviews"
    newest = max(rows, key=lambda row: chain[row]["date"])
    card = page.locator("article").first
    assert card.locator(".aspectra-text").inner_text() == chain[newest]["text"]
    assert card.locator("mark:not(.faint)").all_inner_texts() == ["manager", "rude"]
    assert re.fullmatch(
        rf"\d stars? · \d+ Dec 2024 · {chain[newest]['shop']} · row {newest}", card.locator(".facts").inner_text()
    )
    page.click("#reviews .more button")
    assert page.locator("article").count() == len(rows)
    assert page.evaluate("document.activeElement.closest('article') === document.querySelectorAll('article')[20]")
    page.go_back()
    page.wait_for_selector("#fix a:focus")
    assert page.evaluate("document.activeElement.innerText") == str(len(rows))


def test_the_controls_combine_and_the_address_holds_them(show, matching):
    page = show()
    choices = {"topic": "food", "aspect": "pizza", "sentiment": "praise", "group": "South", "rating": "4..5"}
    for name, value in choices.items():
        page.select_option(f"[name={name}]", value)
    page.select_option("[name=period]", "other")
    page.fill("[name=From]", "2024-03-10")
    page.locator("[name=search]").press_sequentially("KIND serv")
    address = "&".join(map("=".join, choices.items())) + "&period=2024-03-10..2024-12-31"
    expected = f"{len(matching(address + '&search=kind+serv'))} reviews"
    assert (heading(page), page.evaluate("document.activeElement.name")) == (expected, "search")
    page.reload()
    assert (heading(page), page.input_value("[name=group]")) == (expected, "South")
    page.go_back()
    page.wait_for_selector("#praise")
    assert cells(page, "praise")[0][:2] == ["food", str(len(matching(address)))]


def test_search_ignores_accents_and_keeps_a_quoted_phrase_together(show, matching):
    page = show()
    page.fill("[name=search]", "CAFE creme")
    assert heading(page) == f"{len(matching('search=café'))} reviews"
    page.fill("[name=search]", '"slow service"')
    assert heading(page) == "No review matches"
    move_to(page, "#topic=gone&sentiment=constructor&rating=x&period=y&order=z")
    assert heading(page) == "No review matches"


def test_the_aspects_sort_and_the_focus_stays(show):
    page = show()
    page.get_by_role("button", name="Net").press("Enter")
    assert cells(page, "aspects")[0][0] == "pizza"
    page.keyboard.press("Enter")
    assert cells(page, "aspects")[-1][0] == "pizza"


def test_tables_and_reviews_can_be_taken_away(show, summary, chain, matching):
    page = show()
    rows = downloaded_rows(page, "What to fix first")
    for row, topic in zip(rows, summary.topics[:3], strict=True):
        figures = [float(row[column]) for column in ("Complaints", "Cost in stars", "95% range to")]
        assert figures == pytest.approx([topic.complaints, topic.impact, topic.impact_high], abs=1e-6)

    page.get_by_label("Copy: What to fix first").click()
    page.wait_for_selector("text=Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert list(csv.DictReader(io.StringIO(copied), delimiter="\t")) == rows
    page.evaluate("getSelection().selectAllChildren(document.querySelector('#fix tbody'))")
    page.keyboard.press("Control+C")
    selected = page.evaluate("navigator.clipboard.readText()").strip().splitlines()
    assert [line.split("\t") for line in selected] == cells(page, "fix")

    move_to(page, address := "#view=reviews&topic=food&group=North&order=file")
    listed = [(row["Review"], row["Date"], row["Rating"]) for row in downloaded_rows(page, "Reviews")]
    assert listed == [(chain[n]["text"], chain[n]["date"], str(chain[n]["stars"])) for n in matching(address)]


def test_a_chart_is_saved_as_an_image_with_its_bars(show):
    page = show()
    image = downloaded(page, "Download image: Complaints by month: waiting")
    red_pixels = page.evaluate(
        """async (png) => {
            const image = Object.assign(new Image(), {src: `data:image/png;base64,${png}`});
            await image.decode();
            const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
            context.drawImage(image, 0, 0);
            const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
            return pixels.filter((pixel) => pixel === 0xff3044cc).length;
        }""",
        base64.b64encode(image).decode(),
    )
    bars = [bar.bounding_box() for bar in page.locator("#changes figure").first.locator("li:not(.dim) i").all()]
    assert red_pixels == pytest.approx(4 * sum(bar["width"] * bar["height"] for bar in bars), rel=0.1)


def test_a_portrait_print_keeps_the_counts_headings_and_filters(show):
    page = show("#group=North")
    on_screen = {section: cells(page, section) for section in ("fix", "groups", "aspects")}
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 688, "height": 1000})  # A4, less the margins.
    assert {section: cells(page, section) for section in on_screen} == on_screen
    assert page.locator("#aspects thead th:visible").all_inner_texts() == [
        "Aspect",
        "Reviews",
        "Complaints",
        "Praise",
        "Net",
    ]
    assert page.locator("#fix thead th").last.bounding_box()["width"] > 100
    assert re.search(r"reviews. Filters:\s+Shop: North", page.inner_text("#controls"))
    assert page.evaluate("document.documentElement.scrollWidth") == 688
    width, height = map(
        float, re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", page.pdf(prefer_css_page_size=True)).groups()
    )
    assert width < height


def test_at_320_pixels_nothing_is_cut_off_or_broken_within_a_word(show):
    page = show()
    page.set_viewport_size({"width": 320, "height": 700})
    page.click(".toggle")
    for address in ("#open=fix:food", "#view=reviews&topic=waiting&group=East+%26+West"):
        move_to(page, address)
        faults = page.evaluate(
            """() => {
                const faults = [], range = new Range();
                const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
                for (let node; (node = walker.nextNode()); ) {
                    if (node.parentElement.closest("script, select, thead, .unseen")) continue;
                    const edge = node.parentElement.closest("td, li, .card, body").getBoundingClientRect().right;
                    for (const word of node.data.matchAll(/[\\p{L}\\p{N}%]+/gu)) {
                        range.setStart(node, word.index);
                        range.setEnd(node, word.index + word[0].length);
                        const boxes = [...range.getClientRects()];
                        if (boxes.length > 1 || boxes.some((box) => box.right > edge + 1)) faults.push(word[0]);
                    }
                }
                return faults;
            }"""
        )
        assert (faults, page.evaluate("document.documentElement.scrollWidth")) == ([], 320)
        assert page.locator("[title]").count() == 0  # No value needs a hover.


@pytest.mark.skipif(not AXE.exists(), reason="npm install --prefix build axe-core")
def test_axe_finds_nothing(show):
    page = show()
    page.evaluate(AXE.read_text(encoding="utf-8"))
    for width, address in (
        (1280, "#open=fix:waiting"),
        (1280, "#view=reviews&rating=1&search=rude"),
        (320, "#topic=waiting"),
    ):
        page.set_viewport_size({"width": width, "height": 700})
        move_to(page, address)
        found = page.evaluate(
            "axe.run({resultTypes: ['violations'], preload: false, rules: {'target-size': {enabled: true}}})"
        )["violations"]
        assert [(one["id"], one["nodes"][0]["html"]) for one in found] == []


def test_without_scripts_the_headlines_still_read(browser, chain_report, summary):
    page = browser.new_page(java_script_enabled=False)
    page.set_content(chain_report)
    staff = summary.topics[0]
    assert page.locator("tbody tr").first.inner_text().split()[:2] == ["staff", str(staff.complaints)]
    text = page.inner_text("body")
    for said in ("What customers ask for", "The pizza was tasty.", "waiting, rising: ", "North: ", "4 repeats"):
        assert said in text
    assert "triplet" not in text.lower()


def test_users_text_stays_text_on_the_page_and_in_a_spreadsheet(show, review_of):
    review = review_of((HOSTILE, HOSTILE, f"😍 {HOSTILE}", "negative"), file=HOSTILE, row=HOSTILE, date=HOSTILE)
    formula = review_of(("=1+1", "W" * 500, "M" * 500, "negative"), date="2024-01-01", **{HOSTILE: "@cmd"})
    reviews = [review | {HOSTILE: HOSTILE}] * 2 + [formula]
    summary = summarize(reviews, group_by=HOSTILE, date_column="date", topics=[HOSTILE, "=1+1"])
    page = show(html=render_report(summary, [HOSTILE], HOSTILE))
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.inner_text("h1") == page.title() == cells(page, "groups")[0][0] == HOSTILE
    assert [row["Topic"] for row in downloaded_rows(page, "What to fix first")] == [HOSTILE, "'=1+1"]
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.click("#fix td a")
    assert page.inner_text("article .aspectra-text") == review["text"]
    assert page.locator("article").first.locator("mark").all_inner_texts() == [HOSTILE, f"😍 {HOSTILE}"]
    assert (page.locator("img").count(), page.evaluate("document.documentElement.scrollWidth")) == (0, 320)


def test_a_model_without_topics_and_a_review_of_two_cells(show, labelled):
    cells_ = {
        "pros": labelled("Good tea", ("tea", "Good", "positive")),
        "cons": labelled("Stale &amp; dry cake", ("cake", "dry", "negative")),
    }
    triplets = [cell["triplets"][0] | {"column": column} for column, cell in cells_.items()]
    page = show(html=render_report(summarize([({column: cell["text"] for column, cell in cells_.items()}, triplets)])))
    assert (cells(page, "fix")[0][:3], page.locator("[name=topic]").count()) == (["cake", "1", "100%"], 0)
    page.click("#fix td a")
    assert page.locator("article p").all_inner_texts() == ["row 0", "pros", "Good tea", "cons", "Stale & dry cake"]


def test_the_page_cuts_a_quote_where_the_summary_does(show, labelled):
    texts = ["Hi.  Bad tea here!  Bye", "We sat.Bad jam here.We left.", "Hi\nBad egg\nBye", "Bad ham"]
    summary = summarize(labelled(text, (re.search(r"Bad (\w+)", text)[1], "Bad", "negative")) for text in texts)
    shown = {row[0]: row[-1] for row in cells(show(html=render_report(summary)), "fix")}
    assert shown == {topic.name: topic.quotes[0].text for topic in summary.topics}
    assert shown == {"tea": "Bad tea here!", "jam": "Bad jam here.", "egg": "Bad egg", "ham": "Bad ham"}


def test_without_topics_a_filter_finds_even_the_rarest_aspect(show, says):
    reviews = [says(f"item{n}", "bad", "negative", shop="B" if n == 99 else "A") for n in range(100)]
    page = show("#group=B", render_report(summarize(reviews, group_by="shop")))
    assert [row[:3] for row in cells(page, "fix")] == [["item99", "1", "100%"]]


def test_a_report_without_texts_holds_none_and_still_counts(show, summary, matching, chain_report):
    html = render_report(summary, texts=False)
    assert "no review's text" in html.contents
    for words in ("rude", "an hour late", "Monday"):
        assert words in unpacked(chain_report) and words not in unpacked(html)
    page = show("#open=fix:staff", html)
    page.click("#fix td a")
    assert heading(page) == f"{len(matching('topic=staff&sentiment=complaint'))} reviews"
    assert page.locator("article, [name=search]").count() == 0


def test_a_column_that_the_page_does_not_use_stays_out(says):
    html = render_report(summarize([says("tea", email="guest@example.com", shop="North")], group_by="shop"))
    assert "North" in unpacked(html) and "example.com" not in unpacked(html)
    assert "holds whole reviews" in html.contents


def test_past_the_limit_the_texts_are_a_sample_and_the_counts_stay_exact(show, summary, matching, monkeypatch):
    monkeypatch.setattr(data, "MAX_TEXT_BYTES", 10_000)
    monkeypatch.setattr(page_module, "_SLOW_TEXT_BYTES", 0)
    html = render_report(summary)
    assert 120 < int(re.search(r"a sample of (\d+) whole reviews out of 600", html.contents)[1]) < 250
    page = show(html=html)
    assert 'id="quoted"' in html and cells(page, "fix")[0][-1] == "The manager was rude."
    move_to(page, "#view=reviews&topic=food&group=South")
    page.locator("article").nth(19).wait_for()
    assert heading(page) == f"{len(matching('topic=food&group=South'))} reviews"
    assert "holds a sample" in page.inner_text("#reviews .note")


def test_texts_that_do_not_compress_are_sampled_until_they_fit(says, monkeypatch):
    monkeypatch.setattr(page_module, "_DATA_BYTES", 50_000)
    monkeypatch.setattr(page_module, "_LEAST_TEXT_BYTES", 0)
    reviews = (review | {"text": review["text"] + os.urandom(500).hex()} for review in [says("tea")] * 200)
    blocks = re.findall(r'<script type="application/gzip"[^>]*>([^<]*)', render_report(summarize(reviews)))
    assert 35_000 < sum(map(len, blocks)) <= 50_000
    assert json.loads(gzip.decompress(base64.b64decode(blocks[0])))["reviews"]["points"] == [1] * 200


@pytest.mark.parametrize(("count", "message"), [(0, "no reviews to count"), (2, "found in 0 of 2 reviews (0%)")])
def test_nothing_found_is_said(count, message):
    reviews = [{"text": "Hello", "triplets": [], "shop": "A", "date": "2024-01-01", "stars": 5}] * count
    assert message in render_report(summarize(reviews, group_by="shop", date_column="date", rating_column="stars"))


def test_a_handful_of_reviews_claims_no_trend(show, month):
    page = show(html=render_report(summarize(month("2024-01", 5, 0) + month("2024-06", 5, 5), date_column="date")))
    assert "Too few to tell" in page.inner_text(".findings") and page.locator(".rising").count() == 0
