"""The models. Each takes tensors and returns tensors."""

# This import registers the models, which imports their modules. That must not happen halfway through one of them.
import transformers  # noqa: F401
