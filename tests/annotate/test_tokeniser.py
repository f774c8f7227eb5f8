import textwrap

import pytest


@pytest.mark.parametrize(
    "word",
    [
        "1,3-dioxolane", "N,N-dimethylformamide", "C1-C6", "C₁–C₆", "(S)-ketamine", "(meth)acrylate", "iron(III)",
        "2-(4-chlorophenyl)-1H-indole", "bicyclo[2.2.1]heptane", "2′-deoxyuridine", "N,N'-diacetate", "Ca2+",
        "CuSO4·5H2O", "mg/kg", "5,123,456", "0.25", "1:2", "β-lactam", "Sjögren",
    ],
)  # fmt: skip
def test_words_that_stay_whole(annotator, word):
    assert annotator([f"Add ({word}), then {word}."])["tokens"].to_pylist() == [
        ["Add", "(", word, ")", ",", "then", word, "."]
    ]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("salts,esters", "salts , esters"),
        ("Parkinson’s disease", "Parkinson ’s disease"),
        ("it doesn't", "it does n't"),
        ("compound(s)", "compound ( s )"),
        ("alcohol/glycol", "alcohol / glycol"),
        ("[0012] A", "[ 0012 ] A"),
        ("poly(ethylene glycol) gel", "poly(ethylene glycol) gel"),
        ("resin(see the table)", "resin ( see the table )"),
    ],
)
def test_punctuation(annotator, text, tokens):
    assert annotator([text])["tokens"].to_pylist() == [tokens.split()]


@pytest.mark.parametrize(
    "sentences",
    [
        ["As shown in FIG. 2, the lid opens.", "It is round."],
        ["Use a base, e.g. Tris, as in U.S. Pat. No. 5,123,456.", "Stir well."],
        ["Cells of E. coli and S. aureus grew.", "They died."],
        ["It was kept at 37° C.", "Cells grew."],
        ["They lack vitamin D.", "Bones soften."],
        ["See Smith et al. (1995) and Jones, R. J.; Lee, K. for details."],
        ["Is it stable?", "p53 is not."],
        ['He said "stop."', "We did."],
        ["THE LID OF FIG. 2 OPENS.", "IT HOLDS E. COLI."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(annotator, sentences):
    text = " ".join(sentences)
    for version in (text, textwrap.fill(text, 12)):
        assert [starts[0] for starts in annotator([version])["starts"].to_pylist()] == list(map(text.index, sentences))


@pytest.mark.parametrize(("gap", "count"), [("\n", 1), ("\r\n", 1), ("\n\n", 2), ("\r\n \r\n", 2), ("\r\r", 2)])
def test_only_a_blank_line_ends_a_paragraph(annotator, gap, count):
    assert len(annotator([f"a salt of{gap}copper"])) == count
