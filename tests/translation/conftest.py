import pytest
from click.testing import CliRunner

from nmt.checkpoint import Manifest
from nmt.translation import Translator
from nmt.translation.engine import KINDS
from nmt_worker.cli import main
from tests.translation.stand_ins import Echo


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    """An empty models folder of the test's own."""
    monkeypatch.setenv("NMT_MODELS_DIR", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def stand_in(models, monkeypatch):
    """Return a function that installs a stand-in model."""
    for kind in ("Echo", "Unruly"):
        monkeypatch.setitem(KINDS, kind, f"tests.translation.stand_ins:{kind}")
    monkeypatch.setattr(Echo, "script", {})
    monkeypatch.setattr(Echo, "calls", [])

    def install(name, directions, kind="Echo", megabytes=0):
        (models / name).mkdir(parents=True)
        (models / name / "weights").write_bytes(bytes(megabytes * 2**20))
        Manifest(name, kind, "MIT", 40, dict.fromkeys(directions.split(), "")).write(models / name)
        return models / name

    return install


@pytest.fixture
def echo(stand_in):
    """Return a function that translates one English text with the model that writes backwards."""
    stand_in("echo", "en-es es-en")
    translator = Translator()
    return lambda text, source="en", target="es": translator.translate([text], source, target)[0]


@pytest.fixture(scope="session")
def bundled(_no_user_settings):
    return Translator(threads=1)


@pytest.fixture
def nmt():
    """Return a function that runs the command in this process."""
    return lambda *arguments, input=None: CliRunner().invoke(main, [*map(str, arguments)], input=input)
