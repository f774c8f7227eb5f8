"""What part a word can play in a term, judged from its spelling and tag alone."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.annotate.tokens import TAGS, tag_set
from lexboot.annotate.words import fold, matches

(
    OTHER, NOUN, ADJECTIVE, PARTICIPLE, GERUND, VERB, AUXILIARY, ADVERB, DETERMINER, PREPOSITION,
    COMMA, CONJUNCTION, STOP, POSSESSIVE, NUMBER, INITIAL, PREFIX, COMMAND, CITATION,
) = range(19)  # fmt: skip
# Traits, as bits.
(
    UNIT, CLASSIFIER, POINTER, CAPITALISED, NOUN_LIKE, RADICAL, PLURAL, LETTER, PLAIN,
    NUMERAL, VALENCE, OPENING, CLOSING, MANNER, IDIOM, IDIOM_START, SEQUENCE, IDENTIFIER,
) = (1 << bit for bit in range(18))  # fmt: skip

LONGEST_WORD = 200  # bytes

_BY_TAG = {
    NOUN: "NN NNS NNP NNPS FW", ADJECTIVE: "JJ AFX", PARTICIPLE: "VBN VBD", GERUND: "VBG", VERB: "VB VBP VBZ",
    AUXILIARY: "MD PRP WDT WP", ADVERB: "RB", DETERMINER: "DT PRP$ WP$ JJR JJS", PREPOSITION: "IN TO",
    COMMA: ",", CONJUNCTION: "CC", STOP: ". : -RRB- -LRB-", POSSESSIVE: "POS", NUMBER: "CD",
}  # fmt: skip
_ROLE_OF_TAG = np.array(
    [next((role for role, tags in _BY_TAG.items() if tag in tags.split()), OTHER) for tag in TAGS], np.uint8
)

_FILLERS = """said other such suitable various preferred preferable exemplary illustrative representative
    first second third fourth fifth sixth seventh eighth ninth tenth last next former latter same own certain
    several many much few numerous further additional particular respective corresponding present aforesaid
    aforementioned above-mentioned above-described abovementioned foregoing following preceding above desired
    desirable appropriate typical useful conventional known well-known so-called new novel different similar
    optional non-limiting nonlimiting possible given only alternative claimed disclosed described resulting
    resultant predetermined entire sole aforedescribed previous subsequent prior relevant sufficient necessary
    important available existing remaining obtained selected specified proposed identified illustrated appended
    accompanying inventive actual distinct mentioned required"""
_FUNCTION_WORDS = """wherein whereby whereas thereof therein thereto thereby therefrom thereon therewith
    therebetween therethrough thereafter herein hereinafter hereby hereof via versus vs et al etc eg ie like
    including comprising comprises comprise containing having using consisting according regarding being
    e.g i.e vitro vivo situ silico novo libitum inter alia per none fig figs example today yesterday tomorrow tonight"""
_NEVER_NOUNS = "the all any some each both this that these those of to on at by as an it no not An It No"
_AUXILIARIES = "is are was were be been has have had"
_UNITS = """g l m s h d n k v w a c f j u x b p mm nm um μm cm km pm mg kg hr hrs min mins sec secs ms ns mol mole moles
    eq equiv equivalent equivalents pa bar bars atm torr psi da kd bp kb mb gb nt ev mv kv ma mw kw db cc lb lbs
    oz ft in inch inches foot feet mile miles percent part parts fold time times degree degrees unit units
    second seconds minute minutes hour hours day days week weeks month months year years gram grams
    milligram milligrams microgram micrograms kilogram kilograms liter liters litre litres milliliters micron
    microns meter meters metre metres millimeters nanometers centimeters kilometers volts watts weight mass vol molar"""
_SURE_UNITS = "mg kg ng pg [μu]g mcg microg [mμund]l microl [mμunp]mol microm kda [kmg]?hz [kmg]pa rpm ppm ppb wt iu"
_MEASURE = f"(?:{'|'.join(_SURE_UNITS.split())})"
_ANY_UNIT = f"(?:{'|'.join(_UNITS.split())}|{_MEASURE})"
# 12, 12a, 12', 10a-10c, 5mg, 10-fold, 3-week-old, 2nd; and mg, mg/kg, w/v without their number.
_QUANTITY = (
    rf"^(?:\d[\d.,]*[a-z]?'*(?:[-/:,x]\d[\d.,]*[a-z]?'*)*(?:-[a-z])?|\d[\d.,/-]*(?:{_ANY_UNIT}|st|nd|rd|th)(?:[-/].*|\d)?"
    rf"|{_MEASURE}(?:[-/._].*)?|{_ANY_UNIT}\d?(?:/\d*{_ANY_UNIT}\d?)+|[cmnμ]m[23²³]|\d+\([a-z0-9]+\))$"
)
# Signs, fragments, addresses and the braces of typeset mathematics.
_NO_WORD = r"^\PL*$|[-.]$|^'|^www\.|\.(com|org|gov|edu|html?)\b|[\\^|]|^[a-z]+\{[^0-9]|_\{"
_CLASSIFIERS = "type stage grade class phase serotype subtype"  # type 2 diabetes
_POINTERS = """figure figures table tables example examples claim claims formula formulae scheme equation step
    steps section chapter page pages paragraph embodiment item no"""  # Table 2 is no term
_IDIOM_STARTS = "for without in with"
_IDIOMS = "instance limitation accordance addition order respect regard particular general"
# These comment on a clause. Other adverbs in -ally qualify an adjective: sexually transmitted disease.
_COMMENTS = """specifically optionally generally typically substantially additionally usually especially essentially
    finally potentially initially normally preferentially actually eventually virtually originally ideally equally
    conventionally principally occasionally basically traditionally really totally exceptionally"""
_ROMAN = "(?:x{0,2}(?:i{1,3}|i?v|vi{1,3}|i?x))"


def _among(strings: pa.Array, words: str) -> NDArray[np.bool_]:
    return pc.is_in(strings, pa.array(words.split())).to_numpy(zero_copy_only=False)


def roles_of(
    words: pa.Array, spellings: pa.Array, tags: NDArray[np.uint8]
) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """The role and the traits of each entry."""
    folded = fold(spellings)
    roles = _ROLE_OF_TAG[tags]
    plain = pc.ascii_is_lower(spellings).to_numpy(zero_copy_only=False)
    roles[tag_set("LS", "SYM")[tags] & matches(folded, r"^\pL{5,}$")] = NOUN
    roles[_among(spellings, _FUNCTION_WORDS)] = OTHER
    roles[_among(folded, "in ex de ad") & tag_set("FW")[tags] | _among(spellings, "in")] = PREPOSITION
    roles[_among(spellings, _NEVER_NOUNS) & (roles == NOUN)] = OTHER
    roles[_among(spellings, _AUXILIARIES)] = AUXILIARY
    roles[_among(spellings, _FILLERS) & (~tag_set("NN", "NNS")[tags] | _among(spellings, "said first second"))] = (
        DETERMINER
    )
    roles[_among(spellings, "lower higher upper") & tag_set("JJR")[tags]] = ADJECTIVE
    # Acronyms, formulae and chemical names are nouns even where the tagger took them for something else.
    named = matches(spellings, r"^[A-Z]{2,5}$|\pL.*[\d()\[\]]|[\d()\[\]].*\pL\pL")
    roles[named & (roles != ADJECTIVE) & (roles != PARTICIPLE) & (roles != GERUND)] = NOUN
    roles[matches(spellings, r"^[A-Z]{2,5}$") | matches(spellings, r"\pL[(\[][^)\]]*$|^[^(\[]*\pL[)\]]")] = NOUN
    roles[_among(folded, "and or and/or")] = CONJUNCTION
    wordy = np.isin(roles, (NOUN, ADJECTIVE, PARTICIPLE, GERUND, VERB))
    too_long = pc.binary_length(words).to_numpy() > LONGEST_WORD
    roles[wordy & (too_long | matches(folded, _NO_WORD))] = OTHER
    roles[matches(folded, _QUANTITY) & ~_among(spellings, "Mg 2D 3D") | _among(folded, "% °")] = NUMBER
    roles[matches(words, r"^[A-Z]\.$")] = INITIAL
    roles[matches(folded, r"[\pL\d')\]]-$") & ~too_long] = PREFIX
    roles[_among(words, "\\")] = COMMAND
    roles[_among(folded, "et")] = CITATION
    traits = np.zeros(len(roles), np.int32)
    for trait, holds in (
        (UNIT, _among(folded, _UNITS + " c. f.")),
        (CLASSIFIER, _among(folded, _CLASSIFIERS)),
        (POINTER, _among(spellings, _POINTERS)),
        (CAPITALISED, matches(words, r"(^|-)\p{Lu}.*\p{Ll}")),
        (
            NOUN_LIKE,
            ~matches(folded, r"(ous|ia?c|ute|ere|ble|ive|ary|ory|ed|[lae]r|[^n]al|nal|ful|less|like|free|[ae]nt|ly)$"),
        ),
        (RADICAL, matches(folded, r"(yls?|oxy|\d)\)?$")),
        (PLURAL, tag_set("NNS")[tags]),
        (LETTER, pc.utf8_length(words).to_numpy() == 1),
        (PLAIN, plain),
        (NUMERAL, matches(folded, rf"^(?:\d\d?|{_ROMAN})[a-e]?$")),
        (VALENCE, matches(words, f"^{_ROMAN.upper()}$")),
        (OPENING, _among(words, "(")),
        (CLOSING, _among(words, ")")),
        (MANNER, matches(folded, "ally$") & ~_among(folded, _COMMENTS)),
        (IDIOM, _among(folded, _IDIOMS)),
        (IDIOM_START, _among(folded, _IDIOM_STARTS)),
        (SEQUENCE, _among(folded, "seq seq.")),
        (IDENTIFIER, _among(folded, "id id. no nos no. nos.") | matches(folded, r"^nos?[.:]\d")),
    ):
        traits[holds] |= trait
    return roles, traits
