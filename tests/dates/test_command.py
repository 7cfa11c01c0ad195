import json
import subprocess
import sys

from click.testing import CliRunner

from nmt_worker.cli import main


def nmt_date(*arguments, **options):
    return CliRunner().invoke(main, ["date", *arguments], env={"NMT_BROKER_URL": None}, **options)


def test_prints_the_date_alone():
    result = nmt_date("21st of August 2016")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "2016-08-21\n", "")


def test_a_refusal_goes_to_standard_error():
    result = nmt_date("31 February 2020")
    assert (result.exit_code, result.stdout, result.stderr) == (3, "", "Refused: That month has no such day.\n")


def test_an_ambiguous_date_names_its_readings_and_the_remedy():
    result = nmt_date("03/04/2020")
    assert result.exit_code == 3
    assert "2020-04-03 or 2020-03-04. Give --order or --locale." in result.stderr
    assert nmt_date("03/04/2020", "--order", "dmy").stdout == "2020-04-03\n"


def test_standard_input_is_one_column_answered_line_for_line():
    result = nmt_date(input="\ufeff03/04/2020\r\n\r\nsoon\r\n25/04/2020")
    assert (result.exit_code, result.stdout) == (3, "2020-04-03\n\n\n2020-04-25\n")
    assert result.stderr.startswith("Line 3: ")


def test_cr_ends_lines_only_where_there_is_no_lf():
    assert nmt_date(input=b"03/04/2020\r\r25/04/2020\r").stdout == "2020-04-03\n\n2020-04-25\n"
    assert nmt_date(input=b"3 May\r2020\n4 May 2020\r\r\n").stdout == "2020-05-03\n2020-05-04\n"


def test_json_and_explain():
    answer = json.loads(nmt_date("04/25/2020 8pm", "--json", "--explain").stdout)
    assert (answer["iso"], answer["status"], answer["format"]) == ("2020-04-25T20:00:00", "ok", "M/D/YYYY hham")
    fields = [(field["role"], field["text"]) for field in answer["fields"]]
    assert fields == [("month", "04"), ("day", "25"), ("year", "2020"), ("hour", "8"), ("period", "pm")]


def test_plot_draws_a_png(tmp_path):
    result = nmt_date("3 de mayo de 1979", "--plot", str(tmp_path / "map.png"))
    assert result.stdout == "1979-05-03\n"
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_serving_never_imports_tensorflow():
    code = """
import sys, nmt
nmt.normalize_date("3 May 1979"), nmt.translate(["Hola."], "es")
print(sorted({"tensorflow", "keras", "torch", "transformers"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
