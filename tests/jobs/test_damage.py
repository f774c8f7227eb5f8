"""Broken documents and archives, and what a scheduler learns of them."""

import gzip
import json

import pytest

from lexboot.cli import main
from tests.corpus.samples import json_lines
from tests.jobs.support import document, messages, rows


@pytest.fixture
def ingest(spark, tmp_path, capsys):
    def ingest(*flags):
        arguments = ["ingest", tmp_path / "in", "--store", tmp_path / "store", "--summary", tmp_path / "summary.json"]
        with pytest.raises(SystemExit) as ended:
            main([*map(str, arguments), *flags])
        summary = json.loads((tmp_path / "summary.json").read_text())
        assert summary["exit_code"] == ended.value.code
        assert messages(capsys.readouterr().err) == ([f"error: {summary['error']}"] if summary["error"] else [])
        return summary

    (tmp_path / "in").mkdir()
    return ingest


def table(tmp_path, name, column="doc_id"):
    return sorted(row[column] for row in rows(tmp_path / "store/tables" / name))


def test_a_broken_document_is_quarantined_and_too_many_fail_the_job(ingest, tmp_path):
    sound = json_lines(*map(document, range(50)))
    (tmp_path / "in/a.jsonl").write_bytes(sound + b'{"id": "cut", "te\n')
    assert ingest()["status"] == "succeeded"
    (row,) = rows(tmp_path / "store/tables/quarantine")
    assert (row["file"], row["position"]) == (str(tmp_path / "in/a.jsonl"), "line 51")
    assert row["cause"].startswith("invalid JSON")

    for number in range(4):  # a small share of the corpus, but most of this week's dump
        (tmp_path / f"in/b{number}.jsonl").write_bytes(b"{oops\n")
    (tmp_path / "in/b4.jsonl").write_bytes(json_lines(document(50)))
    for summary in (ingest(), ingest()):
        assert (summary["exit_code"], summary["status"]) == (4, "damaged input")
        assert summary["error"].startswith("4 of 5 records are broken")
    assert len(table(tmp_path, "documents")) == 51
    assert json.loads(max((tmp_path / "store/runs").iterdir()).read_text())["exit_code"] == 4

    for number in range(4):
        (tmp_path / f"in/b{number}.jsonl").unlink()
    assert ingest()["exit_code"] == 0


def test_a_cut_archive_is_read_again_and_then_replaced(ingest, tmp_path):
    file = tmp_path / "in/week.jsonl.gz"
    file.write_bytes(gzip.compress(json_lines(document(0, id="garbled"), *map(document, range(1, 9))))[:-20])
    (tmp_path / "in/next.zip.part").write_bytes(b"PK")
    for summary in (ingest(), ingest()):
        assert summary["exit_code"] == 4
        assert summary["error"].startswith(f"{file} is incomplete, and will be read again")
        assert summary["stages"][-1]["facts"].items() >= {"files_read": 1, "hidden_or_unfinished_files": 1}.items()
    assert "garbled" in table(tmp_path, "documents")

    file.write_bytes(gzip.compress(json_lines(*map(document, range(9)))))
    assert ingest()["exit_code"] == 0
    assert table(tmp_path, "documents") == [f"D{number}" for number in range(9)]
    assert table(tmp_path, "skipped") == table(tmp_path, "quarantine") == []


def test_no_document_at_all(ingest, tmp_path):
    (tmp_path / "in/a.jsonl").write_bytes(json_lines(document(1, language="de")))
    summary = ingest()
    assert summary["exit_code"] == 1
    assert summary["error"] == "No document was found in 1 file(s). 1 skipped: description not in English"
