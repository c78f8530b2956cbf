"""The public corpora, as `datasets` builders."""
