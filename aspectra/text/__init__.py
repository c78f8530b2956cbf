"""From raw text to the windows of tokens that a model reads, with offsets back into the text."""
