"""What a request holds, and the words for one that does not fit."""

from collections.abc import Mapping
from typing import Annotated, Any, NotRequired

from pydantic import BaseModel, ConfigDict, Field, SkipValidation
from typing_extensions import TypedDict  # Before Python 3.12, pydantic reads no other.

from aspectra.errors import AspectraError


class TooLargeError(AspectraError):
    """A request is past one of the server's limits."""


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _Parameters(_Strict):
    any_language: bool | None = Field(None, description="Also read texts in languages that the model does not know.")
    batch_size: int | None = Field(None, ge=1, exclude=True, description="Ignored: the server makes its own batches.")


class ExtractParameters(_Parameters):
    """One that is left out, or null, has the value that the server was started with."""

    threshold: float | None = Field(None, ge=0, le=1, description="The lowest score to keep.")
    explicit: bool | None = Field(None, description="Find only evaluative words about a named aspect.")
    evidence: bool | None = Field(None, description="Add the training triplets that the model consulted.")
    # Never a string, which the extractor would take for the name of a file.
    topics: dict[str, list[str] | str | None] | list[str] | None = Field(
        None, description="Your own topics: hints by name, or a list of names."
    )


class Offsets(TypedDict):
    start: int
    end: int


class Item(TypedDict):
    text: str
    aspects: NotRequired[list[str | Offsets]]


class ClassifyParameters(_Parameters):
    aspects: Annotated[list[str | Offsets] | str | None, SkipValidation] = Field(
        None, description="The aspects of each input that has none of its own."
    )
    explain: bool | None = Field(None, description="Add each hop's attention to each word.")
    trees: str | None = Field(None, description="For a model on constituency trees, those of the texts, in brackets.")


# The inputs are checked by the models' own code, so that the server takes just what the pipelines take.
class ExtractBody(_Strict):
    model_config = ConfigDict(json_schema_extra={"examples": [{"inputs": "Great food but the service is horrible."}]})

    inputs: Annotated[str | list[str], SkipValidation]
    parameters: ExtractParameters | None = None


class ClassifyBody(_Strict):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"inputs": {"text": "The soup was cold.", "aspects": ["soup"]}}]}
    )

    inputs: Annotated[Item | str | list[Item | str], SkipValidation]
    parameters: ClassifyParameters | None = None


class Failure(BaseModel):
    error: str


def describe(error: Mapping[str, Any], body: type[BaseModel], parameters: type[BaseModel]) -> str:
    """One of pydantic's errors as a sentence."""
    place = error["loc"][1:3]
    name = f"{'.'.join(map(str, place)):.80}"
    if error["type"] == "json_invalid":
        return f"The body is not JSON: {error['ctx']['error']} at character {name}."
    if not place:
        return 'The body must be a JSON object, as in {"inputs": "The soup was cold."}.'
    if error["type"] == "missing":
        return f"The body has no {name!r}."
    if error["type"] == "extra_forbidden":
        known = (parameters if len(place) > 1 else body).model_fields
        return f"There is no {name!r}. Expected one of: {', '.join(known)}."
    expected = {
        "parameters": "It should be an object",
        "parameters.topics": "It should be a list of names, or an object with a list of hints for each name",
    }
    return f"{name} is not valid. {expected.get(name, error['msg'])}."
