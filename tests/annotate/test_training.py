import gzip

import numpy as np
import pytest

from lexboot import Annotator, LexbootError
from lexboot.annotate import conllu
from lexboot.annotate.conllu import Word, read_conllu
from lexboot.annotate.tagger import SHIPPED, FastTagger
from lexboot.annotate.tokens import tag_set
from lexboot.annotate.vocabulary import vocabulary_of

TREEBANK = """# text = Salts can't melt
1	Salts	salt	_	NNS	_	_	_	_	Chunk=B
2-3	can't	_	_	_	_	_	_	_	_
2	ca	can	_	MD	_	_	_	_	SpaceAfter=No
3	n't	not	_	RB	_	_	_	_	_
3.1	be	be	_	VB	_	_	_	_	_
4	melt	melt	_	VB	_	_	_	_	_

1	#	#	_	SYM	_	_	_	_	_
2	molt	melt	_	VBD	_	_	_	_	_
"""


@pytest.fixture
def treebank(tmp_path):
    (file := tmp_path / "tiny.conllu").write_text(TREEBANK)
    return file


@pytest.mark.parametrize(("name", "target"), [("ewt", 0.94), ("craft", 0.97), ("genia", 0.98)])
def test_accuracy_of_the_shipped_tagger(lexboot, shared, name, target):
    code, out, _ = lexboot("tagger", "score", shared / f"data/treebanks/{name}-test.conllu.gz")
    assert code == 0
    assert float(out.splitlines()[-1]) >= target


@pytest.mark.parametrize("name", ["ewt", "genia"])
def test_capitals_cost_little_accuracy(shared, name):
    """Only case tells a name from a common noun, and the chunker treats the two alike."""
    sentences = read_conllu(shared / f"data/treebanks/{name}-test.conllu.gz")
    tagger, nouns, accuracy = FastTagger(), tag_set("NN", "NNS", "NNP", "NNPS"), []
    for case in (str, str.upper):
        segments, gold = conllu.as_arrays([[Word(case(w.form), w.tag) for w in words] for words in sentences])
        tags = tagger.tag(vocabulary_of(segments), segments.sentence_bounds)
        accuracy.append(np.mean((tags == gold) | (nouns[tags] & nouns[gold])))
    assert accuracy[1] > accuracy[0] - 0.01


def test_the_shipped_weights_are_small_and_no_pickle():
    assert SHIPPED.stat().st_size < 10_000_000
    with np.load(SHIPPED, allow_pickle=False) as file:
        assert not any(file[name].dtype.hasobject for name in file)


def test_training_is_repeatable_and_learns_tags_and_lemmas(lexboot, annotator, treebank, tmp_path):
    treebank.write_text((TREEBANK + "\n") * 20)
    for name in ("one.npz", "two.npz"):
        assert lexboot("tagger", "train", treebank, "--out", tmp_path / name)[0] == 0
    own = Annotator(model=tmp_path / "one.npz")
    assert own.fingerprint == Annotator(model=tmp_path / "two.npz").fingerprint != annotator.fingerprint
    assert own(["# molt"]).select(["tags", "lemmas"]).to_pylist() == [{"tags": ["SYM", "VBD"], "lemmas": ["#", "melt"]}]
    assert lexboot("tagger", "score", treebank, "--model", tmp_path / "one.npz")[1].endswith("\n1.0000\n")


def test_failed_training_keeps_the_old_weights(lexboot, treebank, tmp_path):
    treebank.write_text("no treebank")
    (weights := tmp_path / "own.npz").write_text("old")
    assert lexboot("tagger", "train", treebank, "--out", weights)[0] == 1
    assert (weights.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)


@pytest.mark.parametrize("content", [b"", b"not weights", SHIPPED.read_bytes()[:5000]], ids=["empty", "text", "cut"])
def test_a_file_that_is_not_weights_is_named(tmp_path, content):
    (file := tmp_path / "own.npz").write_bytes(content)
    with pytest.raises(LexbootError, match=f"{file}: not weights"):
        Annotator(model=file)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conllu", TREEBANK.encode()),
        ("a.conllu", TREEBANK.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.conllu", f"\n{TREEBANK.strip()}".replace("\n\n", "\n\t\t\n\n").encode()),
        ("a.conllu", TREEBANK.encode("utf-16")),
        ("a.conllu.gz", gzip.compress(TREEBANK.encode(), mtime=0)),
    ],
    ids=["plain", "windows", "blank lines", "utf-16", "gzip"],
)
def test_conllu_as_people_save_it(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    first, second = read_conllu(tmp_path / name)
    assert [word.form for word in first] == ["Salts", "ca", "n't", "melt"]
    assert second == [Word("#", "SYM", "#"), Word("molt", "VBD", "melt")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# only a comment\n", "holds no sentences"),
        (TREEBANK.replace("\t", " "), "line 2: not CoNLL-U"),
        (TREEBANK.replace("MD", "AUX"), "line 4: 'AUX' is no Penn tag"),
    ],
)
def test_bad_conllu_is_named_with_its_line(lexboot, treebank, content, message):
    treebank.write_text(content)
    code, _, error = lexboot("tagger", "score", treebank)
    assert code == 1
    assert str(treebank) in error
    assert message in error


def test_relabelling_changes_only_tags_lemmas_and_chunks(treebank):
    labels = [(word.tag, word.lemma) for sentence in read_conllu(treebank) for word in sentence]
    expected = TREEBANK.replace("salt\t_\tNNS", "Salts\t_\tNNP").replace("Chunk=B", "_")
    assert conllu.relabelled(treebank, [("NNP", "Salts"), *labels[1:]]) == expected
