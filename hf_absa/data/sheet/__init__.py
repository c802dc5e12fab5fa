"""The sheet in which a user checks a model's results: its records, writing, reading and scoring it."""

from .reading import READING, is_sheet, open_sheet, read_sheets
from .records import Question, Sheet, SheetReview
from .scores import describe_scores, score_sheet, sheet_scores
from .writing import fits_in_sheet, save_sheet
