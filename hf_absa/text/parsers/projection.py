"""Treebank-like phrases from a dependency tree."""

from collections.abc import Iterable, Iterator, Sequence

from ...core import Constituent

_LABELS = {"VERB": "VP", "AUX": "VP", "ADP": "PP", "SCONJ": "PP", "ADJ": "ADJP", "ADV": "ADVP"}
_SUBJECTS = {"nsubj", "nsubjpass", "nsubj:pass", "csubj", "csubjpass", "expl", "sb"}
_AUXILIARIES = {"aux", "auxpass", "aux:pass", "cop"}
_JOINERS = {"cc", "punct", "preconj"}


def project_constituents(
    heads: Sequence[int], relations: Sequence[str], tags: Sequence[str] | None = None
) -> tuple[Constituent, ...]:
    """Each head's subtree, split further into conjuncts, verb phrases and base noun phrases.

    Args:
        tags: universal parts of speech. Without them a phrase is a clause or a noun phrase.
    """
    tree = _Tree(heads, relations, tags or [""] * len(heads))
    phrases = (phrase for word in range(len(heads)) for phrase in tree.phrases(word))
    return nest(phrase for phrase in phrases if phrase.start < phrase.end)


def nest(phrases: Iterable[Constituent]) -> tuple[Constituent, ...]:
    """Put parents before children, keeping one phrase per span and none that crosses an earlier one."""
    kept: list[Constituent] = []
    open_ends: list[int] = []
    for phrase in sorted(phrases, key=lambda phrase: (phrase.start, -phrase.end)):
        while open_ends and open_ends[-1] <= phrase.start:
            open_ends.pop()
        if not (open_ends and (phrase.end > open_ends[-1] or kept[-1][:2] == phrase[:2])):
            kept.append(phrase)
            open_ends.append(phrase.end)
    return tuple(kept)


class _Tree:
    def __init__(self, heads: Sequence[int], relations: Sequence[str], tags: Sequence[str]) -> None:
        self.relations, self.tags = relations, tags
        self.children: list[list[int]] = [[] for _ in heads]
        for word, head in enumerate(heads):
            if head >= 0:
                self.children[head].append(word)
        # spaCy hangs the full stop from the last clause, and a treebank from the whole sentence.
        if len(heads) > 1 and relations[-1] == "punct" and not self.children[-1] and (root := heads[-1]) >= 0:
            self.children[root].pop()
            while heads[root] >= 0:
                root = heads[root]
            self.children[root].append(len(heads) - 1)
            heads = [*heads[:-1], root]
        top_down = [word for word, head in enumerate(heads) if head < 0]
        for word in top_down:
            top_down.extend(self.children[word])
        self.starts, self.ends = list(range(len(heads))), list(range(1, len(heads) + 1))
        for word in reversed(top_down):
            if (head := heads[word]) >= 0:
                self.starts[head] = min(self.starts[head], self.starts[word])
                self.ends[head] = max(self.ends[head], self.ends[word])

    def phrases(self, word: int) -> Iterator[Constituent]:
        """The phrases that `word` heads, largest first."""
        children, relation = self.children[word], self.relations[word]
        if not children and relation not in {"conj", "dobj", "obj", "pobj", *_SUBJECTS}:
            return
        subject = self._last(word, _SUBJECTS)
        label = "S" if subject is not None else _LABELS.get(self.tags[word], "NP")
        start, end = self.starts[word], self.ends[word]
        conjunct = next(
            (child for child in children if child > word and self.relations[child] == "conj"), None
        )
        own_end = self._end_before(word, end if conjunct is None else conjunct)
        marker = self._last(word, {"mark"})
        # Conjuncts hang in a chain, but are sisters in a treebank.
        if relation != "conj" or conjunct is None:
            yield Constituent(start, end, "SBAR" if marker is not None else label)
        if marker is not None:
            start = self.ends[marker]
            yield Constituent(start, end, label)
        if (earlier_clause := self._last(word, {"ccomp"})) is not None and subject is not None:
            later = [child for child in children if earlier_clause < child < word]
            start = min([self.starts[c] for c in later if self.relations[c] not in _JOINERS] + [word])

        shares_subject = conjunct is not None and self._last(conjunct, _SUBJECTS) is None
        clause_end = self._end_before(word, end) if subject is not None and shares_subject else own_end
        if conjunct is not None or earlier_clause is not None:
            yield Constituent(start, clause_end, label)
        if subject is not None:
            yield from self._verb_phrases(word, subject, own_end, clause_end)
        elif label == "NP" and own_end > word + 1:
            yield Constituent(start, word + 1, label)

    def _verb_phrases(self, word: int, subject: int, own_end: int, clause_end: int) -> Iterator[Constituent]:
        auxiliaries = [
            c for c in self.children[word] if subject < c < word and self.relations[c] in _AUXILIARIES
        ]
        yield Constituent(min([*auxiliaries, word]), clause_end, "VP")
        for start in (*auxiliaries, word):
            yield Constituent(start, own_end, "VP")

    def _last(self, word: int, relations: set[str]) -> int | None:
        """The nearest dependent to the left that has one of the relations."""
        found = [
            child for child in self.children[word] if child < word and self.relations[child] in relations
        ]
        return found[-1] if found else None

    def _end_before(self, word: int, limit: int) -> int:
        """Where the phrase ends without its dependents from `limit` on and without trailing joiners."""
        kept = [c for c in self.children[word] if word < c < limit and self.relations[c] not in _JOINERS]
        return self.ends[kept[-1]] if kept else word + 1
