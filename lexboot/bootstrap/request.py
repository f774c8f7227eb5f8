"""What a method is given.

A method is a module with `learn(request)`, which returns each class's terms best first, in the columns
`class`, `term`, `spellings`, `score`, `iteration`, `frequency` and `evidence`, and may add `confidence` and
`pattern_id`. Seeds and stop classes may be among them; they are taken out afterwards.
"""

from dataclasses import dataclass, field
from typing import Any

from lexboot.bootstrap.seeds import Seeds
from lexboot.job import Job
from lexboot.names import Family
from lexboot.store.store import Result


@dataclass
class Request:
    job: Job
    name: str  # of the lexicon
    family: Family
    tables: Result  # the family's
    seeds: Seeds
    facts: dict[str, Any] = field(default_factory=dict)  # for the summary; `size` cuts each class's list
    notes: dict[str, Any] = field(default_factory=dict)  # kept with the lexicon only
