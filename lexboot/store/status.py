"""What a store holds, without Spark."""

import json
from typing import Any

from lexboot.store.store import Store

EXAMPLES = 5


def status(store: Store) -> dict[str, Any]:
    """Each finished result with its facts and whether it is of the current corpus, and the last job's summary."""
    documents = store.result("delta/documents")
    current = documents and documents.facts["corpus_version"]
    results = {
        name: result.facts | {"version": result.version, "current": result.facts["corpus_version"] == current}
        for name, result in sorted(store.manifest.results.items())
        if "corpus_version" in result.facts
    }
    runs = [file for file in (store.root / "runs").files() if file.extension == "json"]
    quarantine = store.dataset("quarantine").head(EXAMPLES).to_pylist() if store.result("tables/quarantine") else []
    return {
        "store": str(store.root),
        "format_version": store.manifest.format_version,
        "corpus_version": current,
        "results": results,
        "quarantine_examples": quarantine,
        "last_job": json.loads((store.root / "runs" / runs[-1].base_name).read()) if runs else None,
    }
