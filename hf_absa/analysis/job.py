"""The job, as a row of stages: read, propose topics, score, propose themes, write, report."""

from contextlib import ExitStack, closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from ..core import AbsaError, Topics
from ..io.destination import Destination, open_destination
from ..io.writers.excel import check_excel_row
from ..text.topics import topic_files
from .adding import EarlierResults
from .asking import JobModel, build_scorer, check_has_aspects, read_wishes
from .intake import Intake, open_reviews, take_in
from .monitor import Monitor
from .options import InputOptions, Options
from .outputs import OpenOutputs, Outputs, write_meta_for
from .report import About, Report
from .reporting import add_to_report, publish, report_on_files
from .results.memory import Collector
from .results.meta import Meta
from .results.output import output_format
from .results.ranks import Ranks
from .results.scorer import Scorer
from .results.scoring import Scoring, open_journal
from .results.tally import Tally
from .reviews.reading import Check
from .storing import choose_layout, describe_job, open_results
from .theming import Theming
from .topics import Sample, propose_topics

_MANY_ROWS = 2000
_TOPICS_HINT = 'To sort the results into topics, add --topics auto or your own: --topics "price, staff".'


class Job:
    """It alone knows all the options. Of several ranks, the first writes and the others only score."""

    def __init__(self, source: Any, options: Options, monitor: Monitor, ranks: Ranks | None = None) -> None:
        self._source = source
        self._monitor = monitor
        self._ranks = ranks or Ranks()
        self._inputs = [*topic_files(options.aspects), *topic_files(options.topics)]
        if isinstance(source, str | PathLike) and source != "-":
            self._inputs.append(source)
        elif self._ranks.size > 1:
            raise AbsaError("Several processes cannot share standard input. Give them a file.")
        self._outputs = Outputs.of_job(options)
        self._outputs.check(self._inputs)

        self._earlier = None
        if options.add_to is None:
            self._topics, self._terms = read_wishes(options)
        else:
            self._earlier = EarlierResults(options.add_to, overwrite=options.overwrite)
            options = self._earlier.settings_for(options)
            self._topics, self._terms = self._earlier.meta.topics, self._earlier.meta.terms
        self._options = options
        self._format = output_format(options.results_file, options.output_format)
        self._sample = Sample()

    def run(self, *, collects: bool = False) -> Any:
        """With `collects`, it returns the results as a frame or a Dataset."""
        with closing(self._monitor), ExitStack() as stack:
            intake = self._read(stack)
            if not self._ranks.is_first:
                if intake.survey.rows or not self._earlier:
                    self._start_scoring(intake, self._load_model(), None, stack).score_for_first_rank()
                return None
            pages = OpenOutputs(self._outputs, stack)
            collected = None
            if intake.survey.rows or not self._earlier:
                collected = self._analyse(intake, pages, collects)
            elif self._topics:
                pages.write_topics(self._topics)
            if self._earlier and self._options.writes_report:
                self._report_on_all(self._earlier, pages)
        return collected

    def _read(self, stack: ExitStack) -> Intake:
        table, reading = stack.enter_context(open_reviews(self._source, self._options))
        if self._earlier:
            table, reading = self._earlier.without_known(table, reading, self._monitor)
        checks: list[Check] = []
        if self._options.proposes_topics:
            checks.append(self._sample.observe)
        if self._format == "xlsx":
            checks.append(lambda review: check_excel_row(review.number, review.values))
        for_report = self._options.writes_report and not self._earlier
        return take_in(table, reading, checks=checks, for_report=for_report, monitor=self._monitor)

    def _analyse(self, intake: Intake, pages: OpenOutputs, collects: bool) -> Any:
        options = self._options
        with ExitStack() as stack:
            output = None
            if options.results_file is not None:
                output = stack.enter_context(open_destination(options.results_file))
            model = self._load_model()
            scoring = self._start_scoring(intake, model, output, stack)
            theming = Theming(
                model.pipeline, scoring.scorer.query.topics, self._monitor, is_on=options.themes
            )
            theming.propose(scoring.chunks(), adds_to_known=self._earlier is not None)
            meta = describe_job(options, intake, model, scoring.scorer, theming, self._earlier)

            layout = choose_layout(
                meta, scoring.scorer.query, wide=options.wide, with_language=options.detect_language
            )
            collector = Collector(self._source, intake.reviews.table, layout) if collects else None
            report = Report(meta.labels) if options.writes_report and not self._earlier else None
            tally = Tally(min_score=options.min_score, languages=meta.languages, has_topics=bool(meta.topics))
            with open_results(
                output, self._format, intake, layout, self._earlier, meta, self._monitor
            ) as write:
                for chunk in map(theming.assign, scoring.chunks()):
                    write(chunk)
                    if collector:
                        collector.add(chunk)
                    for scored in chunk:
                        tally.add(scored)
                        if report:
                            add_to_report(report, scored, meta.languages)

            if report:
                self._monitor.reached("report")
                publish(report, intake.chosen, _about(intake, meta, tally, theming), pages)
            if meta.topics:
                pages.write_topics(meta.topics)
            self._finish(output, meta)
        could_sort = not (meta.topics or meta.terms or self._earlier) and model.pipeline.takes_any_topic
        conclusion = str(tally)
        if could_sort:
            conclusion += f"\n{_TOPICS_HINT}"
        self._monitor.conclude(conclusion)
        return collector and collector.collected()

    def _report_on_all(self, earlier: EarlierResults, pages: OpenOutputs) -> None:
        options = self._options
        reading = InputOptions(
            split_by=options.split_by,
            rating_column=options.rating_column,
            date_column=earlier.meta.date_column or options.date_column,
        )
        report_on_files([earlier.path], reading.with_date_order(options.date_order), pages, self._monitor)

    def _load_model(self) -> JobModel:
        options = self._options
        model = JobModel(
            options.model,
            ranks=self._ranks,
            fast=options.fast,
            device=options.device,
            dtype=options.dtype,
            batch_size=options.batch_size,
        )
        if options.proposes_topics:
            model.pipeline = model.pipeline.with_memory()
        if self._earlier:
            self._earlier.check_model(model.name, model.stored_fingerprint(), self._monitor)
        return model

    def _start_scoring(
        self, intake: Intake, model: JobModel, output: Destination | None, stack: ExitStack
    ) -> Scoring:
        options = self._options
        scorer = self._scorer(model, intake, self._choose_topics(model, intake))
        check_has_aspects(scorer, intake, model.name)
        if intake.survey.rows >= _MANY_ROWS and model.could_be_faster:
            self._monitor.note("With this many reviews, try --fast: it takes about half as long, or less.")
        journal = None
        if self._ranks.is_first:
            journal = stack.enter_context(
                open_journal(
                    scorer,
                    intake.survey,
                    model.fingerprint,
                    output=output,
                    cache=options.cache,
                    monitor=self._monitor,
                )
            )
        return Scoring(
            intake.reviews,
            intake.survey,
            scorer,
            journal=journal,
            ranks=self._ranks,
            monitor=self._monitor,
            min_score=options.min_score,
            detects_language=bool(model.pipeline.languages)
            or options.writes_report
            or options.detect_language,
        )

    def _choose_topics(self, model: JobModel, intake: Intake) -> Topics | None:
        if not self._options.proposes_topics:
            return self._topics
        # Every rank refuses a model that lacks a head, before any work.
        self._scorer(model, intake, self._topics)
        proposed = None
        if self._ranks.is_first:
            self._monitor.reached("topics")
            proposed = propose_topics(model.pipeline, self._sample)
        return self._ranks.from_first(proposed)

    def _scorer(self, model: JobModel, intake: Intake, topics: Topics | None) -> Scorer:
        options = self._options
        return build_scorer(
            model.pipeline,
            topics,
            self._terms,
            has_given_aspects=intake.survey.any_given,
            implicit=options.implicit,
            per_opinion=options.per_opinion,
            all_scores=options.all_scores,
            themes=options.themes,
        )

    def _finish(self, output: Destination | None, meta: Meta) -> None:
        """The last step before the files move into place."""
        self._monitor.stop_if_cancelled()
        self._outputs.check(self._inputs)  # Scoring can take hours, in which someone may have edited one.
        if self._earlier:
            self._earlier.check_unchanged()
            if self._earlier.is_edited:
                meta = replace(meta, checksums=())
        if output:
            write_meta_for(output, meta, backs_up=not self._options.overwrite, monitor=self._monitor)


def _about(intake: Intake, meta: Meta, tally: Tally, theming: Theming) -> About:
    return About(
        files=[Path(intake.reviews.table.name).name],
        model=meta.model or "",
        topics=meta.topic_names,
        why_no_themes=theming.why_none,
        remarks=[*tally.set_aside(), *intake.notes],
    )
