"""The job's passes over a file: read and settle, translate, write."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from nmt.dates.column import Column
from nmt.dates.shapes import Shapes
from nmt_worker.csv_job.cells import read_cells
from nmt_worker.csv_job.discovery import find_date_columns, is_date
from nmt_worker.csv_job.output import Rejects, check_targets, writing
from nmt_worker.csv_job.report import EXAMPLES, ColumnReport, CsvReport, counted, shown
from nmt_worker.csv_job.request import CsvRequest, Progress, UnsettledError
from nmt_worker.csv_job.rewrite import Converter, Task, rewrite
from nmt_worker.csv_job.scanner import Block
from nmt_worker.csv_job.source import open_source
from nmt_worker.csv_job.table import choose_delimiter, read_table

if TYPE_CHECKING:
    from nmt_worker.client import Client
    from nmt_worker.csv_job.translations import Translations

T = TypeVar("T")
_THREADS = 2
_BLOCKS_IN_FLIGHT = 3


def run_csv(request: CsvRequest, client: "Client", progress: Progress | None = None) -> CsvReport:
    """Do the job. It blocks, so an event loop runs it in a thread.

    Raises UnsettledError, ColumnError or another NmtError, and has then written nothing.
    """
    check_targets(request)
    with ExitStack() as stack:
        return _Job(request, client, progress or (lambda _stage, _share: None), stack).run()


class _Job:
    """One run. What it opens stays on `stack` until the end."""

    def __init__(self, request: CsvRequest, client: "Client", progress: Progress, stack: ExitStack) -> None:
        self._request, self._client, self._progress, self._stack = request, client, progress, stack
        source = open_source(stack, request.source, request.encoding, [*request.columns, *request.translate])
        delimiter = choose_delimiter(source, request)
        self._table = read_table(source.transcoded(stack) if source.hides(delimiter) else source, delimiter, request)
        self._tasks: list[Task] = []
        self._notes: list[str] = []

    def run(self) -> CsvReport:
        encoding = self._table.source.encoding + (" with a byte-order mark" if self._table.source.bom() else "")
        dates, translations = self._plan_dates(), self._plan_translations()
        self._observe()
        for report, column in dates:
            settlement = column.settle()
            if settlement.question is not None:
                raise UnsettledError(report.name, settlement.question)
            report.evidence = settlement.evidence
        self._translate(translations)
        rows = self._write()
        reports = [task.report for task in self._tasks]
        return CsvReport(encoding, self._table.delimiter, self._table.header_row, rows, reports, self._notes)

    def _plan_dates(self) -> list[tuple[ColumnReport, Column]]:
        request, table, read = self._request, self._table, self._client.read_shapes
        indices = table.find(request.columns) if request.columns or request.translate else self._discover()
        unnamed = [table.headers[index] for index in indices if table.headers[index] not in request.columns]
        if request.header_row is None and any(is_date(header, request.hints, read) for header in unnamed):
            self._table = table.without_header()
        planned = []
        for index in indices:
            column = Column(request.hints, read, named=bool(request.columns), date_only=request.date_only)
            planned.append((self._add_task(index, column, "dates", request.suffix or None), column))
        return planned

    def _discover(self) -> list[int]:
        table = self._table
        found = find_date_columns(table, self._request.hints, self._client.read_shapes)
        if found.doubtful:
            names = ", ".join(shown(table.name(index)) for index in found.doubtful)
            self._notes.append(f"Left alone, as perhaps codes or numbers: {names}. Name a column to convert it.")
        if not found.dates:
            raise table.column_error("Found no column that is plainly dates: name the one to convert.")
        return found.dates

    def _plan_translations(self) -> "list[Translations]":
        stores = []
        for index in self._table.find(self._request.translate):
            from nmt_worker.csv_job.translations import Translations  # dates alone start faster without it

            stores.append(Translations(self._stack))
            self._add_task(index, stores[-1], "translation", f"_{self._request.target_language}")
        return stores

    def _add_task(
        self, index: int, converter: Converter, kind: Literal["dates", "translation"], suffix: str | None
    ) -> ColumnReport:
        name, new_name = self._table.name(index), None
        if suffix is not None:
            taken = {*self._table.headers, *(task.report.new_name for task in self._tasks)}
            choices = chain([name + suffix], (f"{name}{suffix}_{number}" for number in count(2)))
            new_name = next(choice for choice in choices if choice not in taken)
        self._tasks.append(Task(index, converter, ColumnReport(name, kind, new_name)))
        return self._tasks[-1].report

    def _observe(self) -> None:
        table, size = self._table, self._table.source.size()

        def prepare(task: Task, block: Block) -> Callable[[], None]:
            cells = read_cells(block, table.body(block), task.column, table.source.codec).texts
            if isinstance(task.converter, Column):
                return partial(task.converter.observe, Shapes.of_array(cells))
            return partial(task.converter.observe, cells)

        # Threads do what they can, and the observing itself stays in the order of the file.
        for stop, steps in self._map_blocks(lambda block: (block.stop, [prepare(t, block) for t in self._tasks])):
            for observe in steps:
                observe()
            self._progress("Reading", stop / size)

    def _translate(self, stores: "list[Translations]") -> None:
        request, source = self._request, self._table.source
        limit = EXAMPLES if request.output is None else None
        for store in stores:
            progress = partial(self._progress, "Translating")
            store.translate(self._client, request.source_language, request.target_language, limit, progress)
        new_names = [task.report.new_name or "" for task in self._tasks]
        if not all(map(source.holds, chain(new_names, *(store.results() for store in stores)))):
            self._notes.append(
                f"The output is UTF-8 with a byte-order mark, as {source.encoding} lacks some of its letters."
            )
            self._table = replace(self._table, source=source.as_unicode(self._stack))

    def _write(self) -> int:
        request, table, size = self._request, self._table, self._table.source.size()
        rows = long_rows = 0
        with ExitStack() as files:
            rejects = Rejects(files, request.rejects if request.output is not None else None)
            write = files.enter_context(writing(request.output or Path(os.devnull), durable=request.in_place))
            write(table.source.restore(table.source.bom()))
            for block in self._map_blocks(partial(rewrite, table, self._tasks)):
                write(block.data)
                rejects.write(block.rejects)
                for task, report in zip(self._tasks, block.reports, strict=True):
                    task.report.add(report)
                rows, long_rows = rows + block.rows, long_rows + block.long_rows
                self._progress("Writing", block.stop / size)
        rejects.remove_stale()
        if long_rows:
            self._notes.append(f"{counted(long_rows, 'row')} had more cells than the header. They were kept.")
        return rows

    def _map_blocks(self, work: Callable[[Block], T]) -> Iterator[T]:
        """Map in order, a few blocks ahead of the caller. NumPy and Arrow release the interpreter's lock."""
        threads = self._stack.enter_context(ThreadPoolExecutor(_THREADS, "nmt-csv"))
        pending: deque[Future[T]] = deque()
        for block in self._table.blocks():
            pending.append(threads.submit(work, block))
            if len(pending) == _BLOCKS_IN_FLIGHT:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
