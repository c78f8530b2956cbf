"""The report is tested in a real browser, against counts made straight from the reviews."""

import random
import shutil
from datetime import date, timedelta
from urllib.parse import parse_qsl

import pytest

from aspectra.reporting import Accuracy, Provenance, render_report, summarize

POINTS = {
    ("waiting", "service", "slow", "negative"): 0.05,
    ("waiting", None, "an hour late", "negative"): 0.04,
    ("waiting", "service", "quick", "positive"): 0.1,
    ("staff", "manager", "rude", "negative"): 0.06,
    ("staff", "service", "kind", "positive"): 0.3,
    ("food", "café crème", "cold", "negative"): 0.2,
    ("food", "pizza", "tasty", "positive"): 0.5,
    ("food", "pizza", "okay", "neutral"): 0.1,
    ("food", "vegan dish", "wanted", "request"): 0.05,
    ("overall", None, "never again", "negative"): 0.3,
    (None, "car park", "full", "negative"): 0.05,
}


@pytest.fixture(scope="session")
def chain(review_of):
    """Rudeness costs most stars. Waiting grows from October, in the shop North. A few lack a date or a rating."""
    draw = random.Random(1)
    reviews = []
    for row in range(600):
        day, shop = date(2024, 1, 1) + timedelta(draw.randrange(366)), draw.choice(["North", "South", "East & West"])
        is_swamped = day.month >= 10 and shop == "North"
        points = [
            p for p, share in POINTS.items() if draw.random() < share * (16 if is_swamped and p[2] == "slow" else 1)
        ]
        stars = max(1, 5 - sum({"rude": 3, "slow": 1}.get(point[2], 0) for point in points) - draw.randrange(2))
        reviews.append(
            review_of(*points, shop=shop, date=str(day) if row % 50 else "", stars=stars if row % 40 else "")
        )
    return reviews


@pytest.fixture(scope="session")
def summary(chain):
    provenance = Provenance(["review"], 4, {"French": 2}, Accuracy(0.81, 0.77, "made-up reviews"))
    return summarize(chain, group_by="shop", date_column="date", rating_column="stars", provenance=provenance)


@pytest.fixture(scope="session")
def matching(chain):
    """The rows of the reviews that an address such as "#topic=food&group=North" stands for."""

    def within(value, limits, read):
        ends = limits.split("..")
        return value == "" if limits == "none" else value != "" and read(ends[0]) <= value <= read(ends[-1])

    def kinds(triplet):
        kind = {"positive": "praise", "negative": "complaint", "neutral": "neutral"}[triplet["sentiment"]]
        return {kind, "request"} if triplet["request"] else {kind}

    of_review = {
        "group": lambda review, name: review["shop"] == name,
        "rating": lambda review, limits: within(review["stars"], limits, int),
        "period": lambda review, limits: within(review["date"], limits, str),
        "search": lambda review, words: all(word in review["text"].lower() for word in words.split()),
    }
    of_point = {
        "topic": lambda triplet, name: (triplet["topic"] or "(no topic)") == name,
        "aspect": lambda triplet, name: (triplet["aspect"] or "(no aspect named)") == name,
        "opinion": lambda triplet, words: triplet["opinion"] == words,
        "sentiment": lambda triplet, kind: kind in kinds(triplet),
    }

    def rows(address, points=True):
        filters = dict(parse_qsl(address.lstrip("#")))
        asked = [name for name in of_point if name in filters and points]
        return [
            row
            for row, review in enumerate(chain)
            if all(test(review, filters[name]) for name, test in of_review.items() if name in filters)
            and (not asked or any(all(of_point[name](t, filters[name]) for name in asked) for t in review["triplets"]))
        ]

    return rows


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def context(browser):
    return browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture(scope="session")
def chain_report(summary):
    return render_report(summary)


@pytest.fixture
def show(context, tmp_path, chain_report):
    """Opens a report, by default the chain's. The test fails if the page logs an error or asks for anything else."""
    page, problems = context.new_page(), []
    path = tmp_path / "report.html"
    page.set_default_timeout(15_000)
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url.startswith((path.as_uri(), "data:")) or problems.append(request.url))

    def open_report(address="", html=chain_report):
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri() + address)
        page.wait_for_selector("body.ready")
        return page

    yield open_report
    page.close()
    assert problems == []
