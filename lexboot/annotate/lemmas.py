"""Lemmas by rule, with the exceptions that training found in the treebanks."""

import re
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.annotate.tokens import tag_set
from lexboot.annotate.words import fold, rewrite, singulars

PLURALS = tag_set("NNS", "NNPS")
INFLECTED = tag_set("VBD", "VBG", "VBN", "VBP", "VBZ", "JJR", "JJS", "RBR", "RBS")

_SUFFIX = re.compile(r"(.*[aeiouy].*?)(?:(?<!e)ed|ing|er|est)")
_DOUBLED = re.compile(r"(?:[^aeiou][aeiou]([bdgmnprt])\1|(?:tro|pe|be|de|nne|ce|ve)ll)$")
_SILENT_E = re.compile(
    r"""(?: [cuv] | [^z]z | [^s]s | [^aeiourlw]l | [^gn]g | (?:a|ge|hi|fri|spo|lle)ng | [^aeo]at | creat | [^aeo]ut
    | [^aeiou][aiou][bdkm] | [^aeiou][aiu][lr] | (?:[^aeiou]|qu)i[nr] | [^aeiou](?:ok|ot|yp|ap|op|un) | uid | let | pet
    | (?:^|[^aeiou]{2}|^[^aeiou])[aiouy][lnprt] | cit | writ | clon | stor | her | fer(?<=terfer) | ced | ped
    )$""",
    re.VERBOSE,
)


@lru_cache(maxsize=1 << 16)
def uninflect(word: str) -> str:
    """The stem of a regular verb or adjective in lower case."""
    if len(word) > 4 and word.endswith(("ies", "ied", "ier", "iest")):
        return word[: word.rindex("i")] + "y"
    if word.endswith("s"):
        cut = 2 if word.endswith(("sses", "xes", "ches", "shes", "zzes", "oes")) else word[-2:] != "ss"
        return word[: len(word) - cut] or word
    if not (match := _SUFFIX.fullmatch(word)):
        return word
    end = match[1][-12:]
    return match[1][:-1] if _DOUBLED.search(end) else match[1] + "e" * bool(_SILENT_E.search(end))


def lemmatise(spellings: pa.Array, tags: NDArray[np.uint8], exceptions: Mapping[str, str]) -> pa.StringArray:
    """The lemma of each spelling with its tag. Case is kept where the spelling keeps it: NSAIDs, NSAID."""
    plural = pa.array(PLURALS[tags])
    plurals = spellings.filter(plural)
    heads = singulars(plurals)
    uncut = pc.if_else(pc.equal(heads, fold(plurals)), plurals, pc.utf8_slice_codeunits(plurals, 0, -1))
    lemmas = pc.replace_with_mask(spellings, plural, pc.if_else(pc.equal(heads, fold(uncut)), uncut, heads))
    base = tag_set("VBP")[tags]
    lemmas = rewrite(lemmas, base, lambda word: "be" if exceptions.get(word) == "be" else word)
    return rewrite(lemmas, INFLECTED[tags] & ~base, lambda word: exceptions.get(word) or uninflect(word))
