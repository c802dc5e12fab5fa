"""One self-contained HTML page on what the reviews say. It holds their results, and works out its figures."""

from .builder import Report
from .columns import Columns
