"""What a model can do beside classifying, from the same encoder pass. A head is a file and an entry here."""

from .extraction import Extraction
from .head import Head, Reading
from .opinion import Opinion
from .pairs import Pairs
from .phrases import Phrases
from .spans import Spans
from .syntax import Syntax
from .topics import Topics

HEADS: list[Head] = [Opinion(), Extraction(), Syntax(), Phrases(), Spans(), Pairs(), Topics()]
