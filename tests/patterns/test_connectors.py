import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexboot.patterns.connectors import coordination_names
from tests.patterns.patterns_support import phrases_of, sentences, tagged


def names(*text):
    return coordination_names(phrases_of(tagged(*text))).to_pylist()


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "[heart defect] , [atherosclerosis] , [scleroderma] or [tuberous sclerosis]",
            ["atherosclerosis | heart defect | scleroderma | tuberous sclerosis"],
        ),
        ("[water] ; [salt] ; and [oil]", ["oil | salt | water"]),
        ("[water] , [salt] , [oil]", ["oil | salt | water"]),
        ("[water] , [salt]", []),
        ("[water] and [water]", []),
        ("a [bolt] 12 and a [nut] 12", ["bolt | nut"]),
        ("[water] and [oil] , [salt] and [sugar]", ["oil | water", "salt | sugar"]),
        ("[water] or [oil] or [salt]", ["oil | salt | water"]),
        ("[oil] ( [wax] or [fat] ) and [salt]", ["oil | salt", "fat | wax"]),
        ("[water] in [oil] and with [salt]", []),
        ("in a [embodiment] , [water] and [oil] are used/VBN", ["oil | water"]),
        ("[salt] is in [water] and the [mixture] is stirred/VBN", []),
        ("[salt] is in [water] or [oil] , and [wax] and [fat] are not", ["oil | water", "fat | wax"]),
        ("it is known/VBN that [water] and [oil] are apart/RB", ["oil | water"]),
        ("when/WRB it is hot/JJ , [wax] and [fat] are soft/JJ", ["fat | wax"]),
    ],
)
def test_coordinations(sentence, expected):
    assert names(sentence) == expected


@given(st.lists(st.sampled_from("NNNN,,&&x"), min_size=1, max_size=20))
def test_lists_agree_with_a_regular_expression(kinds):
    pieces = [{"N": f"[n{place:02}]", ",": ",", "&": "and", "x": "use/VB"}[kind] for place, kind in enumerate(kinds)]
    expected = []
    for match in re.finditer(r"N(,+N)*([,&]*&[,&]*N(&+N)*)?", "".join(kinds)):
        members = [f"n{place:02}" for place in range(*match.span()) if kinds[place] == "N"]
        if len(members) > 2 or "&" in match[0]:
            expected.append(" | ".join(members))
    assert names(" ".join(pieces)) == expected


@given(sentences)
def test_no_sentence_affects_another(text):
    assert names(*text) == [name for sentence in text for name in names(sentence)]
