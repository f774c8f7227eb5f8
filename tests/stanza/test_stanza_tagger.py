import shutil
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexboot import Annotator, LexbootError
from lexboot.annotate import packing, stanza_models, stanza_tagger

TEXT = "Examples of solvents include ethanol, 1,3-dioxolane and water. The salts of copper are stable."


@pytest.fixture(scope="module")
def annotator(models):
    return Annotator("stanza", models)


def test_tags_and_lemmas_are_stanzas_on_lexboots_tokens(annotator, models):
    ours, fast = annotator([TEXT]).to_pydict(), Annotator()([TEXT]).to_pydict()
    assert (ours["tokens"], ours["starts"]) == (fast["tokens"], fast["starts"])
    direct = stanza_models.load(models)(ours["tokens"]).sentences
    assert ours["tags"] == [[word.xpos for word in sentence.words] for sentence in direct]
    assert ours["lemmas"] == [[word.lemma for word in sentence.words] for sentence in direct]
    assert (ours["tags"][0][1], fast["tags"][0][1]) == ("RP", "IN")
    assert ours["lemmas"][0][2] == "solvent"


def test_capitals_tag_like_lower_case(annotator):
    lower = "the salts of copper are stable in water."
    assert annotator([lower.upper()])["tags"] == annotator([lower])["tags"]


@pytest.mark.parametrize("texts", [[], [""], [None, " \n", "_ | # \\ = 漢字 😀 a\u00a0b"]])
def test_empty_and_odd_texts_can_be_stored(annotator, texts):
    tokens = annotator.tokens(texts)
    assert annotator(texts)["tokens"] == Annotator()(texts)["tokens"]
    if texts:
        restored = packing.unpack(packing.pack(tokens))
        assert restored.lemmas.take(restored.entries) == tokens.lemmas.take(tokens.entries)


def test_stanza_sees_no_long_sentence_or_word_yet_they_stay_whole(models, monkeypatch):
    pipeline, calls = stanza_models.load(models), []
    monkeypatch.setattr(stanza_models, "load", lambda *_: lambda call: calls.append(call) or pipeline(call))
    monkeypatch.setattr(stanza_tagger, "TOKENS_PER_CALL", 2000)
    (row,) = Annotator("stanza", models)(["salts of copper, " * 1250 + "x" * 1_000_000]).to_pylist()
    assert len(row["tags"]) == 5001
    assert set(row["tags"][1::4]) == {"RP"}
    assert row["lemmas"][-1] == row["tokens"][-1] == "x" * 1_000_000
    assert len(calls) == 3
    assert max(len(sentence) for call in calls for sentence in call) <= stanza_tagger.LONGEST_SENTENCE
    assert max(len(word) for call in calls for sentence in call for word in sentence) == stanza_tagger.LONGEST_WORD


@given(st.lists(st.integers(1, 900), max_size=6))
def test_pieces_cover_the_sentences_in_order(sizes):
    bounds = np.cumsum([0, *sizes])
    found = list(stanza_tagger.pieces(bounds))
    assert all(0 < end - first <= stanza_tagger.LONGEST_SENTENCE for first, end in found)
    assert all(one[1] == other[0] for one, other in pairwise([(0, 0), *found, (bounds[-1], 0)]))
    assert set(bounds[1:]) <= {end for _, end in found}


def test_the_fingerprint_follows_the_weights_and_damage_is_named(annotator, models, tmp_path):
    copy = shutil.copytree(models, tmp_path / "copy")
    assert Annotator("stanza", copy).fingerprint == annotator.fingerprint
    (copy / "en/pos/tiny.pt").write_bytes(b"cut short")
    assert Annotator("stanza", copy).fingerprint != annotator.fingerprint
    with pytest.raises(LexbootError, match=f"cannot load {copy}"):
        Annotator("stanza", copy)([TEXT])


def test_missing_models_are_never_fetched_unasked(published, tmp_path):
    published.requests.clear()
    for folder in (None, tmp_path):
        with pytest.raises(LexbootError, match="lexboot stanza download"):
            Annotator("stanza", folder)
    assert not published.requests


def test_download_keeps_what_it_has_and_refuses_an_unknown_package(published, lexboot, tmp_path, capsys):
    assert lexboot("stanza", "download", tmp_path, "--package", "tiny") == 0
    assert Annotator("stanza", tmp_path)([TEXT])["tags"][0][1].as_py() == "RP"
    published.requests.clear()
    assert lexboot("stanza", "download", tmp_path) == 0
    assert published.requests == ["/resources_test.json"]
    assert lexboot("stanza", "download", tmp_path, "--package", "nonesuch") == 1
    assert "no English package 'nonesuch'" in capsys.readouterr().err


def test_a_failed_download_says_so(published, lexboot, tmp_path, capsys):
    file = published.folder / "lemma/tiny.pt"
    file.rename(hidden := file.with_suffix(".hidden"))
    try:
        assert lexboot("stanza", "download", tmp_path) == 5
    finally:
        hidden.rename(file)
    assert f"could not be downloaded to {tmp_path}" in capsys.readouterr().err
