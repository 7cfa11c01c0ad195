import io
from dataclasses import dataclass

import pytest

from nmt.dates.hints import Hints
from nmt_worker.client import connect
from nmt_worker.csv_job import CsvReport, CsvRequest, run_csv, table


@dataclass
class Run:
    data: bytes
    rejects: str
    report: CsvReport

    @property
    def text(self):
        return self.data.decode()


@pytest.fixture(scope="session")
def local_client(_no_user_settings):
    with connect() as client:
        yield client


@pytest.fixture(scope="session")
def fix(local_client):
    """Run the job on a file's content, with the real checkpoints."""

    def run(content, *columns, hints=None, client=local_client, **fields):
        source = io.BytesIO(content.encode() if isinstance(content, str) else content)
        output, rejects = io.BytesIO(), io.BytesIO()
        request = CsvRequest(
            source=source, output=output, rejects=rejects, columns=columns, hints=Hints(**hints or {}), **fields
        )
        report = run_csv(request, client)
        return Run(output.getvalue(), rejects.getvalue().decode("utf-8-sig"), report)

    return run


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(table, "BLOCK_BYTES", 48)
