from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexboot.patterns.syntactic_templates import extractions, head_nouns, whole_phrases
from tests.patterns.patterns_support import extracted, sentences, tagged


def found(*text, terms=whole_phrases):
    mentions = terms(tagged(*text))
    pairs = extracted(extractions(mentions), mentions)
    return Counter(pattern.replace("<X>", f"<{term}>") for pattern, term in pairs.elements())


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("the [mayor] was not killed/VBN/kill with a [gun]", "<mayor> kill[passive]; kill[passive] with <gun>"),
        (
            "[rebel] bombed/VBD/bomb the [city hall]",
            "<rebel> bomb[active]; <rebel> bomb[active] hall; bomb[active] <city hall>",
        ),
        (
            "the [army] may try/VB to seize/VB a [town]",
            "<army> try[active]; <army> try[active] to seize; to seize <town>; try[active] to seize <town>",
        ),
        (
            "[aspirin] has/VBZ/have been/VBN/be used/VBN/use to treat/VB [pain]",
            "<aspirin> use[passive]; <aspirin> use[passive] to treat; to treat <pain>; use[passive] to treat <pain>",
        ),
        ("[ethanol] is a [solvent]", "<ethanol> be[auxiliary] solvent; ethanol be[auxiliary] <solvent>"),
        ("[acid] is reacting/VBG/react with [zinc]", "<acid> react[active]; react[active] with <zinc>"),
        ("it is able/JJ to react/VB with [zinc]", "to react with <zinc>"),
        ("[salt] is soluble/JJ in [water]", ""),
        ("the [use] of [salt] in [water] fails/VBZ/fail", "<use> fail[active]; use of <salt>; salt in <water>"),
        (
            "[oil] and [wax] melt/VBP in [water] or [acid]",
            "<oil> melt[active]; <wax> melt[active]; melt[active] in <water>; melt[active] in <acid>",
        ),
        ("the [lid] 12 ( [top] of [jar] ) is shut/VBN", "<lid> shut[passive]; top of <jar>"),
        ("the [patient] 's [arm] hurts/VBZ/hurt", "<arm> hurt[active]"),
        (
            "[salt] was washed/VBN/wash with [water] and dried/VBN/dry",
            "<salt> wash[passive]; wash[passive] with <water>; <salt> dry[passive]",
        ),
        (
            "a [jar] of [oil] , which burns/VBZ/burn , is sold/VBN/sell",
            "jar of <oil>; <oil> burn[active]; <jar> sell[passive]",
        ),
        (
            "[oil] made/VBN/make of [wax] burns/VBZ/burn",
            "<oil> make[passive]; make[passive] of <wax>; <oil> burn[active]",
        ),
        ("[police] said/VBD/say that [rebel] fled/VBD/flee", "<police> say[active]; <rebel> flee[active]"),
    ],
)
def test_templates(sentence, expected):
    assert found(sentence) == Counter(filter(None, expected.split("; ")))


def test_head_nouns_stand_for_their_phrases():
    assert found("[acetic acids] melt/VBP in [hot water]", terms=head_nouns) == Counter(
        ["<acid> melt[active]", "melt[active] in <water>"]
    )


nouns = st.sampled_from(["oil", "wax", "salt"])
objects = st.lists(nouns, max_size=3, unique=True)


@given(objects.filter(bool), st.booleans(), st.booleans(), objects, objects)
def test_clauses_agree_with_the_grammar_that_made_them(subjects, passive, infinitive, direct, indirect):
    def listed(terms):
        return " or ".join(f"the [{term}]" for term in terms)

    verb = "use[passive]" if passive else "use[active]"
    sentence = listed(subjects) + (" is not used/VBN/use" if passive else " may use/VB")
    patterns, governor = [(f"<X> {verb}", subjects)], verb
    if infinitive:
        sentence, governor = sentence + " to mix/VB", "to mix"
        patterns += [(f"<X> {verb} to mix", subjects), (f"{verb} to mix <X>", direct)]
    if direct and (infinitive or not passive):
        sentence += " " + listed(direct)
        patterns += [(f"{governor} <X>", direct), (f"<X> {verb} {direct[-1]}", [] if infinitive else subjects)]
        governor = direct[-1]
    if indirect:
        sentence += " in " + listed(indirect)
        patterns.append((f"{governor} in <X>", indirect))
    assert found(sentence) == Counter(name.replace("<X>", f"<{term}>") for name, terms in patterns for term in terms)


@given(sentences)
def test_no_sentence_affects_another(text):
    assert found(*text) == sum(map(found, text), Counter())
