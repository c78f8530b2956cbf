"""Writes the teacher's sentiments for known aspects in unlabelled sentences: python label.py TEACHER OUTPUT.jsonl"""

import sys
from pathlib import Path

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.label_files import write_json_lines
from aspectra.inference import AspectClassifier
from aspectra.tables import atomic_output
from aspectra.training.data.aspect_lexicon import aspect_lexicon, known_aspects
from aspectra.training.distillation.sentences import sample_sentences

MEMD = [f"memd-absa/{name}" for name in ("restaurant", "laptop", "hotel")]
DMASTE = [f"dmaste/{name}" for name in ("electronics", "beauty", "fashion", "home")]
LABELLED = ["semeval/14res", "semeval/14lap", "mams/atsa", *MEMD, *DMASTE]
# All the sentences of the first corpora are taken, and a sample of the others'.
WHOLE = ["unlabeled-yelp/restaurant", "unlabeled-yelp/hotel", "unlabeled-amazon/electronics", *MEMD, *DMASTE]
SAMPLED = [f"unlabeled-amazon/{name}" for name in ("book", "fashion", "grocery", "home", "pet", "toy")]
SAMPLE, MAX_WORDS = 50_000, 45

teacher, output = sys.argv[1:]
with atomic_output(Path(output)) as path:
    lexicon = aspect_lexicon(example for name in LABELLED for example in load_corpus(name)["train"].to_list())
    sentences = sample_sentences(WHOLE, sys.maxsize, MAX_WORDS, 0) + sample_sentences(SAMPLED, SAMPLE, MAX_WORDS, 0)
    distinct = dict.fromkeys(sentences)
    items = [{"text": text, "aspects": found} for text in distinct if (found := known_aspects(text, lexicon))]
    results = AspectClassifier.load(teacher).classify(items)
    write_json_lines(
        path,
        (
            {"text": item["text"], "triplets": [result for result in found if result["sentiment"]]}
            for item, found in zip(items, results, strict=True)
        ),
    )
print(f"Labelled {len(items):,} sentences, with {len(lexicon):,} terms.", file=sys.stderr)
