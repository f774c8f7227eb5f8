import pytest

from lexboot.annotate.terms import forms_of, normalise, spell


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("[0012] Said housing 12 holds other suitable salts.", "housing; salt"),
        ("The first shaft 14a turns the wheel 16′.", "shaft; wheel"),
        ("We gave 5 mg aspirin and 10 mg/kg of caffeine for 3 days.", "aspirin; caffeine"),
        ("It is poly(ethylene glycol) or a C1-C6 alkyl.", "poly(ethylene glycol); c1-c6 alkyl"),
        ("It has vitamin B12, vitamin D and copper (II) sulfate.", "vitamin b12; vitamin d; copper (ii) sulfate"),
        ("They had type 2 diabetes or Parkinson’s disease.", "type 2 diabetes; parkinson's disease"),
        ("They had non-Hodgkin's lymphoma. It lacks collagen type I.", "non-hodgkin's lymphoma; collagen type i"),
        ("They had asthma, acute and chronic leukemias.", "asthma; chronic leukemia"),
        ("It grows in E. coli in vitro.", "e. coli"),
        ("It is, for example starch or, without limitation sugar.", "starch; sugar"),
        ("The peptide SEQ ID NO: 4 is in Table 2 and Example XII of Smith et al.", "peptide"),
        ("It is a sexually transmitted disease.", "sexually transmitted disease"),
        ("It is an optionally substituted aryl.", "aryl"),
        ("It gave 4-\nhydroxyproline and mono- and diglycerides.", "4-hydroxyproline; diglyceride"),
        (r"The value is \frac{a}{b} where n is small.", "value"),
        ("THE HOUSING 12 CONTAINS SODIUM\nCHLORIDE AND COPPER.", "housing; sodium chloride; copper"),
    ],
)
def test_terms(terms_in, text, terms):
    assert terms_in(text) == terms.split("; ")


@pytest.mark.parametrize(
    ("phrase", "term", "form"),
    [
        ("Breast Cancers", "breast cancer", "breast cancers"),
        ("NSAIDs", "nsaid", "NSAIDs"),
        ("NO", "no", "NO"),
        ("NaCl", "nacl", "NaCl"),
        ("AIDS", "aids", "AIDS"),
        ("Crohn’s  disease", "crohn's disease", "crohn’s disease"),
        ("bone metastases", "bone metastasis", "bone metastases"),
        ("4- hydroxyproline", "4-hydroxyproline", "4- hydroxyproline"),
        ("copper (II) sulfate", "copper (ii) sulfate", "copper (II) sulfate"),
    ],
)
def test_a_typed_phrase_is_spelt_as_in_running_text(annotator, phrase, term, form):
    tokens = annotator.tokens([f"It was found with {phrase}."])
    terms, forms = spell(tokens, *tokens.phrases())
    assert (terms.to_pylist(), forms.to_pylist()) == (normalise([phrase]), forms_of([phrase])) == ([term], [form])


def test_lemmas(annotator):
    text = (
        "Mice with diabetes, herpes or AIDS were given NSAIDs, which stopped the viruses and produced larger cavities."
    )
    (row,) = annotator([text]).to_pylist()
    assert " ".join(row["lemmas"]) == (
        "mouse with diabetes , herpes or AIDS be give NSAID , which stop the virus and produce large cavity ."
    )
