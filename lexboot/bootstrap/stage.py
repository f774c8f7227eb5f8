"""The bootstrap stage: seeds and a family's tables in, a published lexicon out."""

import datetime
import importlib
from importlib.metadata import version
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexboot.bootstrap.request import Request
from lexboot.bootstrap.seeds import Seeds, look_up, report_absent
from lexboot.errors import LexbootError
from lexboot.job import Job
from lexboot.lexicon.forms import choose_forms
from lexboot.names import FAMILY_OF
from lexboot.store.lexicons import SCHEMA, write_lexicon

MODULES = {"combined": "combined.method", "riloff-shepherd": "riloff_shepherd"}  # the others are Basilisk
DOUBTED = {"forms": [], "confidence": 0.0, "evidence": "seed, but not used like the others, so it has no forms to tag"}


def bootstrap(job: Job, seeds: Seeds, name: str, key: str) -> dict[str, Any]:
    settings, family = job.settings.bootstrap, FAMILY_OF[job.settings.bootstrap.method]
    request = Request(job, name, family, job.store.manifest.results[f"tables/{family}"], seeds)
    present = look_up(job.store, f"{family}/terms", list(seeds.typed))
    absent = report_absent(job, seeds, f"{family}/terms", present)
    method = importlib.import_module(f"lexboot.bootstrap.{MODULES.get(settings.method, 'basilisk_method')}")
    found = method.learn(request)

    if absent:  # a seed that no pattern extracts may still have forms in the corpus
        present |= look_up(job.store, "phrases", [term for terms in absent.values() for term in terms])
    size = request.facts.get("size", settings.size)
    learned = {label: _learned_rows(found, label, seeds, size) for label in seeds.published}
    if not any(learned.values()):
        raise LexbootError(
            f"Nothing can be learned: no {family} pattern has both a seed and another term.\n"
            "Give more seeds or more frequent ones, add documents, or lower the thresholds."
        )
    for label, rows in learned.items():
        if size and len(rows) < size:
            job.warn(f"Candidates for {label} ran out after {len(rows):,} of {size:,} terms.")
    parts, doubted = [], request.facts.get("doubtful_seeds", {})
    for label, rows in learned.items():
        parts += [_seed_rows(label, seeds, present, doubted.get(label, [])), rows]
    facts = request.facts | {
        "method": settings.method,
        "family": family,
        "corpus_version": request.tables.facts["corpus_version"],
        "learned": {label: len(rows) for label, rows in learned.items()},
        "absent_seeds": absent,
    }
    provenance = (
        facts
        | request.notes
        | {
            "created": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
            "lexboot_version": version("lexboot"),
            "seeds": seeds.terms,
            "rejected": seeds.rejected,
            "stopped": {c: found["term"].filter(pc.equal(found["class"], c)).to_pylist() for c in seeds.stop_classes},
            "tables": request.tables.facts,
            "settings": {
                "corpus": _stored_settings(job, "delta/documents"),
                "annotate": _stored_settings(job, "delta/sentences"),
                "bootstrap": settings.model_dump(mode="json"),
            },
        }
    )
    write_lexicon(job.store, name, key, pa.concat_tables(parts), provenance)
    (job.store.root / "checkpoints" / name).delete()
    return facts


def _stored_settings(job: Job, name: str) -> Any:
    result = job.store.result(name)
    return result and result.facts["settings"]


def _seed_rows(label: str, seeds: Seeds, present: dict[str, dict[str, Any]], doubted: list[str]) -> pa.Table:
    rows = []
    for term in seeds.terms[label]:
        seen = present.get(term, {"frequency": 0, "spellings": [{"form": seeds.typed[term], "count": 1}]})
        forms = seeds.accepted.get(term) or _seed_forms(seeds.typed[term], seen["spellings"])
        row = {"class": label, "term": term, "forms": forms, "rank": 0}
        row |= {"is_seed": True, "confidence": 1.0, "frequency": seen["frequency"], "evidence": "seed"}
        rows.append(row | DOUBTED if term in doubted else row)
    return pa.Table.from_pylist(rows, SCHEMA)


def _seed_forms(typed: str, spellings: list[dict[str, Any]]) -> list[str]:
    """A seed typed as `AS` must not come to match `as`."""
    cased = [spelling for spelling in spellings if spelling["form"] != spelling["form"].lower()]
    return choose_forms(
        cased if any(spelling["form"] == typed for spelling in cased) and " " not in typed else spellings
    )


def _learned_rows(found: pa.Table, label: str, seeds: Seeds, size: int | None) -> pa.Table:
    unwanted = pa.array(seeds.terms[label] + seeds.rejected.get(label, []))
    rows = found.filter((pc.field("class") == label) & ~pc.field("term").isin(unwanted)).slice(0, size)
    columns = dict(zip(rows.column_names, rows.columns, strict=True)) | {
        "forms": [choose_forms(spellings) for spellings in rows["spellings"].to_pylist()],
        "rank": range(1, len(rows) + 1),
        "is_seed": [False] * len(rows),
    }
    return pa.table({name: columns.get(name, [None] * len(rows)) for name in SCHEMA.names}, SCHEMA)
