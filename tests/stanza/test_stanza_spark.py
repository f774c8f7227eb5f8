import contextlib
import shutil
from pathlib import Path

import pytest

from lexboot import Annotator, Store, read_lexicon
from lexboot.annotate.conllu import read_conllu

ROOT = Path(__file__).parents[2]


def tags_of(file, form):
    return {word.tag for sentence in read_conllu(file) for word in sentence if word.form == form}


@pytest.fixture(scope="module")
def classic(spark, models, published, lexboot):
    """The demo corpus, run as conf/classic.toml says."""
    published.requests.clear()
    with contextlib.chdir(models.parent):
        options = "--store", "store", "--seeds", ROOT / "demo/seeds/substance.txt", "--size", 10, "--name", "c"
        assert lexboot("run", ROOT / "demo/corpus.jsonl", *options, "--config", ROOT / "conf/classic.toml") == 0
    assert not published.requests
    return models.parent / "store"


def test_the_classic_profile_learns_from_stanzas_tags(classic, models, lexboot, tmp_path):
    results = Store(classic).manifest.results
    facts = read_lexicon(Store(classic), "c").provenance
    assert (facts["method"], facts["engine"], facts["learned"]) == ("basilisk-c", "spark", {"substance": 10})
    assert results["tables/coordination"].facts["annotator"] == Annotator("stanza", models).fingerprint
    assert lexboot("sentences", "--store", classic, "--out", tmp_path / "all.conllu") == 0
    assert tags_of(tmp_path / "all.conllu", "of") == {"RP"}


def test_a_change_of_tagger_is_announced_and_the_fast_tagger_can_learn_from_stanza(
    classic, models, lexboot, tmp_path, capsys
):
    from stanza.utils.conll import CoNLL

    store = shutil.copytree(classic, tmp_path / "store", symlinks=True)
    sample, labelled, weights = tmp_path / "sample.conllu", tmp_path / "labelled.conllu.gz", tmp_path / "own.npz"
    assert lexboot("annotate", "--store", store, "--tagger", "fast") == 0
    assert "The tagger changed from stanza-" in capsys.readouterr().err
    assert lexboot("sentences", "--store", store, "--sample", 100, "--out", sample) == 0
    assert tags_of(sample, "of") == {"IN"}
    assert len(CoNLL.conll2doc(str(sample)).sentences) == 100

    assert lexboot("stanza", "tag", sample, "--model", models, "--out", labelled) == 0
    assert lexboot("tagger", "train", labelled, "--out", weights) == 0
    assert Annotator(model=weights)(["A salt of copper."])["tags"][0][2].as_py() == "RP"


def test_a_worker_loads_once_keeps_to_its_cores_and_refuses_other_weights(spark, models):
    fingerprint = Annotator("stanza", models).fingerprint

    def task(_):
        import torch

        from lexboot import LexbootError
        from lexboot.annotate.stage import _annotator

        _annotator.cache_clear()
        torch.set_num_threads(2)
        pipelines = [_annotator("stanza", models, fingerprint)._tagger._pipeline for _ in range(2)]
        try:
            refusal = _annotator("stanza", models, "stanza-other")
        except LexbootError as error:
            refusal = str(error)
        return pipelines[0] is pipelines[1], torch.get_num_threads(), refusal

    ((same, threads, refusal),) = spark.sparkContext.parallelize([0], 1).map(task).collect()
    assert (same, threads) == (True, 1)
    assert "the driver stanza-other" in refusal


def test_models_can_travel_as_an_archive(spark, models, tmp_path):
    fingerprint = Annotator("stanza", models).fingerprint
    spark.sparkContext.addArchive(shutil.make_archive(tmp_path / "models", "zip", models) + "#shipped")

    def task(_):
        from lexboot.annotate.stage import _annotator

        return _annotator("stanza", Path("/only/on/the/driver/shipped"), fingerprint)(["A salt of copper."])["tags"]

    assert spark.sparkContext.parallelize([0], 1).map(task).collect()[0][0][2].as_py() == "RP"
