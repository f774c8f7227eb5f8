import json
import random
from itertools import product

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from lexboot.cli.evaluate import app
from lexboot.errors import LexbootError
from lexboot.lexicon.evaluate import Counts, evaluate, p_value
from lexboot.lexicon.gold import Document, Gold, Span, read_gold
from lexboot.lexicon.judgements import agreement, density
from lexboot.location import Location
from tests.lexicon.lexicon_support import lexicon_rows, reference_scorer, run, store_with

ROWS = lexicon_rows(substance=["ethanol", "acid", "acetic acid", "flask"])
RECORD = {"text": "Ethanol and acetic acid in a flask", "spans": [[0, 7, "Chemical"], [12, 23, "Chemical"]]}


@pytest.fixture
def gold_file(tmp_path):
    file = tmp_path / "gold.jsonl"
    file.write_text("\n".join(json.dumps({"id": n, **RECORD}) for n in range(20)))
    return file


def test_scores_worked_by_hand():
    spans = [Span(0, 7, "substance"), Span(12, 23, "substance")]
    gold = Gold("g", [Document("0", ""), Document("1", RECORD["text"], spans)])
    scores = evaluate({"c": ROWS}, gold, [2, 1])
    assert [(s.size, s.terms) for s in scores] == [(0, 1), (1, 2), (2, 3), (None, 4)]
    assert [(s.exact.precision, s.exact.recall) for s in scores] == [(1, 0.5), (0.5, 0.5), (1, 1), (2 / 3, 1)]
    assert [s.token.f1 for s in scores] == [2 / 4, 4 / 5, 1, 6 / 7]
    assert scores[-1].exact.tagged.tolist() == [0, 3]


@pytest.mark.parametrize("name", ["bc5cdr", "patents-chem"])
def test_exact_figures_equal_the_reference(shared, tmp_path, name):
    file = shared / "data" / "gold" / f"{name}.jsonl.gz"
    gold, generator, classes = read_gold(Location.parse(file)), random.Random(0), {}
    for label in sorted(gold.labels):
        pieces = [
            generator.choice([str, str.lower])(d.text[start : end + generator.choice([0, 0, 5])])
            for d in gold.documents
            for start, end, other in d.spans
            if other == label
        ]
        classes[label] = generator.sample(pieces, 2000)
    rows = lexicon_rows(10, **classes)
    store_with(tmp_path, c=rows)
    scores = evaluate({"c": rows}, gold, [300])
    for size in (0, 300, None):
        ours = {s.label: (s.exact.precision, s.exact.recall, s.exact.f1) for s in scores if s.size == size}
        assert ours == reference_scorer(shared)["score"](tmp_path / "lexicons" / "c", file, size)


def test_randomisation_approaches_the_exact_test():
    a = np.array([[1, 2, 3], [0, 1, 2], [2, 2, 4], [1, 3, 1], [0, 0, 2], [1, 1, 1], [3, 4, 3]])
    b = np.array([[3, 3, 3], [1, 1, 2], [2, 5, 4], [1, 1, 1], [2, 3, 2], [1, 1, 1], [2, 2, 3]])

    def gap(swaps):
        return abs(Counts(*np.where(swaps, a.T, b.T)).f1 - Counts(*np.where(swaps, b.T, a.T)).f1)

    exact = np.mean([gap(swaps) >= gap([0] * 7) - 1e-12 for swaps in product([0, 1], repeat=7)])
    first, second = Counts(*a.T), Counts(*b.T)
    assert p_value(first, second) == p_value(first, second) == pytest.approx(exact, abs=0.02)
    assert p_value(first, first) == 1


def test_kappa_equals_scikit_learns():
    marks = np.random.default_rng(0).random((2, 60)) < 0.3
    marks[1, :30] = marks[0, :30]
    first, second = (
        Gold("g", [Document("1", "a " * 60, [Span(2 * n, 2 * n + 1, "s") for n in np.flatnonzero(row)])])
        for row in marks
    )
    assert agreement(first, second)[0].kappa == pytest.approx(cohen_kappa_score(*marks))
    with pytest.raises(LexbootError, match="differ in the text"):
        agreement(first, Gold("h", [Document("1", "b")]))
    with pytest.raises(LexbootError, match="in common"):
        agreement(first, Gold("h", [Document("2", "b")]))


def test_density():
    rows = lexicon_rows(weapon=[f"gun{n}" for n in range(71)])
    members = {"weapon": ["gun0", "GUN1", "gun50s", "gun70", "knife"]}
    bands = density(rows, members)
    assert [(b.first, b.last, b.members_so_far, b.density) for b in bands] == [
        (1, 50, 2, 0.04),
        (51, 70, 3, 0.05),
    ]
    assert [b.members for b in density(rows, members, top=51, with_seeds=True)] == [2, 1]


def test_command_compares_sizes_and_lexicons(tmp_path, gold_file):
    store_with(tmp_path / "s", a=ROWS, b=ROWS[:2])
    arguments = [gold_file, "--store", tmp_path / "s", "--name", "a", "--name", "b@1", "--size", 2]
    with pytest.raises(LexbootError, match="--map"):
        run(app, *arguments)
    arguments += ["--map", "Chemical=substance"]
    result = json.loads(run(app, *arguments, "--json").stdout)
    assert [round(score["exact"]["f1"], 2) for score in result["scores"]] == [0.67, 1, 0.8, 0.67, 0.5, 0.5]
    p = {(*c["first"].values(), *c["second"].values()): c["p"] for c in result["comparisons"]}
    assert p["a", 0, "b@1", 0] == p["b@1", 2, "b@1", None] == 1
    assert max(p["a", 0, "a", 2], p["a", 0, "a", None], p["a", 2, "b@1", 2]) < 0.001
    lines = [" ".join(line.split()) for line in run(app, *arguments).stdout.splitlines()]
    assert "all 4 0.667 1.000 0.800 0.750 1.000 0.857 <0.001 <0.001" in lines
    assert "2 -0.500 <0.001" in lines


def test_command_gives_kappa_and_density(tmp_path, gold_file):
    assert run(app, gold_file, gold_file, "--kappa").stdout.split()[-5:] == [
        "chemical",
        "20",
        "140",
        "1.000",
        "1.000",
    ]
    store_with(tmp_path / "s", a=ROWS)
    (tmp_path / "substance.txt").write_text("acid\nacetic acid")
    output = run(app, "--store", tmp_path / "s", "--words", tmp_path / "substance.txt").stdout
    assert output.split()[-4:] == ["1-3", "2", "0.667", "2"]


@pytest.mark.parametrize("arguments", [[], ["a"], ["a", "--kappa"], ["--store", "s"], ["a", "--map", "x"]])
def test_command_says_what_is_missing(arguments):
    with pytest.raises(LexbootError, match=r"--store|--kappa|--map"):
        run(app, *arguments)
