"""The files of a checkpoint folder, and the version of their format."""

from aspectra.errors import AspectraError

FORMAT_VERSION = 1

WEIGHTS_FILE = "model.safetensors"
GRAPH_FILE = "model.onnx"
TERMS_FILE = "store_terms.json"


def check_format_version(version: int, checkpoint: object) -> None:
    if version > FORMAT_VERSION:
        raise AspectraError(
            f"{checkpoint} has format version {version}, and this Aspectra reads up to {FORMAT_VERSION}. Upgrade it."
        )
