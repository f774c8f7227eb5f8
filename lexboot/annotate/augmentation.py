"""Altered copies of training sentences, which teach the tagger what patents have and treebanks lack."""

from random import Random

from lexboot.annotate.conllu import Sentence, Word

# Function words that are also written as acronyms or symbols.
_HOMOGRAPHS = (
    "NO",
    "WAS",
    "AS",
    "ALL",
    "AT",
    "IN",
    "IS",
    "IT",
    "BE",
    "CAN",
    "AN",
    "ON",
    "In",
    "As",
    "At",
    "Be",
    "He",
)


def _in_capitals(sentence: Sentence) -> Sentence:
    return [word._replace(form=word.form.upper()) for word in sentence]


def _as_patent(sentence: Sentence, random: Random) -> Sentence:
    """With `said` for `the`, `wherein` for `where`, and reference numerals after nouns."""
    copy, definite = [], False
    for word, following in zip(sentence, [*sentence[1:], Word(".", ".")], strict=True):
        definite = word.tag == "DT" or (definite and word.tag.startswith(("NN", "JJ")))
        if word.form in ("the", "The") and random.random() < 0.3:
            word = Word("said" if word.form == "the" else "Said", "DT")
        elif word.form in ("where", "whereas"):
            word = Word("wherein", "WRB")
        copy.append(word)
        ends_phrase = word.tag in ("NN", "NNS") and not following.tag.startswith(("NN", "CD", "HYPH", "POS"))
        if definite and ends_phrase and random.random() < 0.6:
            copy.append(Word(f"{random.randrange(10, 300)}{random.choice(['', '', '', 'a'])}", "CD"))
    return copy


def _with_homographs(sentence: Sentence, random: Random) -> Sentence:
    return [
        Word(random.choice(_HOMOGRAPHS), "NN") if at and word.tag == "NN" and word.form.isupper() else word
        for at, word in enumerate(sentence)
    ]


def altered_copy(sentence: Sentence, random: Random) -> Sentence | None:
    """A copy for about one sentence in three."""
    draw = random.random()
    if draw < 0.2:
        copy = _in_capitals(sentence)
    elif draw < 0.32:
        copy = _as_patent(sentence, random)
    elif draw < 0.36:
        copy = _with_homographs(sentence, random)
    else:
        return None
    return copy if copy != sentence else None
