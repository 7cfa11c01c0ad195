"""The CSV job: convert date columns, add translated ones, and copy every other byte."""

from nmt_worker.csv_job.job import run_csv
from nmt_worker.csv_job.report import ColumnReport, CsvReport, Example
from nmt_worker.csv_job.request import ColumnError, CsvRequest, Progress, UnsettledError

__all__ = [
    "ColumnError",
    "ColumnReport",
    "CsvReport",
    "CsvRequest",
    "Example",
    "Progress",
    "UnsettledError",
    "run_csv",
]
