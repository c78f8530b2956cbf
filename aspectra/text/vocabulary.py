"""Whether a tokenizer can be a model's own."""

from aspectra.errors import AspectraError


def check_vocabulary(tokens: int, embeddings: int, model: object) -> None:
    """Without tokenizer.json, transformers makes a tokenizer of only the special tokens, to which no word is known.

    Some backbones have a few more embeddings than tokens.
    """
    if 2 * tokens < embeddings:
        raise AspectraError(
            f"The tokenizer has {tokens:,} tokens, and {model or 'the model'} has {embeddings:,}. "
            "Its own tokenizer.json is missing, or was replaced."
        )
