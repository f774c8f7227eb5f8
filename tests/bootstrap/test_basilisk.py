"""Basilisk from seeds to a published lexicon."""

import logging
import subprocess
import sys
from math import log2

import pytest

from lexboot import machine
from lexboot.bootstrap import stage
from lexboot.bootstrap.basilisk import Start
from lexboot.bootstrap.checkpoint import Checkpoint
from lexboot.bootstrap.seeds import Seeds
from lexboot.errors import LexbootError
from lexboot.job import Job
from lexboot.settings import Settings
from lexboot.store.lexicons import read_lexicon
from tests.bootstrap.basilisk_support import Table, bootstrap, definition, ids, learned, random_case, to_the_end

TABLE = Table.of(
    {
        1: ["iron", "zinc", "tin", "lead"],
        2: ["gout", "mump", "rash", "lead"],
        3: ["iron", "gold"],
        4: ["gout", "lead", "cough"],
        5: ["tin", "can", "jar"],
    },
    {"jar": 2},
)
SEEDS = {"metal": ["iron", "zinc"], "disease": ["gout", "mump"]}
NARROW = {"pool_size": 1, "per_iteration": 1}


@pytest.fixture
def store(tmp_path):
    TABLE.store(tmp_path)
    return tmp_path


@pytest.fixture(params=["memory", "spark"])
def engine(request):
    if request.param == "spark":
        request.getfixturevalue("spark")
    return request.param


def test_two_classes_worked_by_hand(store, engine):
    """With a pool of 1 + i patterns and one term an iteration. A score is AvgLog less the rival's AvgLog.

    0. The pools are pattern 1 for metal and 2 for disease (RlogF 2/4). Metal has tin at (log 3 + log 1) / 2 and
       lead at log 3 / 3 - (log 3 + log 2) / 3. Disease has rash at log 3, and lead at 1/3.
    1. Metal's pool is 1, then 3 (which ties with 5 at RlogF 0): gold, at log 2. Disease's is 2 and 4: cough at
       log 2 beats lead at (log 4 + log 2) / 3 - log 4 / 3.
    2. Disease takes lead at (log 4 + log 3) / 3 - log 4 / 3. Metal's pool now has 5: jar and can tie at log 2,
       and jar is more frequent.
    3. Metal takes can at log 3. Then neither class has a candidate.
    """
    summary, rows = bootstrap(store, SEEDS, engine=engine, size=4, **NARROW)
    found = [(r["class"], r["rank"], r["term"], r["iteration"], r["pattern_id"], r["score"]) for r in rows if r["rank"]]
    assert found == [
        (*row, pytest.approx(score, abs=2e-6))
        for *row, score in [
            ("disease", 1, "rash", 0, 2, log2(3)),
            ("disease", 2, "cough", 1, 4, 1),
            ("disease", 3, "lead", 2, 2, log2(3) / 3),
            ("metal", 1, "tin", 0, 1, log2(3) / 2),
            ("metal", 2, "gold", 1, 3, 1),
            ("metal", 3, "jar", 2, 5, 1),
            ("metal", 4, "can", 3, 5, log2(3)),
        ]
    ]
    assert all(row["evidence"] == f"pattern {row['pattern_id']}" for row in rows if row["rank"])
    assert summary.warnings == ["Candidates for disease ran out after 3 of 4 terms."]
    assert summary.stages[-1].facts["engine"] == engine


def test_a_stop_class_soaks_up_terms_and_is_not_published(store):
    _, alone = bootstrap(store, {"metal": SEEDS["metal"]}, **NARROW)
    assert {"lead", "gout", "rash"} < set(learned(alone)["metal"])
    _, guarded = bootstrap(store, SEEDS, stop_classes=["Disease"], **NARROW)
    assert learned(guarded) == {"metal": ["tin", "gold", "jar", "can"]}


def test_a_rejected_term_brings_no_others(store):
    """Without tin, metal has to settle for lead before disease is ready to take it, and never reaches the jar."""
    settings = Settings.load(bootstrap={"method": "basilisk-c", "size": 2} | NARROW)
    job = Job("bootstrap", store, settings)
    typed = {term: term for terms in SEEDS.values() for term in terms}
    with job.writing():
        stage.bootstrap(job, Seeds(dict(sorted(SEEDS.items())), typed, [], {"metal": ["tin"]}), "c", "key")
    rows = read_lexicon(job.store, "c").rows.to_pylist()
    assert learned(rows) == {"disease": ["rash", "cough"], "metal": ["lead", "gold"]}


def test_settings_beyond_the_size_of_the_table_mean_all(store):
    _, rows = bootstrap(store, {"metal": ["iron"]}, pool_size=10**30, per_iteration=10**30)
    assert {row["term"] for row in rows if row["iteration"] == 0} == {"zinc", "tin", "lead", "gold"}


def test_nothing_to_learn_is_an_error(store, tmp_path_factory, engine):
    folder = tmp_path_factory.mktemp("closed")
    Table.of({1: ["iron", "zinc"], 2: ["gout", "rash"]}).store(folder)
    with pytest.raises(LexbootError, match="Nothing can be learned"):
        bootstrap(folder, {"metal": ["iron", "zinc"]}, engine=engine)


def test_auto_goes_by_the_memory_at_hand_and_says_so(spark, store, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "lexboot")
    assert bootstrap(store, SEEDS, "roomy", size=1)[0].stages[-1].facts["engine"] == "memory"
    monkeypatch.setattr(machine, "free_memory", lambda: 1000)
    assert bootstrap(store, SEEDS, "tight", size=1)[0].stages[-1].facts["engine"] == "spark"
    assert [line[:17] for line in caplog.messages if "Picked" in line] == ["Picked the memory", "Picked the spark "]
    with pytest.raises(LexbootError, match=r"too large for the memory engine.*--engine spark"):
        bootstrap(store, SEEDS, "forced", engine="memory")


def test_the_memory_engine_does_not_even_import_spark(store):
    script = f"""
import sys
from tests.bootstrap.basilisk_support import bootstrap
assert len(bootstrap({str(store)!r}, {SEEDS}, size=1)[1]) == 6
assert "pyspark" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=__file__.rpartition("/tests/")[0])


class TestCheckpoints:
    table = random_case(7, 2, 100, 80, 1, 1)[0]
    seeds = property(lambda self: {"a": self.names[:2], "b": self.names[2:4]})
    names = sorted(name for name, _ in table.terms.values() if name.startswith("a"))

    @pytest.fixture
    def killed(self, tmp_path, monkeypatch):
        """Run until the third checkpoint is written."""
        self.table.store(tmp_path)
        save = Checkpoint.save_if_due

        def save_and_die(checkpoint, picks):
            save(checkpoint, picks)
            if picks[-1].iteration == 2:
                raise KeyboardInterrupt

        def run(**settings):
            with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
                patch.setattr(Checkpoint, "save_if_due", save_and_die)
                bootstrap(tmp_path, self.seeds, **{"size": 20, "checkpoint_seconds": 0} | NARROW | settings)
            return tmp_path

        return run

    @pytest.mark.parametrize(("first", "second"), [("memory", "memory"), ("memory", "spark"), ("spark", "memory")])
    def test_a_killed_run_resumes_to_the_same_lexicon(self, spark, killed, first, second):
        store = killed(engine=first)
        summary, rows = bootstrap(store, self.seeds, engine=second, size=20, **NARROW)
        assert summary.stages[-1].facts["resumed_at"] == 3
        assert rows == bootstrap(store, self.seeds, "unbroken", size=20, **NARROW)[1]
        steps = to_the_end(definition(self.table, Start(list(map(ids, self.seeds.values())), [[], []], 0, 1, 1)))
        expected = [self.table.terms[pick.term_id][0] for step in steps for pick in step.picks if pick.label == 0]
        assert learned(rows)["a"] == expected[:20]
        assert not list(store.glob("checkpoints/*/*"))

    @pytest.mark.parametrize(
        ("change", "resumed_at"),
        [({"size": 2}, 3), ({"size": 30}, 3), ({"stop_classes": ["b"]}, 3), ({"pool_size": 2}, 0), ({"seeds": 1}, 0)],
    )
    def test_a_checkpoint_serves_only_where_the_picks_are_the_same(self, killed, change, resumed_at):
        store, settings = killed(), {"size": 20} | NARROW | change
        seeds = {name: terms[: settings.get("seeds")] for name, terms in self.seeds.items()}
        settings.pop("seeds", None)
        summary, rows = bootstrap(store, seeds, **settings)
        assert summary.stages[-1].facts["resumed_at"] == resumed_at
        assert rows == bootstrap(store, seeds, "unbroken", **settings)[1]

    def test_a_damaged_checkpoint_costs_only_time(self, killed):
        store = killed()
        (file,) = store.glob("checkpoints/c/*")
        file.write_bytes(file.read_bytes()[:100])
        summary, rows = bootstrap(store, self.seeds, size=20, **NARROW)
        assert file.name in summary.warnings[0]
        assert rows == bootstrap(store, self.seeds, "unbroken", size=20, **NARROW)[1]
