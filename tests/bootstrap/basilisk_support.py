"""Basilisk in plain Python, random tables, and stores that hold them."""

import itertools
import math
import random
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from hypothesis import strategies as st
from scipy import sparse

from lexboot import api
from lexboot.bootstrap.basilisk import Pick, Start, Step
from lexboot.bootstrap.matrix import Matrix
from lexboot.patterns.mentions import content_ids
from lexboot.settings import Settings
from lexboot.store.lexicons import read_lexicon
from lexboot.store.store import Result, Store, write_parquet


def log(k):
    return round(2**20 * math.log2(k))


def ids(terms):
    return content_ids(pa.array(list(terms), pa.string())).tolist()


@dataclass
class Table:
    patterns: dict[int, set[int]]  # term ids by pattern id
    terms: dict[int, tuple[str, int]]  # term and frequency by term id

    @classmethod
    def of(cls, patterns, frequencies=None):
        """From lists of terms by pattern id. A term's frequency is 1 unless given."""
        names = sorted(set().union(*patterns.values()))
        terms = {i: (name, (frequencies or {}).get(name, 1)) for i, name in zip(ids(names), names, strict=True)}
        return cls({pattern: set(ids(members)) for pattern, members in patterns.items()}, terms)

    def tie_break(self, term):
        name, frequency = self.terms[term]
        return -frequency, name.encode()

    def patterns_of(self, term):
        return [pattern for pattern, members in self.patterns.items() if term in members]

    def hits(self, lexicon, label):
        """F by pattern."""
        return {p: sum(lexicon.get(term) == label for term in members) for p, members in self.patterns.items()}

    def ranked(self, hits):
        live = [p for p, members in self.patterns.items() if 0 < hits[p] < len(members)]
        return sorted(live, key=lambda p: (-(hits[p] * log(hits[p]) // len(self.patterns[p])), -hits[p], p))

    def avglog(self, hits, term):
        patterns = self.patterns_of(term)
        return sum(log(hits[p] + 1) for p in patterns) // len(patterns)

    def matrix(self):
        patterns, terms = sorted(self.patterns), sorted(self.terms, key=self.tie_break)
        cells = np.array([[term in self.patterns[p] for term in terms] for p in patterns])
        return Matrix(np.array(patterns), np.array(terms), sparse.csr_array(cells))

    def store(self, folder, unused=()):
        """A store with this as its coordination table. `unused` are phrases of the corpus that are in no pattern."""

        def term_table(terms):
            rows = [{"term_id": i, "term": term, "frequency": count} for i, (term, count) in terms.items()]
            spelt = [row | {"spellings": [{"form": row["term"], "count": row["frequency"]}]} for row in rows]
            return pa.Table.from_pylist(spelt)

        pairs = [{"pattern_id": p, "term_id": t, "count": 1} for p, members in self.patterns.items() for t in members]
        tables = {
            "terms": term_table(self.terms),
            "patterns": pa.Table.from_pylist([{"pattern_id": p, "pattern": f"pattern {p}"} for p in self.patterns]),
            "cooccurrences": pa.Table.from_pylist(pairs),
        }
        store, versions = Store(folder, create=True), {"corpus_version": "1", "annotator": "test"}
        with store.writing():
            for name in ("delta/documents", "delta/sentences"):
                store.record(name, Result(key="1", facts=versions | {"documents": 1, "bytes": 1, "settings": {}}))
            with store.publishing("tables/phrases", "1") as (place, _):
                write_parquet(term_table(self.terms | Table.of({0: unused}).terms), place / "0.parquet")
            with store.publishing("tables/coordination", "1") as (place, facts):
                for name, rows in tables.items():
                    write_parquet(rows[: len(rows) // 2], place / name / "0.parquet")
                    write_parquet(rows[len(rows) // 2 :], place / name / "1.parquet")
                facts.update({name: len(rows) for name, rows in tables.items()} | versions)
        return store


def definition(table, start):
    """The steps of lexboot.bootstrap.basilisk's docstring, worked out afresh in each iteration."""
    lexicon = {term: label for label, members in enumerate(start.members) for term in members}
    labels = range(len(start.members))
    for iteration in itertools.count(start.iteration):
        hits, offers, exhausted = [table.hits(lexicon, label) for label in labels], [], []
        for label in labels:
            ranked = table.ranked(hits[label])
            pool = ranked[: start.pool_size + iteration]
            candidates = {term for p in pool for term in table.patterns[p]} - {*lexicon, *start.barred[label]}
            exhausted.append(not candidates and pool == ranked)
            for term in candidates:
                rival = max((table.avglog(hits[other], term) for other in labels if other != label), default=0)
                best = next(p for p in pool if term in table.patterns[p])
                offers.append(Pick(label, term, table.avglog(hits[label], term) - rival, iteration, best))
        picks, taken = [], Counter()
        for offer in sorted(offers, key=lambda pick: (-pick.score, table.tie_break(pick.term_id), pick.label)):
            if offer.term_id not in lexicon and taken[offer.label] < start.per_iteration:
                lexicon[offer.term_id] = offer.label
                taken[offer.label] += 1
                picks.append(offer)
        yield Step(sorted(picks, key=lambda pick: pick.label), exhausted)


def to_the_end(steps):
    """Up to the step at which every class is exhausted."""
    found = []
    for step in itertools.islice(steps, 1000):
        found.append(step)
        if all(step.exhausted):
            return found
    raise AssertionError("the classes are never exhausted")


def random_case(seed, classes, terms, patterns, pool_size, per_iteration):
    """Skewed, and full of ties. The last two first letters sort one way in UTF-8 and the other in UTF-16."""
    draw = random.Random(seed)
    names = [draw.choice("aZé～😀") + str(number) for number in range(terms)]
    weights = [1 / (rank + 3) for rank in range(terms)]
    table = Table.of(
        {
            draw.randrange(-(2**63), 2**63): draw.choices(names, weights, k=draw.choice([1, 2, 2, 3, 3, 4, 6, 12]))
            for _ in range(patterns)
        },
        {name: draw.choice([1, 1, 2]) for name in names},
    )
    seeds = draw.sample(ids(names[: 4 * classes]), min(terms, 2 * classes))  # some may be in no pattern
    barred = [draw.sample(ids(names), draw.randrange(1 + terms // 4)) for _ in range(classes)]
    return table, Start([seeds[label::classes] for label in range(classes)], barred, 0, pool_size, per_iteration)


def after(start, steps):
    """Where a run stands after these steps."""
    picks = [pick for step in steps for pick in step.picks]
    members = [seeds + [p.term_id for p in picks if p.label == label] for label, seeds in enumerate(start.members)]
    return replace(start, members=members, iteration=start.iteration + len(steps))


cases = st.builds(
    random_case,
    seed=st.integers(0, 10**6),
    classes=st.integers(1, 4),
    terms=st.sampled_from([1, 3, 8, 9, 30, 64, 100]),
    patterns=st.sampled_from([1, 4, 8, 9, 30, 64, 80]),
    pool_size=st.sampled_from([1, 2, 5, 20]),
    per_iteration=st.sampled_from([1, 2, 5, 400]),
)


def bootstrap(folder, seeds, name="c", **settings):
    """The summary, and the rows of the lexicon."""
    summary = api.bootstrap(folder, seeds, name, Settings.load(bootstrap={"method": "basilisk-c"} | settings))
    return summary, read_lexicon(Store(folder), name).rows.to_pylist()


def learned(rows):
    found = {row["class"]: [] for row in rows}
    for row in rows:
        if not row["is_seed"]:
            found[row["class"]].append(row["term"])
    return found
