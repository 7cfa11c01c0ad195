import json
import subprocess
import sys

from nmt.translation.engine import Decoded
from tests.translation.stand_ins import Echo

FRENCH = "Je ne sais pas pourquoi il est parti."


def test_one_text(nmt):
    result = nmt("translate", "Tengo un perro.", "--to", "en")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "I have a dog.\n", "")


def test_standard_input_is_answered_line_for_line(nmt, echo):
    lines = f"\ufeffhola amigo\r\n\r\n{FRENCH}\n12\nmuy\u2028bien\x0cgracias".encode()
    result = nmt("translate", "--to", "en", input=lines)
    assert result.stdout == "aloh ogima\n\n\n12\nyum\u2028neib\x0csaicarg\n"
    assert result.stderr.startswith("Line 3: This looks like French.")
    assert result.exit_code == 3


def test_json(nmt, echo):
    result = nmt("translate", "--to", "en", "--json", input=f"buenos días\n{FRENCH}\n")
    translated, refused = map(json.loads, result.stdout.splitlines())
    assert translated == {"text": "soneub saíd", "source": "es", "model": "echo", "unsure": False}
    assert "nmt models add fr-en" in refused["reason"]


def test_unsure_lines_are_named(nmt, echo):
    Echo.script["adiós", 1] = Decoded("bye", 0.01)
    result = nmt("translate", "--from", "es", "--to", "en", input="hola\n" + "adiós\n" * 12)
    assert result.stderr.startswith("Lines 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 and 2 more: The translation is unsure")
    assert result.exit_code == 0


def test_a_failure_writes_nothing(nmt, echo):
    result = nmt("translate", "--from", "es", "--to", "en", input=b"hola\n" * 2000 + "adiós".encode("latin-1"))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Line 2001 of the input is not UTF-8" in result.stderr


def test_a_missing_pair_names_the_command(nmt):
    result = nmt("translate", "hello", "--to", "de")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "nmt models add en-de" in result.stderr


def test_model_and_beam(nmt, stand_in, tmp_path):
    folder = stand_in("mine", "es-en").rename(tmp_path / "mine")
    assert nmt("translate", "hola", "--to", "en", "--model", folder, "--beam", 3).stdout == "aloh\n"
    assert Echo.calls == [("hola", "es-en", 3)]


def test_a_worker_gives_the_same_output(nmt, cluster):
    lines = f"Tengo un perro <@1>.\n\n{FRENCH}\nLa casa es **grande**.\n"
    queued, local = (run("translate", "--to", "en", "--json", input=lines) for run in (cluster.nmt, nmt))
    assert (queued.returncode, queued.stdout, queued.stderr) == (local.exit_code, local.stdout, local.stderr)


def test_serving_imports_no_training_or_conversion_library():
    program = "import sys, nmt; nmt.translate(['Hola.'], 'es'); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert not {"torch", "transformers", "tensorflow", "keras", "huggingface_hub"} & set(imported.split())
