"""Known topic names that mean nearly the same. An embedding alone finds only some of them."""

from functools import cache
from importlib.resources import files

from aspectra.topics.name_lists import parse_name_lists


def family_of(name: str) -> str:
    """The general name for a lower-case name: "price" for "hidden fees". Any other name is its own family."""
    return _family_by_member().get(name, name)


def members_of(name: str) -> list[str]:
    """All the names of its family, the general one first."""
    family = family_of(name)
    return [family, *_families().get(family, ())]


def general_names() -> list[str]:
    return list(_families())


@cache
def _families() -> dict[str, list[str]]:
    path = files(__package__) / "families.txt"
    return parse_name_lists(path.read_text(encoding="utf-8"), path)


@cache
def _family_by_member() -> dict[str, str]:
    return {member: family for family, members in _families().items() for member in members}
