"""Random trees for property tests."""

from hypothesis import settings
from hypothesis import strategies as st

from hf_absa.core import Constituent, Parse

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def offsets(length):
    return tuple((2 * word, 2 * word + 1) for word in range(length))


@st.composite
def constituency_parses(draw, max_words=14):
    length = draw(st.integers(1, max_words))
    phrases = []

    def grow(start, end):
        phrases.append(Constituent(start, end, draw(st.sampled_from(["NP", "VP", "S"]))))
        if end - start > 1:
            cuts = [
                start,
                *sorted(draw(st.sets(st.integers(start + 1, end - 1), min_size=1, max_size=3))),
                end,
            ]
            for left, right in zip(cuts, cuts[1:]):  # noqa: B905, RUF007
                if right - left > 1 or draw(st.booleans()):
                    grow(left, right)

    grow(0, length)
    return Parse(offsets(length), constituents=tuple(phrases))


@st.composite
def dependency_heads(draw, max_words=12, roots=1):
    """Any tree, projective or not."""
    order = draw(st.permutations(range(draw(st.integers(roots, max_words)))))
    heads = [-1] * len(order)
    for place in range(roots, len(order)):
        heads[order[place]] = order[draw(st.integers(0, place - 1))]
    return heads


@st.composite
def spans(draw, length, longest=3):
    start = draw(st.integers(0, length - 1))
    return start, draw(st.integers(start + 1, min(start + longest, length)))
