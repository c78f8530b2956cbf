"""Which of the user's names stand for verdicts on the whole product."""

import re

_ON_THE_WHOLE = re.compile(
    r"(overall|general)( (experience|impression|satisfaction|sentiment|verdict|opinion|feedback|rating)s?)?"
    r"|(customer )?satisfaction|would recommend"
)
_ON_A_WHOLE = re.compile(rf"{_ON_THE_WHOLE.pattern}|.+ (?=overall|general)({_ON_THE_WHOLE.pattern})")


def is_on_the_whole(name: str) -> bool:
    """Such as "Overall" or "brand.general-satisfaction". A topic of that name is no cause of a rating."""
    return bool(_ON_THE_WHOLE.fullmatch(" ".join(re.findall(r"[^\W_]+", re.split("[.>]", name.lower())[-1]))))


def may_take_verdicts(hint: str) -> bool:
    """Also a name such as "hotel general", which may as well be about one part."""
    return bool(_ON_A_WHOLE.fullmatch(hint.lower()))
