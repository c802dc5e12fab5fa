"""The settings of YORO's network. Those of its graph belong to the processor."""

from typing import Any

from ..base import AbsaConfig
from ..base.configuration import check_choice
from ..heads import HEADS, Head


class YoroConfig(AbsaConfig):
    """
    Args:
        graph_layers: with 0, the heads read the encoder directly.
        normalization: `row` makes each relation's rows sum to 1; `symmetric` is D^-1/2 A D^-1/2.
        subword_nodes: the nodes are tokens, each with its word's edges.
        small_graph_weights: start a layer's five matrices as one tensor under Xavier's rule.
        graph_bias: give each graph layer a bias, and start every bias after the encoder at random.
        opinion_weight: the weight of L_opi. With 0 there is no opinion head.
        contrastive_weight: α, the weight of L_sup.
        contrastive_temperature: τ.
        contrastive_features: L_sup compares the anchors' `states`, or their `logits`.
        contrastive_form: `khosla`, or `damped` as in the authors' code.
        heads: among `extraction`, `syntax`, `spans`, `opinions`, `topics`, `quotes`, `intents` and `themes`.
        extraction_head, syntax_head: flags that add those two to `heads`.
        extraction_threshold: how sure the head must be that a word is in an aspect.
        continuation_threshold: if set, an aspect takes in each next word that is this likely to be in one.
        pair_threshold: how sure the opinions head must be that an opinion and a subject belong together.
        topic_threshold: a result whose likeliest topic is less likely than this has none.
        topic_calibration: the slope and the offset that turn a topic's logit into that of `topic_score`.
        topic_offsets: added to that logit for some topics, by their lower-cased names.
        named_topic_offset: added to that logit for a topic whose name is in the result's quote. It is
            then taken from those with only a part of their name in it.
        open_topics: for names that training never saw. A word's likeness to a name adds to the topic's
            score, and training holds the names' embeddings where they began.
        quote_word_threshold: a span is judged if its words are, on average, this likely to be in a quote.
        quote_threshold: how sure the model must be that a quote is an opinion, for it to give a result.
        intent_threshold, rival_threshold: how sure it must be of an intent, and that a word names a rival.
    """

    model_type = "yoro"

    graph_layers: int = 2
    normalization: str = "row"
    subword_nodes: bool = False
    small_graph_weights: bool = False
    graph_bias: bool = False
    opinion_weight: float = 1.0
    contrastive_weight: float = 0.5
    contrastive_temperature: float = 0.07
    contrastive_features: str = "states"
    contrastive_form: str = "khosla"
    heads: list[str] | tuple[str, ...] = ()
    extraction_head: bool = False
    extraction_weight: float = 2.0
    extraction_threshold: float = 0.5
    continuation_threshold: float | None = None
    syntax_head: bool = False
    syntax_weight: float = 1.0
    pair_threshold: float = 0.5
    phrases_weight: float = 1.0
    topics_weight: float = 1.0
    topic_threshold: float = 0.1
    topic_calibration: list[float] | tuple[float, ...] = (1.0, 0.0)
    topic_offsets: dict[str, float] | None = None
    named_topic_offset: float = 0.0
    open_topics: bool = False
    quote_spans_weight: float = 2.0
    quotes_weight: float = 1.0
    quote_word_threshold: float = 0.4
    quote_threshold: float = 0.5
    intents_weight: float = 1.0
    intent_threshold: float = 0.5
    rival_threshold: float = 0.5
    themes_weight: float = 1.0

    def __post_init__(self, **kwargs: Any) -> None:
        check_choice("normalization", self.normalization, ("row", "symmetric"))
        check_choice("contrastive_features", self.contrastive_features, ("states", "logits"))
        check_choice("contrastive_form", self.contrastive_form, ("khosla", "damped"))
        for name in self.heads:
            check_choice("each of heads", name, [head.name for head in HEADS if not head.is_standard])
        flags = {"extraction": self.extraction_head, "syntax": self.syntax_head}
        if flagged := [name for name, is_on in flags.items() if is_on and name not in self.heads]:
            self.heads = [*self.heads, *flagged]
        super().__post_init__(**kwargs)

    @property
    def active_heads(self) -> list[Head]:
        names = set(self.heads)
        if self.opinion_weight:
            names.add("opinion")
        for head in reversed(HEADS):  # A head needs only earlier ones.
            if head.name in names:
                names.update(head.needs)
        return [head for head in HEADS if head.name in names]
