"""A library error names Python parameters. A command shows its own options in their place."""

import re
import shlex
from collections.abc import Sequence
from typing import Any

from aspectra.errors import PARAMETER

# Where a command's option is not simply the parameter's name with dashes.
_OPTION_NAMES = {"trees": "tree_file", "text_columns": "text_column"}


def named_command(app: Any, arguments: Sequence[str]) -> Any:
    """The command of a group, or of a group inside it, that `arguments` run."""
    for argument in arguments:
        app = getattr(app, "commands", {}).get(argument, app)
    return app


def with_flags(message: str, command: Any) -> str:
    """The message for someone who ran `command`. A parameter that has no option there is left as it is."""
    return PARAMETER.sub(lambda match: _flag(match, command), message)


def _flag(match: re.Match[str], command: Any) -> str:
    name, value = match[1], match[2].strip("'\"")
    shown = f" {shlex.quote(value)}" if value else ""
    name = _OPTION_NAMES.get(name, name)
    if command.context_settings.get("ignore_unknown_options"):  # Training's flags are spelled as in transformers.
        return f"--{name}{shown.lower() if value in ('True', 'False') else shown}"
    flag = f"--{name.replace('_', '-')}"
    for option in command.params:
        if option.param_type_name == "option" and (option.name == name or flag in option.opts):
            if not option.is_flag:
                return max(option.opts, key=len) + shown
            if value != "False":
                return option.opts[0]
            return option.secondary_opts[0] if option.secondary_opts else f"no {option.opts[0]}"
    return match[0]
