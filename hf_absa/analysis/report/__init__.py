"""One self-contained HTML page that ranks the aspects and shows their quotes."""

from .builder import Report
from .splits import Split, SplitFinder
