"""The transformers tasks, thin over `aspectra.inference`."""

# This import registers the tasks, which imports their modules. That must not happen halfway through one of them.
import transformers.pipelines  # noqa: F401
