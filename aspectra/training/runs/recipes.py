"""Recipes: YAML files of flags, for one run or for several stages in a row."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from aspectra.errors import AspectraError

Settings = Mapping[str, Any]


class Recipe(NamedTuple):
    """A command line, taken apart. Each part overrides the one before it."""

    common: Settings
    stages: Mapping[str, Settings]
    flags: Sequence[str]

    @classmethod
    def read(cls, argv: Sequence[str]) -> "Recipe":
        """From `[RECIPE.yaml] [FLAGS]`."""
        if not argv or argv[0].startswith("-"):
            return cls({}, {}, argv)
        path = Path(argv[0])
        common = _read_settings(path)
        stages = common.pop("stages", {})
        if not isinstance(stages, dict) or not all(isinstance(stage, dict) for stage in stages.values()):
            raise AspectraError(f"In {path}, `stages` should hold each stage's name, and under that its flags.")
        return cls(common, {str(name): stage for name, stage in stages.items()}, argv[1:])

    def without_stages(self) -> list[str]:
        return [*_as_flags(self.common), *self.flags]

    def runs(self, folder: Path) -> list[tuple[Path, list[str]]]:
        """Each stage's folder and flags. The last is saved in `folder`, the others in its subfolders.

        A stage's `model` or `teacher` may be the name of an earlier stage.
        """
        runs = []
        earlier: dict[str, str] = {}
        for number, (name, stage) in enumerate((self.stages or {"": {}}).items(), 1):
            place = folder / f"stage-{name}" if number < len(self.stages) else folder
            flags = [*_as_flags({**self.common, **stage}), *self.flags, "--output_dir", str(place)]
            if str(stage.get("model")) in earlier:
                flags += ["--model", earlier[str(stage["model"])], "--backbone", ""]
                flags += ["--keep_layers", "0", "--keep_feed_forward", "0"]  # The earlier stage has cut it.
            if not earlier.keys().isdisjoint(teachers := _values(stage.get("teacher"))):
                flags += ["--teacher", *(earlier.get(teacher, teacher) for teacher in teachers)]
            if number < len(self.stages):
                flags += ["--export", "false", "--int8_weights", "false", "--push_to_hub", "false"]
            runs.append((place, flags))
            earlier[name] = str(place)
        return runs


class _Loader(yaml.SafeLoader):
    def construct_yaml_bool(self, node: Any) -> Any:
        """A bare `no` stays a word: it is also a strategy, and Norwegian. Flags that are switches read it as false."""
        return "no" if node.value.lower() == "no" else super().construct_yaml_bool(node)

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        """Refuse a repeated key. PyYAML would keep its last value, and lose a corpus or a stage."""
        names = [key.value for key, _ in node.value]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise yaml.YAMLError(f"`{repeated[0]}` is given twice. For several values, give a list.")
        return super().construct_mapping(node, deep)


_Loader.add_constructor("tag:yaml.org,2002:bool", _Loader.construct_yaml_bool)


def _read_settings(path: Path, extenders: tuple[Path, ...] = ()) -> dict[str, Any]:
    """A recipe's own settings, over those of the one that it `extends`."""
    if path.resolve() in extenders:
        raise AspectraError(f"{path} extends itself.")
    try:
        settings = yaml.load(path.read_bytes(), _Loader)
    except yaml.YAMLError as error:
        raise AspectraError(f"{path} is not YAML: {' '.join(str(error).split())}") from error
    if not isinstance(settings, dict):
        raise AspectraError(f"{path} is not a recipe: it should hold lines such as `dataset: aste-v2/14res`.")
    if parent := settings.pop("extends", None):
        return _read_settings(path.parent / str(parent), (*extenders, path.resolve())) | settings
    return settings


def _as_flags(settings: Settings) -> list[str]:
    flags = []
    for name, value in settings.items():
        if value is not None:
            flags += [f"--{name}", *_values(value)]
    return flags


def _values(value: Any) -> list[str]:
    return [*map(str, value if isinstance(value, list) else [value])]
