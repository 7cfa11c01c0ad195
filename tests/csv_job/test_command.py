"""`nmt csv`: files, streams, exit statuses, and what a failure leaves behind."""

import os
import pty
import resource
import signal
import subprocess
import sys
import termios
from pathlib import Path

import pytest
from click.testing import CliRunner

from nmt_worker.cli import main
from nmt_worker.csv_job import CsvRequest, run_csv
from tests.cluster import NMT

EXAMPLE = Path(__file__).parents[2] / "examples" / "orders.csv"
CLEAN, FIXED = "id,date\n1,3 May 2021\n", "id,date\n1,2021-05-03\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(CLEAN)
    return tmp_path


def nmt_csv(*arguments, input=None):
    return CliRunner().invoke(main, ["csv", *map(str, arguments)], input=input, catch_exceptions=False)


def files():
    return sorted(path.name for path in Path().iterdir())


def test_the_example():
    result = nmt_csv(EXAMPLE, "-o", "out.csv")
    assert (result.exit_code, result.stdout) == (3, "")
    assert [line.split(",")[:4] for line in Path("out.csv").read_text("utf-8").splitlines() if line[:2] == "00"] == [
        ["00417", "2024-05-03", "2024-05-06", "1.10.12"],
        ["00418", '"2024-05-07"', "2024-05-09", "2.1.10"],
        ["00419", "2024-05-14", "2024-05-17", "2.1.10"],
        ["00420", "2024-05-21", "N/A", "2.3.11"],
        ["00421", "2024-05-28", "2024-05-31", "2.3.11"],
        ["00422", "2024-06-01", "2024-06-04", "3.1.12"],
        ["00423", "2024-06-10T19:45:00", "2024-06-12", "3.1.12"],
        ["00424", "31 June 2024", "", "3.2.10"],
    ]
    assert "encoding utf-8, delimiter comma, header in row 3" in result.stderr
    assert "Column 'ordered': 7 converted, 1 missing, 1 rejected" in result.stderr
    assert "\n12,ordered,31 June 2024," in Path("out.rejects.csv").read_text("utf-8")


def test_a_pipe_in_and_out_without_pandas_or_tensorflow():
    command = [sys.executable, "-X", "importtime", NMT, "csv", "--suffix", "_iso"]
    result = subprocess.run(
        command, input=CLEAN + "2,soon\n3,4 May 2021\n", capture_output=True, text=True, check=False
    )
    assert result.returncode == 3
    assert result.stdout == "id,date,date_iso\n1,3 May 2021,2021-05-03\n2,soon,\n3,4 May 2021,2021-05-04\n"
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "pyarrow" in imported
    assert not imported & {"pandas", "tensorflow", "ctranslate2"}
    assert files() == ["in.csv"]


def test_a_dry_run_previews_and_writes_nothing():
    result = nmt_csv(EXAMPLE, "-o", "out.csv", "--dry-run")
    assert "row 4: '3 de mayo de 2024' -> '2024-05-03'" in result.stderr
    assert (result.stdout, files()) == ("", ["in.csv"])


def test_an_open_question_names_its_flag_and_writes_nothing():
    result = nmt_csv("--column", "date", input="date\n03/04/2020\n")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "--order DMY or --order MDY" in result.stderr
    assert nmt_csv("--column", "date", "--order", "dmy", input="date\n03/04/2020\n").stdout == "date\n2020-04-03\n"


@pytest.mark.parametrize("flag", ["-o", "--rejects"])
@pytest.mark.parametrize("name", ["in.csv", "soft.csv", "hard.csv"])
def test_the_input_is_not_overwritten_under_any_name(flag, name):
    Path("soft.csv").symlink_to("in.csv")
    Path("hard.csv").hardlink_to("in.csv")
    assert nmt_csv("in.csv", flag, name).exit_code == 1
    assert Path("in.csv").read_text() == CLEAN


def test_in_place_keeps_the_permissions():
    Path("in.csv").chmod(0o600)
    assert nmt_csv("in.csv", "--in-place").exit_code == 0
    assert (Path("in.csv").read_text(), Path("in.csv").stat().st_mode & 0o777, files()) == (FIXED, 0o600, ["in.csv"])


def test_a_clean_run_removes_an_earlier_list_of_rejects_but_no_other_file():
    assert nmt_csv("-o", "out.csv", "--column", "date", input="date\nsoon\n").exit_code == 3
    assert files() == ["in.csv", "out.csv", "out.rejects.csv"]
    Path("notes.txt").write_text("mine")
    nmt_csv("in.csv", "-o", "out.csv")
    nmt_csv("in.csv", "-o", "out.csv", "--rejects", "notes.txt")
    assert files() == ["in.csv", "notes.txt", "out.csv"]


def test_a_full_disk_leaves_the_old_output():
    Path("in.csv").write_text(CLEAN + "2,soon\n" + "3,4 May 2021\n" * 1000)
    Path("out.csv").write_text("old")
    result = subprocess.run(
        [NMT, "csv", "in.csv", "-o", "out.csv"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (result.returncode, result.stderr) == (1, "Error: Could not write out.csv: File too large.\n")
    assert (Path("out.csv").read_text(), files()) == ("old", ["in.csv", "out.csv"])


def test_an_interrupt_while_writing_leaves_nothing(local_client, small_blocks):
    Path("in.csv").write_text(CLEAN + "2,soon\n3,4 May 2021\n" * 20)
    shares = []

    def interrupt(stage, share):
        shares.append(share)
        if stage == "Writing" and share > 0.5:
            assert len(files()) == 3
            signal.raise_signal(signal.SIGINT)

    request = CsvRequest(source=Path("in.csv"), output=Path("out.csv"), rejects=Path("bad.csv"), columns=["date"])
    with pytest.raises(KeyboardInterrupt):
        run_csv(request, local_client, interrupt)
    assert files() == ["in.csv"]
    assert 0 < min(shares) < max(shares) == 1


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    result = subprocess.run([NMT, "csv", "in.csv"], stdout=subprocess.PIPE, stderr=theirs, text=True, check=True)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert result.stdout == FIXED
    assert "Writing" in shown


def test_workers_give_the_same_file(cluster):
    arguments = (EXAMPLE, "--column", "ordered", "--column", "shipped", "--translate", "comment", "--to", "en")
    local, remote = nmt_csv(*arguments), cluster.nmt("csv", *arguments)
    assert "2024-05-03" in local.stdout
    assert (remote.returncode, remote.stdout, remote.stderr) == (local.exit_code, local.stdout, local.stderr)
