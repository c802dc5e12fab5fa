"""The analyst's job: a table of reviews in, results and a report out."""

from .api import analyze
from .reporting import write_report
