"""The job's passes over a file: read and settle, translate, write."""

from typing import TYPE_CHECKING

from nmt_worker.csv_job.report import CsvReport
from nmt_worker.csv_job.request import CsvRequest, Progress

if TYPE_CHECKING:
    from nmt_worker.client import Client


def run_csv(request: CsvRequest, client: "Client", progress: Progress | None = None) -> CsvReport:
    """Do the job. It blocks, so an event loop runs it in a thread.

    Raises UnsettledError, ColumnError or another NmtError, and has then written nothing.
    """
    raise NotImplementedError
