import json
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexboot import Annotator
from lexboot.patterns.features import merging
from lexboot.patterns.features.abbreviations import long_form_size
from lexboot.patterns.features.contexts import AS_HEAD, NUMBER, name_of, word_ids
from lexboot.patterns.features.profiles import profile
from lexboot.patterns.features.schema import head_word, triples
from lexboot.patterns.features.space import from_column, normalised, to_column
from tests.conftest import ROOT

ANNOTATOR = Annotator()
DEMO = [json.loads(line)["text"] for line in (ROOT / "demo/corpus.jsonl").read_text().splitlines()]


def units(*tasks, shuffled_rows=1000):
    """Each task is a list of batches of texts."""
    parts = [part for task in tasks for part in merging.merged(profile(ANNOTATOR.tokens(batch)) for batch in task)]
    ordered = pa.concat_tables(parts).sort_by("unit").to_batches(shuffled_rows)
    return pa.Table.from_batches(list(merging.finished(ordered))).sort_by("unit")


def by_unit(*texts):
    return {row["unit"]: row for row in units([list(texts)]).to_pylist()}


def contexts_of(unit, text):
    table = units([[text]])
    words = pa.array([*table["unit"].to_pylist(), NUMBER])
    spelt = dict(zip(word_ids(words).tolist(), words.to_pylist(), strict=True))
    rows, contexts, counts = triples(table)
    own = (rows == table["unit"].to_pylist().index(unit)) & (contexts < AS_HEAD)
    return {name_of(int(context), spelt): count for context, count in zip(contexts[own], counts[own], strict=True)}


def test_counts_worked_out_by_hand():
    found = by_unit(
        "The patients had severe asthma. Asthma patients were treated. They had gout, asthma and eczema.",
        "It is used for asthma. The symptoms of this disease include cocaine-induced seizures.",
    )
    wanted = {"frequency": 4, "doc_frequency": 2, "whole": 2, "head": 1, "modifier": 1, "listed": 1, "written": 4}
    assert {name: found["asthma"][name] for name in wanted} == wanted
    assert (found["symptom"]["relational"], found["symptom"]["definite"], found["symptom"]["plural"]) == (1, 1, 1)
    assert (found["disease"]["pointed"], found["disease"]["exemplified"]) == (1, 1)
    assert (found["cocaine"]["modifier"], found["seizure"]["whole"]) == (1, 1)
    assert found["cocaine-induced seizure"]["spellings"] == [{"form": "cocaine-induced seizures", "count": 1}]


def test_a_list_member_has_the_governor_of_the_list_and_its_partners():
    found = contexts_of("asthma", "It helps in the treatment of gout, asthma and renal failure.")
    assert found == dict.fromkeys(["treatment of <X>", ", <X>", "<X> and", "<X> and gout", "<X> and failure"], 1)


def test_letter_case_makes_two_units_of_one_term():
    found = by_unit("Cells release nitric oxide (NO). NO was measured, and no change was seen. Both NSAIDs work.")
    assert (found["NO"]["term"], found["NO"]["frequency"], found["NO"]["defined"]) == ("no", 2, 1)
    assert (found["no"]["frequency"], found["no"]["written"]) == (0, 3)
    assert found["nitric oxide"]["abbreviations"] == [{"form": "NO", "count": 1}]
    assert found["NSAID"]["spellings"] == [{"form": "NSAIDs", "count": 1}]


def test_a_unit_has_one_term_however_it_was_inflected():
    table = units([["The IRES and both IRESs bind. IRES ELEMENTS ARE SHOWN IN THE FIGURE BELOW WITH THE IRES."]])
    assert Counter(table["unit"].to_pylist()).most_common(1)[0][1] == 1


def test_a_long_form_is_a_unit_across_prepositions():
    assert by_unit("She had carcinoma of the lung (CL).")["carcinoma of the lung"]["whole"] == 1


@pytest.mark.parametrize(
    ("letters", "before", "size"),
    [
        ("dm", "gene causes myotonic dystrophy", 2),
        ("pku", "children with phenylketonuria", 1),
        ("was", "the wiskott-aldrich syndrome", 2),
        ("pbs", "washed ( twice ) with saline", 0),
        ("ox", "a toxin", 0),
        ("a", "any agent", 0),
    ],
)
def test_long_forms(letters, before, size):
    assert long_form_size(letters, before.split()) == size


def test_a_head_word_is_no_label():
    phrases = ["hepatitis b", "ataxia type 2", "angiotensin ii", "vitamin d3", "sodium chloride", "K"]
    assert head_word(pa.array(phrases)).to_pylist() == [
        "hepatitis",
        "ataxia",
        "angiotensin",
        "vitamin",
        "chloride",
        "K",
    ]


@settings(max_examples=8)
@given(st.permutations(DEMO), st.integers(1, 11), st.integers(7, 400))
def test_profiles_depend_on_neither_order_nor_partitioning(texts, cut, shuffled_rows):
    split = units([[text] for text in texts[:cut]], [texts[cut:]], shuffled_rows=shuffled_rows)
    assert split.equals(units([DEMO]))


@pytest.mark.parametrize("text", ["", "…", "Go!", "( A )"])
def test_a_text_with_next_to_nothing_in_it_adds_no_phrase(text):
    assert sum(units([[text, "It ran."]])["whole"].to_pylist()) == 0


@given(st.integers(0, 2**32))
def test_stored_vectors_keep_their_direction(seed):
    vectors = normalised(np.random.default_rng(seed).normal(size=(5, 40)).astype(np.float32))
    stored = normalised(from_column(pa.chunked_array([to_column(vectors)])[2:]))
    assert ((stored * vectors[2:]).sum(1) > 0.999).all()
