"""Figures and sentences that the terminal and the page share."""

from datetime import date

from aspectra.reporting.results import Summary


def percent(share: float) -> str:
    """Never rounds some down to 0%, or most up to 100%."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share:.1%}".replace(".0%", "%") if share < 0.1 else f"{share:.0%}"


def points(net: float) -> str:
    """Net sentiment from −100 to +100."""
    return f"{round(100 * net):+}".replace("+0", "0").replace("-", "−")


def written(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def coverage(summary: Summary) -> str:
    if not summary.reviews:
        return "The input has no reviews."
    found = summary.reviews_with_triplets
    return f"{found:,} of {counted(summary.reviews, 'review')} ({percent(found / summary.reviews)}) gave a triplet."


def undated(summary: Summary) -> str:
    """What trends leave out, or "" if nothing."""
    parts = []
    if summary.blank_dates:
        parts.append(f"{counted(summary.blank_dates, 'review')} with no date")
    if summary.unreadable_dates:
        example = repr(summary.first_unreadable_date)
        parts.append(f"{counted(summary.unreadable_dates, 'review')} with an unreadable date, such as {example}")
    return f"Trends leave out {' and '.join(parts)}." if parts else ""


def notes(summary: Summary) -> list[str]:
    """What was read and what was left out, a sentence each."""
    return list(filter(None, (coverage(summary), undated(summary))))
