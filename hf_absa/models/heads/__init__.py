"""What a model can do beside classifying, from the same encoder pass. A head is a file and an entry here."""

from .extraction import Extraction
from .head import Head, Reading
from .opinion import Opinion
from .syntax import Syntax

HEADS: list[Head] = [Opinion(), Extraction(), Syntax()]
