"""The whole job: check the input, score it chunk by chunk, and write the results and the report."""

import logging
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from ..core import AbsaError
from ..report import Report, SplitFinder
from . import model
from .columns import named_column
from .destination import open_destination, refuse_overwriting, writing
from .layout import Layout
from .options import Options
from .progress import scored_chunks
from .ranks import Ranks
from .results import Result, Summary, set_aside
from .reviews import Reviews
from .scoring import Scorer, require_aspects
from .source import open_source
from .survey import survey
from .topics import read_terms, topic_files
from .writers import check_excel_row, open_writer, output_format

logger = logging.getLogger(__name__)

Collect = Callable[[Layout, list[Result]], None]
_ALONE = Ranks()


def run_job(
    source: Any, options: Options, *, ranks: Ranks = _ALONE, collect: Collect | None = None
) -> Summary:
    """Only the first rank writes, and only its summary is filled. `collect` gets each chunk's results."""
    inputs = [source] if isinstance(source, str | PathLike) and source != "-" else []
    refuse_overwriting(
        [*inputs, *topic_files(options.aspects)], {"--output": options.output, "--report": options.report}
    )
    if options.report is not None and Path(options.report).suffix.lower() not in (".html", ".htm"):
        raise AbsaError(f"The report is a web page. Give it a name that ends in .html, not {options.report}.")
    if ranks.size > 1 and not inputs:
        raise AbsaError("Several processes cannot share standard input. Give them a file.")
    format = output_format(options)
    terms = None if options.aspects is None else read_terms(options.aspects)

    with ExitStack() as stack:
        reviews = Reviews.of(stack.enter_context(open_source(source, options)), options)
        splits = _split_finder(reviews, options)
        checks = [lambda review: splits.observe(review.values)] if options.report else []
        if format == "xlsx":
            checks.append(partial(check_excel_row, reviews.table))
        found = survey(reviews, checks)

        # The results are opened first and so finish last: their journal outlives a failed report.
        output, page = (
            stack.enter_context(open_destination(name)) if name is not None and ranks.index == 0 else None
            for name in (options.output, options.report)
        )
        predictor = model.load(options, ranks.device)
        named = terms is not None or found.any_given or not found.rows
        require_aspects(
            predictor, named=named, model=model.short_name(options.model), source=reviews.table.name
        )
        scorer = Scorer(predictor, terms, options.all_scores)
        scored = stack.enter_context(closing(scored_chunks(reviews, found, scorer, options, ranks, output)))
        if ranks.index:
            next(scored, None)  # Does this rank's whole share, and yields nothing.
            return Summary(options.min_score)

        logger.info("%s", reviews.describe(found.rows))
        layout = Layout(
            reviews.table, found.kinds, options, predictor.labels, any(t.topic for t in terms or ())
        )
        report = stack.enter_context(closing(Report(predictor.labels, splits.splits()))) if page else None
        summary = Summary(options.min_score)
        with open_writer(format, output, layout) as write:
            if collect:
                collect(layout, [])
            for chunk, findings in scored:
                results = [set_aside(*pair, options.min_score) for pair in zip(chunk, findings, strict=True)]
                write(results)
                if collect:
                    collect(layout, results)
                for result in results:
                    summary.add(result)
                    if report:
                        report.add(result.review.text, result.review.values, result.labelled)
        if page and report:
            html = report.render(
                source=Path(reviews.table.name).name,
                model=model.short_name(options.model),
                remarks=summary.remarks(),
            )
            with writing(page.name):
                page.stream.write(html.encode())
    return summary


def _split_finder(reviews: Reviews, options: Options) -> SplitFinder:
    names = [options.split_by] if isinstance(options.split_by, str) else options.split_by
    chosen = [named_column(reviews.table, name, "--split-by") for name in names or ()]
    return SplitFinder(reviews.table.columns, chosen=chosen, skip=reviews.used_columns)
