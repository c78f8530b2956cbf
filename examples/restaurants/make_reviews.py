"""Writes reviews.csv: made-up reviews of a restaurant chain, with known things for the report to find."""

import csv
import random
import re
from datetime import date, timedelta
from pathlib import Path

import yaml

FOLDER = Path(__file__).parent
SENTENCES = yaml.safe_load((FOLDER / "sentences.yaml").read_text(encoding="utf-8"))
BRANCHES = {"Harbour": 32, "Market Square": 28, "Old Mill": 22, "Station Road": 18}
STARS_LOST = {"waiting": 1.5, "staff": 2.6, "food": 1.4, "price": 0.3, "noise": 0.6, "cleanliness": 1.6}
STARS_LOST |= {"booking": 1.7, "delivery": 1.8, "portions": 0.4}
REQUESTS = {"vegan": 0.05, "hours": 0.02, "seating": 0.012}
PRAISE = {"food": 0.55, "staff": 0.32, "atmosphere": 0.2, "desserts": 0.12, "drinks": 0.1, "price": 0.08}
PRAISE |= {"waiting": 0.08}

draw = random.Random(0)


def complaint_shares(day: date, branch: str) -> dict[str, float]:
    is_autumn = day >= date(2025, 9, 1)
    return {
        "waiting": (0.5 if branch == "Harbour" else 0.14) if is_autumn else 0.07,
        "staff": 0.05,
        "food": 0.08,
        "price": 0.15,
        "noise": 0.24 if branch == "Old Mill" else 0.03,
        "cleanliness": 0.09 if day < date(2025, 4, 1) else 0.015,
        "booking": 0.11 if day >= date(2025, 11, 1) else 0,
        "delivery": 0.25 if (day.year, day.month) == (2025, 2) else 0.02,
        "portions": 0.04,
    }


def sentence(patterns: list[str]) -> str:
    return re.sub(r"\{(.*?)\}", lambda choices: draw.choice(choices[1].split("|")), draw.choice(patterns))


def review(day: date, branch: str) -> tuple[int, str]:
    """Its stars and its text."""
    complaints = [topic for topic, share in complaint_shares(day, branch).items() if draw.random() < share]
    stars = max(1, min(5, round(draw.gauss(4.7 - sum(map(STARS_LOST.get, complaints)), 0.45))))
    praise = [topic for topic, share in PRAISE.items() if topic not in complaints and draw.random() < share * stars / 4]
    parts = [SENTENCES["openings"]] if draw.random() < 0.55 else []
    parts += [SENTENCES["praise"][topic] for topic in praise or ([] if complaints else ["food"])]
    parts += [SENTENCES["complaints"][topic] for topic in complaints]
    parts += [SENTENCES["requests"][topic] for topic, share in REQUESTS.items() if draw.random() < share]
    if stars != 3 and draw.random() < 0.35:
        parts.append(SENTENCES["verdicts"]["good" if stars > 3 else "bad"])
    return stars, " ".join(map(sentence, parts))


def main() -> None:
    rows: dict[str, list[object]] = {}
    while len(rows) < 1500:
        day = date(2024, 7, 1) + timedelta(draw.randrange(549))
        (branch,) = draw.choices(list(BRANCHES), list(BRANCHES.values()))
        stars, text = review(day, branch)
        rows.setdefault(text, [day, branch, stars, text])
    export = list(rows.values())
    export += [[*draw.choice(export)[:2], 4, text] for text in SENTENCES["other_languages"]]
    export += draw.sample([row for text, row in rows.items() if len(text) > 150], 6)  # Posted twice.
    with (FOLDER / "reviews.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([["date", "branch", "stars", "review"], *sorted(export)])


if __name__ == "__main__":
    main()
