"""How many CPU threads compute."""

from aspectra.errors import AspectraError, parameter


def usable_cores() -> int:
    """The cores that this process may use, within its CPU affinity and its container's quota."""
    from loky import cpu_count  # The import takes a twentieth of a second, which a run on a GPU can save.

    return cpu_count()


def check_threads(threads: int | None) -> None:
    if threads is not None and not (isinstance(threads, int) and threads >= 1):
        raise AspectraError(f"{parameter('threads')} is {threads!r}; it must be a whole number, at least 1.")
