import json
import math
import shutil
import subprocess
import sys

import pytest

from lexboot import LexbootError, Settings, Store, api, explain, read_lexicon, similar
from lexboot.review.texts import Texts
from tests.review.review_support import SEEDS, chosen, command, open_review


def ask(root, term, name="c", **options):
    store = Store(root)
    return explain(store, read_lexicon(store, name), term, **options)


def test_a_learned_term(store):
    found = ask(store, " Methanols ")
    assert (found.term, found.status, found.label, found.rank) == ("methanol", "learned", "substance", 1)
    assert found.score == pytest.approx(math.log2(3))
    assert (found.frequency, found.doc_frequency) == (3, 2)
    (pattern,) = found.patterns
    assert (pattern.known_terms, pattern.extracts, pattern.brought_it) == (["acetone", "ethanol"], 3, True)
    sentences = {example.doc_id: example.sentence for example in found.examples}
    assert sentences.keys() == {"US1", "US2"}
    assert sentences["US1"] == "Useful solvents include ethanol, acetone and methanol."


@pytest.mark.parametrize(
    ("term", "label", "status", "words"),
    [
        ("ethanol", None, "seed", "seed of substance"),
        ("gout", "substance", "other class", "It is in disease"),
        ("toluene", None, "ranked too low", "would now score 1.000, and the last term in the list scored 1.585"),
        ("piston", "disease", "ranked too low", "both it and a term of disease"),
        ("motor", None, "under a threshold", "in no coordination pattern"),
        ("nitrate", None, "never seen", "part of: sodium nitrate"),
        ("methanl", None, "never seen", "Nearest in spelling: methanol"),
        ("a(b[*\\", None, "never seen", "never seen"),
    ],
)
def test_reasons(store, term, label, status, words):
    found = ask(store, term, label=label)
    assert found.status == status
    assert words in " ".join([found.reason, *found.notes])


def test_a_word_inside_a_longer_term_has_sentences(store):
    assert [example.sentence for example in ask(store, "nitrate").examples] == ["It is sodium nitrate."]
    assert [example.sentence for example in ask(store, "heavy").examples] == ["The motor is heavy."]
    assert list(Texts(Store(store)).places({"nitrate": ["nitrate"], "heavy": ["heavy"]}).popitem()[1]) == [
        "nitrate"
    ]  # needs no search
    assert ask(store, "trate").examples == []


def test_rejected_and_stopped_terms(store):
    open_review(store).decide("substance", "methanol", "reject")
    assert "it was rejected from substance" in ask(store, "methanol").notes[0]
    api.bootstrap(store, SEEDS | {"part": ["piston"]}, "c", chosen(stop_classes=["part"]))
    assert ask(store, "methanol").status == "rejected"
    assert "the stop class part took it" in ask(store, "shaft").reason


def test_a_frequency_threshold(tiny_store, tmp_path):
    store = shutil.copytree(tiny_store, tmp_path / "store", symlinks=True)
    api.extract(store, settings=Settings.load(extract={"coordination": {"min_term_frequency": 2}}))
    found = ask(store, "toluene")
    assert found.reason == "It is out: its frequency is 1, and min_term_frequency is 2."
    assert "tables have changed" in found.notes[0]


@pytest.mark.parametrize("arguments", [{"term": " "}, {"term": "x" * 600}, {"term": "gout", "label": "metal"}])
def test_refusals(store, arguments):
    with pytest.raises(LexbootError):
        ask(store, **arguments)


def test_similar(store, caplog):
    assert [near.term for near in similar(Store(store), ["Ethanol"])] == ["toluene", "methanol", "acetone"]
    assert [near.term for near in similar(Store(store), ["ethanol", "acetone", "etanol"], 1)] == ["methanol"]
    assert "nearest: ethanol" in caplog.text
    with pytest.raises(LexbootError, match="'motor' is not among the coordination terms"):
        similar(Store(store), ["motor"])


def test_commands(store):
    text = command("explain", "methanol", "--store", store, "--name", "c").stdout
    assert "brought it, with 2 of 3 known: acetone; ethanol" in text
    assert "US2 A <i>title</i>" in text
    assert json.loads(command("explain", "--json", "--store", store, "--name", "long", "--", "-CH3").stdout)["rank"]
    assert "eczema" in command("similar", "asthma", "--store", store).stdout


def test_nothing_heavy_is_imported(store, tmp_path):
    commands = [
        ["explain", "methanol", "--name", "c"],
        ["similar", "ethanol"],
        ["tag", "--text", "ethanol", "--name", "c"],
        ["report", "--out", str(tmp_path / "r.html"), "--name", "c"],
        ["review", "--out", str(tmp_path / "r.xlsx"), "--name", "c"],
    ]
    program = f"""import sys; from lexboot.cli import build_app
for words in {commands}: build_app()([*words, "--store", sys.argv[1]], standalone_mode=False)
print({{"pyspark", "numba", "pandas", "sklearn"}} & set(sys.modules))
import pyarrow; print(pyarrow.table({{"a": [1]}}).to_pandas().shape)"""
    done = subprocess.run([sys.executable, "-c", program, store], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-2:] == ["set()", "(1, 1)"]
