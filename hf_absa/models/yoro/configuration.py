"""The settings of YORO's network. Those of its graph belong to the processor."""

from typing import Any

from ..base import AbsaConfig
from ..base.configuration import check_choice
from ..heads import HEADS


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
        heads: among `extraction`, `syntax`, `spans`, `opinions` and `topics`. Two have flags too.
        extraction_head: also find the aspects.
        extraction_threshold: how sure the head must be that a word is in an aspect.
        continuation_threshold: if set, an aspect takes in each next word that is this likely to be in one.
        syntax_head: predict the tree, so that predicting needs no parser.
        pair_threshold: how sure the opinions head must be that an opinion and a subject belong together.
        topic_threshold: a result whose likeliest topic is less likely than this has none.
        topic_calibration: the slope and the offset that turn a topic's logit into that of `topic_score`.
        overall_bonus: added to that logit for a topic named "overall" or "general".
        open_topics: for names that training never saw. A word's likeness to a name adds to the topic's
            score, and training holds the names' embeddings where they began.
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
    overall_bonus: float = 0.0
    open_topics: bool = False

    def __post_init__(self, **kwargs: Any) -> None:
        check_choice("normalization", self.normalization, ("row", "symmetric"))
        check_choice("contrastive_features", self.contrastive_features, ("states", "logits"))
        check_choice("contrastive_form", self.contrastive_form, ("khosla", "damped"))
        for name in self.heads:
            check_choice("each of heads", name, [head.name for head in HEADS if not head.is_standard])
        super().__post_init__(**kwargs)

    @property
    def active_heads(self) -> list[Any]:
        return [head for head in HEADS if head.is_on(self)]
