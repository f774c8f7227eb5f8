"""Units as numbers for a classifier."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from lexboot.bootstrap.combined.features import Features
from lexboot.bootstrap.combined.spelling import spelling_features
from lexboot.patterns.features.schema import COUNTS, head_word
from lexboot.patterns.features.space import Vectors

NOUN_SHARE = 0.4  # of a word's tokens
ALONE_SHARE = 0.05  # of a unit's mentions end a phrase


@dataclass(frozen=True)
class Views:
    """A row for each unit."""

    usage: Vectors  # its own contexts and coordination partners
    head: Vectors  # those of its head word, in all the phrases that it ends
    habits: Vectors  # how often it is listed, plural, definite, a head, a modifier
    spelling: sparse.csr_array  # of its head word
    generality: Vectors  # how often it points to or needs something else, and how often it takes an article
    documents: NDArray[np.int64]
    is_name: NDArray[np.bool_]  # not mostly another part of speech (In), nor a fragment (escherichia)

    @classmethod
    def of(cls, features: Features, units: pa.Table) -> Self:
        n = {name: units[name].to_numpy().astype(np.float32) for name in COUNTS}
        heads = head_word(units["unit"]).combine_chunks().dictionary_encode()
        head = heads.indices.to_numpy()
        single = ~pc.match_substring(units["unit"], " ").to_numpy()
        inner = n["frequency"] - n["whole"] - n["head"] - n["modifier"]
        shares = [(n["listed"] + 0.2) / (n["whole"] + 2), (n["definite"] + 0.3) / (n["whole"] + 1)]
        shares += [
            (count + 0.25) / (n["frequency"] + 1)
            for count in (n["plural"], n["whole"], n["head"], n["modifier"], inner)
        ]
        exemplified = 1.5 * n["exemplified"] * n["whole"] / (n["whole"] + n["head"]).clip(1)
        general = np.column_stack([n["pointed"] + n["relational"] + exemplified, n["definite"]])
        is_noun = ~single | (n["frequency"] > NOUN_SHARE * n["written"])
        stands_alone = n["whole"] + n["head"] + 1 > ALONE_SHARE * n["frequency"]
        brackets = [pc.count_substring(units["unit"], bracket).to_numpy() for bracket in "()"]
        return cls(
            usage=features.vectors(units),
            head=features.head_vectors[features.word_rows(heads.dictionary.to_pylist())[head]],
            habits=np.column_stack([*np.sqrt(shares), single, pc.not_equal(units["unit"], units["term"]).to_numpy()]),
            spelling=spelling_features(heads.dictionary)[head],
            generality=general / (n["whole"] + 4)[:, None],
            documents=units["doc_frequency"].to_numpy(),
            is_name=is_noun & stands_alone & (brackets[0] == brackets[1]),
        )

    def __len__(self) -> int:
        return len(self.usage)

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))
