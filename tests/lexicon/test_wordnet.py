from pathlib import Path

import pyarrow as pa
import pytest

from lexboot.cli.seeds import app
from lexboot.errors import LexbootError
from lexboot.lexicon.seed_files import read_seeds
from lexboot.lexicon.wordnet import WordNet
from lexboot.location import Location
from lexboot.store.store import Store, write_parquet
from tests.lexicon.lexicon_support import run

FOLDER = Path("/usr/share/wordnet")


@pytest.fixture(scope="module")
def wordnet():
    if not (FOLDER / "data.noun").exists():
        pytest.skip("wordnet-base is not installed")
    return WordNet(FOLDER)


@pytest.mark.parametrize(
    ("senses", "kept"),
    [
        ("only", {"ethanol"}),
        ("first", {"ethanol", "solution"}),
        ("any", {"ethanol", "solution", "lead", "As"}),
    ],
)
def test_words_with_several_senses(wordnet, senses, kept):
    terms = wordnet.terms(["noun.substance"], senses).terms
    assert {"ethanol", "solution", "lead", "As", "asthma"}.intersection(terms) == kept


def test_all_beneath_a_synset(wordnet):
    disease, cancer = (set(wordnet.terms([name]).terms) for name in ("Disease", "cancer.n.01"))
    assert {"breast cancer", "leukemia"} < cancer < disease
    assert "asthma" in disease - cancer


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("cancer", r"cancer\.n\.01  any malignant"),
        ("disease.n.02", r"disease\.n\.01"),
        ("noun.stuff", r"noun\.substance"),
        ("diseases", "singular"),
    ],
)
def test_unclear_sources(wordnet, source, message):
    with pytest.raises(LexbootError, match=message):
        wordnet.terms([source])


def test_no_wordnet(tmp_path):
    with pytest.raises(LexbootError, match="wordnet-base"):
        run(app, "disease", "--wordnet", tmp_path)


@pytest.mark.usefixtures("wordnet")
def test_command_keeps_the_terms_of_a_store(tmp_path):
    store = Store(tmp_path / "s", create=True)
    phrases = pa.table({"term": ["asthma", "breast cancer", "malaria", "flask"], "frequency": [2, 9, 1, 50]})
    with store.writing(), store.publishing("tables/phrases", "key") as (folder, _):
        write_parquet(phrases, folder / "part.parquet")
    arguments = [
        "disease",
        "--store",
        tmp_path / "s",
        "--min-frequency",
        2,
        "--out",
        tmp_path / "disease.txt",
    ]
    assert "absent in the store" in run(app, *arguments).stderr
    assert read_seeds(Location.parse(tmp_path / "disease.txt")) == {"disease": ["breast cancer", "asthma"]}
    with pytest.raises(LexbootError, match="--force"):
        run(app, *arguments)
