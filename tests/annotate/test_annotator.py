import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexboot import Annotator, LexbootError
from lexboot.annotate import annotator as module
from lexboot.annotate import packing
from lexboot.annotate.terms import normalise, spell

WORDS = "the salts of copper and E. coli FIG. e.g. No. type 2 II mg SODIUM CHLORIDE poly( n't 's SEQ ID 4- β İ ß 漢 😀"
PIECES = [
    *WORDS.split(),
    *"()[]{},.;:'’\"-–/+\\_\n\r\t\x00\u00a0\u00ad\u200b\u0301", *[" "] * 30,
]  # fmt: skip
text = st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.text()
texts = st.lists(text, max_size=4)


@settings(max_examples=200)
@given(texts)
def test_tokens_lie_at_their_offsets_and_miss_nothing(annotator, texts):
    rests = list(map(list, texts))
    for row in annotator(texts).to_pylist():
        assert len(row["tokens"]) == len(row["starts"]) == len(row["tags"]) == len(row["lemmas"]) > 0
        assert row["starts"] == sorted(row["starts"])
        assert not re.search("(^|O)I", "".join(row["chunks"]))
        for token, start in zip(row["tokens"], row["starts"], strict=True):
            place, rest = slice(start, start + len(token)), rests[row["text_index"]]
            assert token.split() == ["".join(rest[place])]
            rest[place] = " " * len(token)
    assert not any(c.isprintable() and c != " " for rest in rests for c in rest)


@given(texts)
def test_a_text_is_annotated_alike_in_any_batch(annotator, texts):
    alone = [row | {"text_index": at} for at, text in enumerate(texts) for row in annotator([text]).to_pylist()]
    assert annotator(texts).to_pylist() == alone


@given(st.lists(text, min_size=1, max_size=4))
def test_packing_loses_nothing(annotator, texts):
    def columns(tokens):
        strings = [getattr(tokens, name).take(tokens.entries).to_pylist() for name in packing.STRINGS]
        arrays = tokens.tags[tokens.entries], tokens.starts, tokens.chunks, tokens.sentence_bounds, tokens.text_bounds
        return strings + [array.tolist() for array in arrays]

    tokens = annotator.tokens(texts)
    assert columns(packing.unpack(packing.pack(tokens))) == columns(tokens)


@given(texts)
def test_a_terms_form_typed_as_a_seed_finds_the_term(annotator, texts):
    tokens = annotator.tokens(texts)
    terms, forms = spell(tokens, *tokens.phrases())
    assert normalise(forms.to_pylist()) == terms.to_pylist()


def test_lists_and_arrow_arrays_give_the_same(annotator):
    expected = annotator(["Salt dissolves.", "", "Copper does not. It sinks."])
    assert expected["text_index"].to_pylist() == [0, 2, 2]
    sliced = pa.array(["unseen", "Salt dissolves.", None, "Copper does not. It sinks."])[1:]
    for array in (sliced, sliced.dictionary_encode(), pa.chunked_array([sliced[:1], sliced[1:]])):
        assert annotator(array) == expected


@pytest.mark.parametrize(("bad", "message"), [("one text", "in a list"), ([1], "strings"), (["\ud800"], "strings")])
def test_what_is_not_a_list_of_texts_is_refused(annotator, bad, message):
    with pytest.raises(LexbootError, match=message):
        annotator(bad)


@pytest.mark.parametrize(
    "unit", ["a", "A", "(", "a(", "a-", "1,", "a.", "Aa", "ases", "\n", "salt and ", "poly(a ", "é"]
)
def test_a_megabyte_of_one_thing_is_annotated_whole(annotator, unit):
    """Quadratic work would take hours."""
    text = "x " + unit * (1_000_000 // len(unit))
    tokens = annotator.tokens([text])
    assert "".join(tokens.words.take(tokens.entries).to_pylist()) == "".join(text.split())
    assert np.all(np.subtract(*tokens.phrases()) >= -10)


def test_the_fingerprint_follows_every_module_that_the_result_rests_on(annotator, tmp_path, monkeypatch):
    source = Path(module.__file__).parent
    copy = shutil.copytree(source, tmp_path / "annotate", ignore=shutil.ignore_patterns("__pycache__", "model"))
    monkeypatch.setattr(module, "__file__", str(copy / "annotator.py"))
    assert Annotator().fingerprint == annotator.fingerprint
    with (copy / "chunker.py").open("a") as file:
        file.write("LONGEST_TERM = 3\n")
    assert Annotator().fingerprint != annotator.fingerprint
    rules = set(module.RULES.split())
    for name in rules:
        assert set(re.findall(r"lexboot\.annotate(?:\.| import )(\w+)", (source / f"{name}.py").read_text())) <= rules


@pytest.mark.parametrize("writable", [True, False])
def test_kernels_follow_what_they_import_and_need_no_cache(tmp_path, writable):
    (tmp_path / "work.py").write_text(
        "from lexboot.compiled import kernel\nfrom rule import LIMIT\nprint(kernel(lambda: LIMIT)())"
    )
    if not writable:
        (tmp_path / "__pycache__").touch()  # a file in place of each folder stops root too
    environment = os.environ | {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": str(tmp_path / "__pycache__")}
    for limit in ("1", "2")[: 1 + writable]:
        (tmp_path / "rule.py").write_text(f"LIMIT = {limit}")
        command = [sys.executable, "-B", tmp_path / "work.py"]
        assert subprocess.run(command, env=environment, capture_output=True, text=True).stdout == f"{limit}\n"
    assert any(tmp_path.rglob("*.nbc")) == writable
