import pytest
import typer

from aspectra.cli.app import app
from aspectra.cli.options.flags import named_command, with_flags
from aspectra.errors import parameter


@pytest.mark.parametrize(
    ("command", "named", "shown"),
    [
        ("extract", parameter("text_column"), "--text-column"),
        ("extract", parameter("header_row", 0), "--header-row 0"),
        ("extract", parameter("format", "json"), "--format json"),
        ("extract", parameter("quotes", True), "--quotes"),
        ("extract", parameter("quotes", False), "--no-quotes"),
        ("extract", parameter("resume", False), "--restart"),
        ("classify", parameter("trees"), "--tree-file"),
        ("summary", parameter("date_order", "dmy"), "--date-order dmy"),
        ("train", parameter("hub_model_id"), "--hub_model_id"),
        ("train", parameter("overwrite", True), "--overwrite true"),
        ("export", parameter("sheet"), "`sheet=`"),
    ],
)
def test_a_parameter_is_shown_as_the_commands_option(command, named, shown):
    found = named_command(typer.main.get_command(app), [command, "a.csv"])
    assert with_flags(f"Give {named}, not `text`.", found) == f"Give {shown}, not `text`."
