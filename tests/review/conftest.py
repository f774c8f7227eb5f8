import shutil
import threading

import pytest

from lexboot import api
from lexboot.review.server import ReviewServer
from lexboot.review.view import Cursor
from tests.lexicon.lexicon_support import AWKWARD
from tests.review.review_support import SEEDS, TEXTS, chosen, open_review, publish


@pytest.fixture(scope="session")
def tiny_store(spark, write_corpus, tmp_path_factory):
    """`c` has one learned term a class. `long` is written by hand: awkward terms, then `term 1` to `term 120`."""
    folder = tmp_path_factory.mktemp("tiny")
    documents = [{"id": f"US{n}", "title": "A <i>title</i>", "text": text} for n, text in enumerate(TEXTS, 1)]
    corpus = write_corpus(folder / "corpus.jsonl", documents)
    api.run(corpus, folder / "store", SEEDS, "c", chosen(size=1))
    substances = ["ethanol", "methanol", *AWKWARD, *(f"term {n}" for n in range(1, 121))]
    publish(folder / "store", "long", substance=substances, disease=["asthma", "gout"])
    return folder / "store"


@pytest.fixture
def store(tiny_store, tmp_path):
    return shutil.copytree(tiny_store, tmp_path / "my störe #1 50%", symlinks=True)


@pytest.fixture
def server(store):
    with ReviewServer(open_review(store, "long"), Cursor("substance")) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()
