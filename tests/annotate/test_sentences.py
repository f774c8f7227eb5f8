import json
from pathlib import Path

import pyarrow as pa
import pyarrow.dataset as ds

from lexboot.annotate import packing
from lexboot.annotate.conllu import read_conllu
from lexboot.annotate.sentences import export


def exported(annotator, texts, *arguments, gone=(), order=1):
    """`texts` by document id, each also stored by another tagger."""
    rows = pa.table(packing.pack(annotator.tokens(list(texts.values())))).append_column("text_id", [range(len(texts))])
    both = [rows.append_column("annotator", pa.repeat(name, len(rows))) for name in ("ours", "other")]
    stored = pa.concat_tables(both).take(list(range(2 * len(rows)))[::order])
    documents = [{"text_id": at, "doc_id": name} for at, name in enumerate(texts) if name not in gone]
    parts = export(ds.dataset(pa.Table.from_pylist(documents)), ds.dataset(stored), "ours", *arguments)
    return [block for part in parts for block in part.to_pylist()]


def test_the_format(annotator):
    texts = {"gone": "Old text.", "empty": "", "US 1\n": "Yes.\n\nCopper\nsalts melt."}
    assert exported(annotator, texts, gone=["gone"])[1:] == [
        "# sent_id = US_1_-2\n"
        "# text = Copper salts melt.\n"
        "1\tCopper\tcopper\t_\tNN\t_\t_\t_\t_\tChunk=B\n"
        "2\tsalts\tsalt\t_\tNNS\t_\t_\t_\t_\tChunk=I\n"
        "3\tmelt\tmelt\t_\tVBP\t_\t_\t_\t_\tSpaceAfter=No\n"
        "4\t.\t.\t_\t.\t_\t_\t_\t_\t_\n\n"
    ]


def test_a_sample_depends_on_the_seed_but_not_on_the_order_of_rows(annotator):
    texts = {f"d{number}": "Salt melts. " * (number % 7) for number in range(40)}
    whole, sample = exported(annotator, texts), exported(annotator, texts, 25)
    assert len(set(whole)) == len(whole) == sum(number % 7 for number in range(40))
    assert len(set(sample) & set(whole)) == len(sample) == 25
    assert set(exported(annotator, texts, 25, order=-1)) == set(sample) != set(exported(annotator, texts, 25, 1))
    assert exported(annotator, texts, 10_000) == whole


def test_a_store_exports_what_the_annotator_gives(lexboot, annotator, demo_store, tmp_path):
    assert lexboot("sentences", "--store", demo_store, "--out", tmp_path / "all.conllu.gz")[0] == 0
    lines = (Path(__file__).parents[2] / "demo/corpus.jsonl").read_text().splitlines()
    rows = annotator([json.loads(line)["text"] for line in lines]).to_pylist()
    expected = [list(zip(row["tokens"], row["tags"], row["lemmas"], strict=True)) for row in rows]
    assert sorted(read_conllu(tmp_path / "all.conllu.gz")) == sorted(expected)
    assert lexboot("sentences", "--store", demo_store, "--sample", 3, "--out", "-")[1].count("# sent_id") == 3
