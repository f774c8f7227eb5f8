from collections import Counter
from itertools import pairwise

from hypothesis import given

from lexboot.annotate.tokens import OUTSIDE, TAGS
from lexboot.patterns.window_nouns import every_word, neighbours
from tests.patterns.patterns_support import extracted, sentences, tagged


def windows(tokens):
    pairs = extracted(neighbours(tokens), every_word(tokens))
    return Counter((pattern.removeprefix("<X> beside "), word) for pattern, word in pairs.elements())


def test_the_nearest_noun_on_each_side_of_a_head():
    tokens = tagged("[Rebels] had/VBD an/DT [AK-47 rifle] and 12 [grenades]", "[police] came/VBD")
    assert windows(tokens) == Counter(
        [("rebels", "ak-47"), ("rifle", "ak-47"), ("rifle", "grenades"), ("grenades", "rifle")]
    )


def test_stop_words_and_numbers_fill_a_window_but_are_not_extracted():
    tokens = tagged("[rebels] in 1989/NN had/VBD [guns] in dozens of [cars]")
    assert not {word for head, word in windows(tokens) if head == "guns"}


@given(sentences)
def test_windows_agree_with_the_definition(text):
    tokens, expected = tagged(*text), Counter()
    words, ends = tokens.words.to_pylist(), set(tokens.phrases()[1] - 1)
    for start, stop in pairwise(tokens.sentence_bounds):
        nouns = [token for token in range(start, stop) if TAGS[tokens.tags[token]].startswith("NN")]
        for head in nouns:
            if head in ends or (tokens.chunks[head] == OUTSIDE and head + 1 not in nouns):
                nearest = [noun for noun in nouns if noun < head][-1:] + [noun for noun in nouns if noun > head][:1]
                expected.update((words[head], words[noun]) for noun in nearest)
    assert windows(tokens) == expected
