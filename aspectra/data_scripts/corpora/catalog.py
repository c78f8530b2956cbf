"""Every corpus: its name, its files, its reader, and whom to credit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from aspectra.data_scripts.corpora import formats
from aspectra.errors import AspectraError
from aspectra.schema import Convention, Example

SPLITS = ("train", "validation", "test")


@dataclass(frozen=True)
class Source:
    """A release of one or more corpora. The licence is what its repository states."""

    description: str
    credit: str
    license: str = "none stated"

    def __str__(self) -> str:
        return f"{self.description}\nCredit: {self.credit}. Licence: {self.license}."


@dataclass(frozen=True)
class Corpus:
    """`files` has a path for each split, relative to the data folder. `convention` says what counts as a triplet."""

    source: Source
    read: Callable[..., Iterator[Example]]  # Takes a path and, where the splits share a file, the split.
    files: dict[str, str]
    convention: Convention = "explicit"

    def read_split(self, split: str, path: Path) -> Iterator[Example]:
        return self.read(path, split) if len(set(self.files.values())) < len(self.files) else self.read(path)

    @property
    def is_published(self) -> bool:
        """Whether anyone can download it. The others load from a local folder only."""
        return self.source not in (_HE, _POINTS, _RATED)


def _files(pattern: str, *parts: str | None) -> dict[str, str]:
    return {split: pattern.format(part) for split, part in zip(SPLITS, parts, strict=True) if part}


_ASTE_V1 = Source("Triplets in SemEval sentences, first version (D_a).", "Peng et al. 2020")
_ASTE_V2 = Source("Triplets in SemEval sentences, revised (D_b).", "Xu et al. 2020, on Fan et al. 2019")
_ASOTE = Source(
    "SemEval-2014 with the sentences that hold no triplet. Conflict aspects with no opinion are left out.",
    "Li, Wang and Zhong 2022",
    "MIT",
)
_SEMEVAL = Source(
    "Aspects and sentiments, no opinions. Conflict aspects are left out.", "Pontiki et al. 2014 to 2016", "not seen"
)
_DMASTE = Source("Triplets in whole Amazon reviews, with implicit aspects.", "Xu et al. 2023", "MIT")
_MEMD = Source("Triplets with implicit aspects and opinions. Categories are left out.", "Cai et al. 2023")
_MAMS = Source("Several aspects of mixed sentiment in a sentence, no opinions.", "Jiang et al. 2019", "Apache-2.0")
_POLISH = Source("Triplets in Polish hotel reviews, first fold.", "NaIwo/Polish-ASTE-Datasets", "CC BY 4.0")
_FABSA = Source("App and Trustpilot reviews with topics and their sentiments, no terms.", "Kontonatsios et al. 2023")
_SHORTEST = f"The {formats.SHORTEST_DOCUMENTS:,} shortest distinct"
_AMAZON = Source(f"{_SHORTEST} Amazon reviews, unlabelled.", "Xu et al. 2023", "MIT")
_YELP = Source(f"{_SHORTEST} Yelp sentences, unlabelled.", "Li et al. 2019", "MIT")
_HE = Source(f"{_SHORTEST} documents, unlabelled, from your own copy.", "He et al. 2018", "not seen")
_POINTS = Source(
    "Reviews with complaints, praise, requests and topics, model-labelled. Not published: from your own copy.",
    "the reviews' writers and collectors",
    "not cleared",
)
_RATED = Source("Reviews with no labels. Not published: from your own copy.", _POINTS.credit, _POINTS.license)
_RATED_DOMAINS = (
    *("airlines", "airport_lounges", "apps_banking", "apps_delivery", "apps_ride_hailing", "apps_social"),
    *("banks_services", "beauty", "coffee_shops", "doctors", "electronics", "employers", "games", "hospitals"),
    *("hotels", "insurance", "medicines", "online_shops", "phones", "rentals", "restaurants"),
)

_USUAL = ("train", "dev", "test")
_ASTE_V1_PREFIXES = {"14res": "", "14lap": "", "15res": "15rest_", "16res": "16rest_"}
_SEMEVAL_FILES = {
    "14res": _files("semeval/14/rest/Restaurants_{}.xml", "Train_v2", None, "Test_Gold"),
    "14lap": _files("semeval/14/laptop/{}.xml", "Laptop_Train_v2", None, "Laptops_Test_Gold"),
    "15res": _files("semeval/15/rest/{}.xml", "ABSA-15_Restaurants_Train_Final", None, "ABSA15_Restaurants_Test"),
    "16res": _files("semeval/16/rest/{}", "ABSA16_Restaurants_Train_SB1_v2.xml", None, "EN_REST_SB1_TEST.xml.gold"),
}
_DMASTE_SPLITS = dict.fromkeys(("beauty", "electronics", "fashion", "home"), _USUAL) | dict.fromkeys(
    ("book", "grocery", "pet", "toy"), (None, "dev", "test")
)

CORPORA: dict[str, Corpus] = {
    **{
        f"aste-v1/{name}": Corpus(_ASTE_V1, formats.read_aste_v1, _files(f"aste-v1/{name}/{prefix}{{}}.txt", *_USUAL))
        for name, prefix in _ASTE_V1_PREFIXES.items()
    },
    **{
        f"aste-v2/{name}": Corpus(_ASTE_V2, formats.read_aste_v2, _files(f"aste-v2/{name}/{{}}_triplets.txt", *_USUAL))
        for name in ("14res", "14lap", "15res", "16res")
    },
    **{
        f"asote-v2/{name}": Corpus(
            _ASOTE, formats.read_asote, _files(f"asote-v2/{folder}/asote_gold_standard/{{}}.txt", *_USUAL)
        )
        for name, folder in (("14res", "rest14"), ("14lap", "lapt14"))
    },
    **{f"semeval/{name}": Corpus(_SEMEVAL, formats.read_semeval, files) for name, files in _SEMEVAL_FILES.items()},
    **{
        f"dmaste/{name}": Corpus(_DMASTE, formats.read_aste_v2, _files(f"dmaste/{name}/{{}}.txt", *parts))
        for name, parts in _DMASTE_SPLITS.items()
    },
    **{
        f"memd-absa/{name}": Corpus(
            _MEMD, formats.read_memd, _files(f"memd-absa/{name.title()}/{{}}.json", "Train", "Dev", "Test")
        )
        for name in ("restaurant", "laptop", "hotel")
    },
    "mams/atsa": Corpus(_MAMS, formats.read_semeval, _files("mams/MAMS-ATSA/raw/{}.xml", "train", "val", "test")),
    "fabsa": Corpus(_FABSA, formats.read_fabsa, dict.fromkeys(SPLITS, "fabsa/fabsa_dataset.csv"), "complete"),
    "polish-aste/hotels": Corpus(
        _POLISH,
        formats.read_aste_v2,
        _files("polish-aste/hotels_dataset/folds_list/fold_1/{}.txt", "train", "valid", "test"),
    ),
    **{
        f"unlabeled-amazon/{name}": Corpus(
            _AMAZON, formats.read_rated_documents, {"train": f"unlabeled/dmaste-amazon/{name}.txt"}
        )
        for name in ("book", "electronics", "fashion", "grocery", "home", "pet", "toy")
    },
    **{
        f"unlabeled-yelp/{name}": Corpus(
            _YELP, formats.read_category_sentences, {"train": f"unlabeled/mgan-yelp/{name}/test.txt"}
        )
        for name in ("restaurant", "hotel")
    },
    **{
        f"unlabeled-he/{name}": Corpus(_HE, formats.read_documents, {"train": f"data_doc/{name}_large/text.txt"})
        for name in ("yelp", "electronics")
    },
    "review-points/seen": Corpus(_POINTS, formats.read_points, _files("review-points/{}.jsonl", *_USUAL), "complete"),
    "review-points/unseen": Corpus(
        _POINTS, formats.read_points, _files("review-points/unseen-{}.jsonl", None, "dev", "test"), "complete"
    ),
    **{
        f"rated-reviews/{name}": Corpus(_RATED, formats.read_reviews, {"train": f"rated-reviews/{name}.jsonl"})
        for name in _RATED_DOMAINS
    },
}


def find_corpus(name: str) -> Corpus:
    if name not in CORPORA:
        closest = "".join(f" (the closest is {match})" for match in get_close_matches(name, CORPORA, n=1))
        raise AspectraError(f"There is no corpus {name!r}{closest}. `aspectra data` lists them all.")
    return CORPORA[name]
