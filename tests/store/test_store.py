import json
import shutil

import pytest

from lexboot.corpus.listing import list_corpus
from lexboot.errors import LexbootError, StoreBusyError
from lexboot.location import Location
from lexboot.settings import S3Settings
from lexboot.store.store import Store


def publish(store, text, name="tables/t"):
    with store.publishing(name, key=text) as (folder, _):
        (folder / "part.parquet").write(text.encode())
        (folder / "_SUCCESS").write(b"")


def test_versions_stand_behind_one_link_that_survives_a_move(tmp_path):
    store = Store(tmp_path / "a", create=True)
    with store.writing():
        for text in "123":
            publish(store, text)
    moved = (tmp_path / "a").rename(tmp_path / "b")
    assert [(file.name, file.read_text()) for file in (moved / "tables/t").iterdir()] == [("part.parquet", "3")]
    assert sorted(folder.name for folder in (moved / "versions/tables/t").iterdir()) == ["000002", "000003"]


def test_a_failed_version_is_never_seen(tmp_path):
    store = Store(tmp_path, create=True)
    with store.writing():
        publish(store, "whole")
        with pytest.raises(OSError, match="full"), store.publishing("tables/t", "next") as (folder, _):
            (folder / "part.parquet").write(b"half")
            assert (tmp_path / "tables/t/part.parquet").read_text() == "whole"
            raise OSError("full")
    assert not folder.exists()
    assert Store(tmp_path).is_current("tables/t", "whole")


def test_what_a_killed_job_left_is_mended_or_deleted(tmp_path):
    store = Store(tmp_path / "a", create=True)
    with store.writing():
        publish(store, "1")
        publish(store, "2")
    copy = shutil.copytree(tmp_path / "a", tmp_path / "b")  # which follows the link
    (copy / "tables/t/part.parquet").write_text("stale")
    for half in ("tables/t/000003", "lexicons/new/000001"):
        (copy / "versions" / half).mkdir(parents=True)
    store = Store(copy)
    with store.writing():
        store.delete_unpublished()
    assert (copy / "tables/t/part.parquet").read_text() == "2"
    assert sorted(folder.name for folder in copy.glob("versions/*/*/*")) == ["000001", "000002"]


def test_one_writer_at_a_time(tmp_path):
    first, second = Store(tmp_path, create=True), Store(tmp_path, create=True)
    with first.writing():
        with pytest.raises(StoreBusyError, match=r"is held by process \d+ on .* since 20"), second.writing():
            pass
        publish(first, "1")
    with second.writing():  # it sees what the first did meanwhile
        publish(second, "2")
    assert second.result("tables/t").version == 2


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("notes.txt", "", "holds other files"),
        ("store.json", "{", "store.json is damaged"),
        ("store.json", json.dumps({"format_version": 99}), "has store format 99.*Upgrade lexboot"),
    ],
)
def test_a_folder_that_is_no_usable_store_is_left_alone(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(LexbootError, match=message):
        Store(tmp_path, create=True)
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_files_folders_globs_and_uris_name_each_file_once(tmp_path):
    for name in ("a.zip", "b/c.xml", "b/d/e.xml", "b/.f.xml", "b/g.zip.part", "store/store.json"):
        Location.parse(tmp_path / name).write(b"x")

    def listed(*sources):
        files, passed_over = list_corpus(sources, S3Settings(), Location.parse(tmp_path / "store"))
        return [file.location.name for file in files], passed_over

    assert listed(tmp_path) == (["a.zip", "c.xml", "e.xml"], 2)
    assert listed(tmp_path / "**/*.xml", (tmp_path / "b/c.xml").as_uri()) == (["c.xml", "e.xml"], 0)
    with pytest.raises(LexbootError, match="no such file or folder"):
        listed(tmp_path / "*.tar")
