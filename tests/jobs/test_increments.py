import json
import random

import pyarrow.parquet as pq

from lexboot import api
from lexboot.annotate import stage
from lexboot.corpus import ingest
from tests.jobs.support import (
    content,
    delta_rows,
    document,
    facts,
    printed,
    published,
    rows,
    run,
    settings,
    worked,
    write,
)

SPARK = "start Spark"


def test_an_invention_counts_once_and_its_earliest_publication_wins(weeks):
    aliases = {row["doc_id"]: row["aliases"] for row in weeks.expected["documents"] if row["aliases"]}
    assert aliases == {
        "EP1000010A1": ["EP1000010B1", "EP1000010B9"],
        "US20130000011A1": ["US9000011B2"],
        "twin-early": ["twin-late"],
    }
    assert facts(weeks.summary, "ingest")["skipped"] == {
        "another publication of the same application": 3,
        "delivered more than once": 1,
        "the same description under another number": 1,
    }
    texts = {row["doc_id"]: row["text"] for row in weeks.expected["texts"]}
    assert len(texts) == 25
    assert texts["EP1000010A1"] == document(26)["text"]


def test_weeks_in_order_equal_one_run_and_diff_shows_the_change(weeks, first_week, copy, capsys):
    store = copy(first_week)
    second = run(weeks.files[:2], store)
    assert facts(second, "ingest")["files_read"] == 1
    assert facts(second, "annotate")["documents_annotated"] == 8  # not the repeat, nor the twin
    run(weeks.corpus, store)
    assert content(store) == weeks.expected
    assert rows(store / "tables/skipped") == rows(weeks.store / "tables/skipped")

    before, after = ({row["term"] for row in rows(each / "lexicons/c")} for each in (first_week, store))
    changes = json.loads(printed(capsys, "diff", "--store", store, "--against", "@1", "--json"))
    assert {row["term"] for row in changes if row["change"] == "entered"} == after - before != set()
    assert {row["term"] for row in changes if row["change"] == "left"} == before - after
    assert "From c@2 to c@3" in printed(capsys, "diff", "--store", store)


def test_weeks_backwards_in_many_commits_and_partitions_equal_one_run(weeks, tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "COMMIT_BYTES_PER_CORE", 1000)
    monkeypatch.setitem(stage.COMMIT_BYTES_PER_CORE, "fast", 1000)
    store = tmp_path / "a store 100% é"
    run(weeks.files[:0:-1], store, spark={"conf": {"spark.sql.adaptive.coalescePartitions.initialPartitionNum": 3}})
    run(weeks.files[0], store)
    assert content(store) == weeks.expected


def test_a_pair_passes_its_threshold_in_a_later_week(weeks, first_week, copy):
    store, twice = copy(first_week), {"coordination": {"min_pair_count": 2}}

    def cobalt():
        return [row["frequency"] for row in rows(store / "tables/coordination/patterns") if "cobalt" in row["pattern"]]

    assert cobalt() == [1]
    assert worked(api.extract(store, settings=settings(extract=twice))) == [SPARK, "extract coordination"]
    assert cobalt() == []
    api.ingest(weeks.files[1], store)
    api.annotate(store)
    api.extract(store, settings=settings(extract=twice))
    assert cobalt() == [2]


def test_nothing_new_and_a_new_size_need_no_spark(weeks, copy):
    store = copy(weeks.store)
    assert worked(run(weeks.corpus, store)) == []
    assert worked(run(weeks.files[2], store, corpus={"max_broken_share": 0.5})) == []  # old dumps may be cleared away
    assert worked(run(weeks.corpus, store, bootstrap={"size": 5})) == ["bootstrap"]


def test_a_restriction_and_its_lifting_survive_compaction_and_vacuum(weeks, copy, tmp_path):
    store, narrow = copy(weeks.store), {"codes": ["C08"], "since": "2004-01-01"}
    summary = run(weeks.corpus, store, corpus=narrow)
    assert facts(summary, "ingest")["files_read"] == 0
    assert "differ from the last ingest's in codes, since" in summary.warnings[0]
    run(weeks.corpus, tmp_path / "fresh", corpus=narrow)
    restricted = content(tmp_path / "fresh")
    assert content(store) == restricted
    kept = {row["doc_id"] for row in restricted["documents"]}
    assert kept == {"D5", "D7", "D9", "D13", "D25", "D27", "D31", "D33", "US9000011B2", "EP1000010B9"}

    compacted = facts(api.compact(store), "compact")
    assert compacted["files_after"] == 4 < compacted["files_before"]
    assert len(delta_rows(store, "sentences", ["text_id"])) == len(kept)
    assert facts(api.vacuum(store, keep_hours=0), "vacuum")["bytes_freed"] > 0
    assert len(list(store.glob("delta/*/*.parquet"))) == 4
    assert content(store) == restricted
    run(weeks.corpus, store)
    assert content(store) == weeks.expected


def test_compaction_keeps_the_sentences_of_a_corpus_that_may_come_back(weeks, copy):
    store = copy(weeks.store)
    api.ingest(weeks.corpus, store, settings(corpus={"codes": ["C08"]}))
    api.compact(store)
    assert len(delta_rows(store, "sentences", ["text_id"])) == len(weeks.expected["texts"])


def test_files_that_change_and_sections_that_are_added(spark, tmp_path):
    store, file = tmp_path / "store", tmp_path / "latest.jsonl"

    def texts(**corpus):
        api.ingest(file, store, settings(corpus=corpus))
        return {row["doc_id"]: row["text"] for row in delta_rows(store, "documents", ["doc_id", "text"])}

    write(file, [{"id": "a", "text": "A long draft."}, {"id": "b", "text": "Kept."}])
    texts()
    write(file, [{"id": "a", "number": "z", "text": "Mended.", "claims": "A claim."}])
    assert texts() == {"a": "Mended.", "b": "Kept."}
    assert texts(add=["claims"], id_column="number").items() >= {"z": "Mended.\n\nA claim.", "b": "Kept."}.items()
    assert "a" not in [row["doc_id"] for row in rows(store / "tables/documents") + rows(store / "tables/skipped")]


def test_status(weeks, first_week, copy, capsys):
    found = json.loads(printed(capsys, "status", "--store", weeks.store, "--json"))
    assert found["results"]["delta/documents"]["documents"] == 25
    assert found["last_job"]["status"] == "succeeded"
    store = copy(first_week)
    printed(capsys, "ingest", weeks.corpus, "--store", store)
    lines = {line.split()[0]: line for line in printed(capsys, "status", "--store", store).splitlines()}
    assert "1 skipped (delivered more than once)" in lines["delta/documents"]
    assert "[of an earlier corpus]" in lines["lexicons/c"]
    assert published(store)["lexicon"] == published(first_week)["lexicon"]


def test_long_documents_after_short_ones_still_come_in_small_row_groups(spark, tmp_path):
    """A row group is what a task holds in memory, and the unit in which cores share a file."""
    texts = [f"Design {number}." for number in range(300)] + [
        random.Random(n).randbytes(25_000).hex() for n in range(900)
    ]
    api.ingest(write(tmp_path / "a.jsonl", [{"id": n, "text": t} for n, t in enumerate(texts)]), tmp_path / "store")
    files = [pq.read_metadata(file) for file in tmp_path.glob("store/delta/*/*.parquet")]
    assert max(file.row_group(n).total_byte_size for file in files for n in range(file.num_row_groups)) < 16e6


def test_the_offices_dumps(spark, shared, tmp_path):
    summary = api.ingest(shared / "data/dumps", tmp_path / "store")
    found = facts(summary, "ingest")
    assert (found["files"], found["documents"], found["quarantined"]) == (56, 264, 0)
    assert found["skipped"] == {
        "another publication of the same application": 1,
        "description not in English": 3,
        "no description": 7,
        "sequence listing": 5,
    }
    linked = [row for row in rows(tmp_path / "store/tables/documents") if row["aliases"]]
    assert [(r["doc_id"], r["application"], r["aliases"]) for r in linked] == [
        ("EP1000000A1", "EP99203729", ["EP1000000B1"])
    ]
