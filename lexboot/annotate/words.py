"""Rules on single words: which capitals matter, and what a word's singular is. Imports no Numba."""

import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

HYPHENS = "‐‑‒–−﹣－"
APOSTROPHES = "’‘′ʼ´`"
INVISIBLE = "\u00ad\u200c\u200d\u2060"
_FOLDS = (
    dict.fromkeys(HYPHENS, "-")
    | dict.fromkeys(APOSTROPHES, "'")
    | dict.fromkeys(INVISIBLE, "")
    | {"″": "''", "µ": "μ", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_FOLDING = str.maketrans(_FOLDS)

LONGEST_ACRONYM = 5  # a longer run of capitals is an ordinary word
_LETTERS = re.compile(r"[^\W\d_]+")

_INVARIANT = re.compile(
    r"""(?: .*(?:ss|us|is|monas|myces|[^a]oides|phos|fos|species|series|biceps|triceps|forceps)
    | aids|sars|mers|ards|diabetes|prediabetes|herpes|rabies|scabies|caries|measles|mumps|rickets|shingles
    | ascites|fa?eces|menses|facies|pyogenes|monocytogenes|aerogenes|elegans|albicans|neoformans|mutans
    | sapiens|pertussis|lens|means|news|pancreas|erysipelas|atlas|canvas|alias|whereas|asbestos|chaos
    | cosmos|always|perhaps|hepes|physics|mathematics|(?:pharmaco)?(?:kinetics|dynamics)|genetics|graves
    )""",
    re.VERBOSE,
)
# A short word that English spelling does not allow is an acronym, whatever its case: CNS, CMOS, LCMS.
_SYLLABLES = re.compile(
    r"(?:[bcfgps]?l|[bcdfgptw]r|s?[ckmnptw]|[cpstw]h|[st]w|s[cpt]r|kn|qu|[a-z])?[aeiouy].*[^aofjqvz]s|.+(?:[aeiou].|e)[aof]s"
)
_IRREGULAR = {
    "mice": "mouse", "lice": "louse", "feet": "foot", "teeth": "tooth", "geese": "goose", "men": "man",
    "children": "child", "criteria": "criterion", "phenomena": "phenomenon", "mitochondria": "mitochondrion",
    "spectra": "spectrum", "sera": "serum", "genera": "genus", "ganglia": "ganglion", "fungi": "fungus",
    "nuclei": "nucleus", "loci": "locus", "foci": "focus", "stimuli": "stimulus", "radii": "radius",
    "thrombi": "thrombus", "emboli": "embolus", "calculi": "calculus", "axes": "axis", "gases": "gas",
    "gasses": "gas", "lenses": "lens", "biases": "bias", "buses": "bus", "crises": "crisis", "uses": "use",
    "leaves": "leaf", "lives": "life", "wives": "wife", "knives": "knife", "halves": "half",
    "calves": "calf", "shelves": "shelf", "wolves": "wolf", "thieves": "thief", "menus": "menu",
    "taxis": "taxi", "movies": "movie", "calories": "calorie", "cookies": "cookie",
}  # fmt: skip
# The first ending that fits is replaced.
_ENDINGS = [
    (re.compile(f"(?:{before}){ending}$"), len(ending), replacement)
    for before, ending, replacement in (
        ("wo|police|fisher|business|gun|spokes|congress|service|work|guards|chair", "men", "man"),
        ("bacteri", "a", "um"),
        ("cocc|bacill", "i", "us"),
        ("larv|alg|vertebr|formul|antenn|sequel|mucos|fistul|papill|lamell|pup|hyph", "ae", "a"),
        ("matr|append|hel|var", "ices", "ix"),
        ("^ind|vert|vort|cort|^ap", "ices", "ex"),
        ("stas|thes|lys|gnos|ias(?<!alias)", "es", "is"),
        ("thrombos|stenos|psychos|neuros|fibros|necros|scleros|mycos|dermatos|cirrhos|mitos|idos", "es", "is"),
        ("..", "ies", "y"),
        ("(?:head|tooth|back|stomach|ear|^c|^)ache|niche|avalanche", "s", ""),
        ("ss|x|zz|tz|ch|sh|vir?us|[^aeiof]us(?<!abus)(?<!misus)(?<!overus)", "es", ""),
        ("tomato|potato|mosquito|echo|cargo|hero|torpedo", "es", ""),
    )
]  # fmt: skip


def matches(strings: pa.Array, pattern: str) -> NDArray[np.bool_]:
    """Which strings hold a match of an RE2 pattern."""
    return pc.match_substring_regex(strings, pattern).to_numpy(zero_copy_only=False)


def rewrite(strings: pa.Array, where: NDArray[np.bool_], rule: Callable[[str], str]) -> pa.Array:
    """Apply a Python rule to the few strings that need it."""
    mask = pa.array(where)
    changed = pa.array(map(rule, strings.filter(mask).to_pylist()), strings.type)
    return pc.replace_with_mask(strings, mask, changed)


def _lower_ordinary(match: re.Match[str]) -> str:
    run = match[0]
    ordinary = len(run) > LONGEST_ACRONYM if run.isupper() else len(run) > 2 and run[1:].islower()
    return run.lower() if ordinary else run


def spellings_of(words: pa.Array, caseless: NDArray[np.bool_]) -> pa.StringArray:
    """Lower case for ordinary words and wherever `caseless` is set; acronyms and symbols as written."""
    lower = pc.utf8_lower(words)
    spellings = pc.if_else(pa.array(caseless | matches(words, r"^[A-Z][a-z]{2,}$")), lower, words)
    mixed = matches(spellings, rf"\p{{Lu}}(\p{{Ll}}{{2}}|\p{{Lu}}{{{LONGEST_ACRONYM}}})")
    return rewrite(spellings, mixed, lambda word: _LETTERS.sub(_lower_ordinary, word))


def fold(spellings: pa.Array) -> pa.StringArray:
    """Lower case, with one kind of hyphen and of apostrophe."""
    variants = matches(spellings, f"[{''.join(_FOLDS)}]")
    return pc.utf8_lower(rewrite(spellings, variants, lambda word: word.translate(_FOLDING)))


@lru_cache(maxsize=1 << 16)
def _singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or _INVARIANT.fullmatch(word):
        return word
    if word.endswith("es") or not word.endswith("s"):
        for pattern, length, replacement in _ENDINGS:
            if pattern.search(word):
                return word[:-length] + replacement
    return word[:-1] if word.endswith("s") and (len(word) > 5 or _SYLLABLES.fullmatch(word)) else word


def _last_singular(word: str) -> str:
    before = word.rstrip("abcdefghijklmnopqrstuvwxyz")
    return before + _singular(word[len(before) :])


_MAYBE_PLURAL = rf"[^isu']s$|(men|bacteria|cocci|bacilli|ae|{'|'.join(_IRREGULAR)})$"


def singulars(spellings: pa.Array) -> pa.StringArray:
    """Each spelling as the last word of a term: folded and singular, whatever its tag or context."""
    acronyms = matches(spellings, r"[A-Z][A-Z0-9]+s$")
    folded = fold(spellings)
    plain = rewrite(folded, matches(folded, _MAYBE_PLURAL) & ~acronyms, _last_singular)
    return rewrite(plain, acronyms, lambda word: word[:-1])
