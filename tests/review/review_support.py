"""A corpus small enough to work out by hand, and ways into its store."""

import uuid

import pyarrow as pa

from lexboot.cli import build_app
from lexboot.review.decisions import Log
from lexboot.review.session import Review
from lexboot.settings import Settings
from lexboot.store.lexicons import read_lexicon, write_lexicon
from lexboot.store.store import Store
from tests.lexicon.lexicon_support import lexicon_rows, run

MARKUP = 'If x < 3 & "y" > 2, the <img src=x onerror="window.ran=1"> mixture is washed with methanol at </script> once.'
TEXTS = [
    f"The salt is dry. Useful solvents include ethanol, acetone and methanol. It is cold.\n\n{MARKUP}",
    MARKUP.replace("once", "twice"),
    "The flask holds ethanol and toluene. The pump has a piston and a shaft. The motor is heavy.",
    "Patients suffer from asthma, diabetes or gout. They may have asthma or eczema. It is sodium nitrate.",
]
SEEDS = {"substance": ["ethanol", "acetone"], "disease": ["asthma", "diabetes"]}


def chosen(method="basilisk-c", **bootstrap):
    return Settings.load(bootstrap={"method": method, **bootstrap})


def open_review(root, name="c"):
    store = Store(root)
    return Review(store, read_lexicon(store, name))


def saved(root):
    """What another process would find in the store."""
    return {(d.label, d.term): d.to or d.verdict for d in Log(Store(root)).in_force()}


def publish(root, name, **classes):
    store, rows = Store(root), lexicon_rows(**classes)
    rows = rows.set_column(rows.column_names.index("frequency"), "frequency", pa.arange(0, len(rows)))
    provenance = read_lexicon(store, "c").provenance | {"learned": {c: len(terms) - 1 for c, terms in classes.items()}}
    with store.writing():
        write_lexicon(store, name, uuid.uuid4().hex, rows, provenance)


def command(*arguments):
    return run(build_app(), *arguments)
