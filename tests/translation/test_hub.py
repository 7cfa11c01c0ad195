"""`nmt models`, on tiny checkpoints, and on a stand-in for the hub that serves them on loopback."""

import hashlib
import json
import os
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import torch

from nmt import NmtError
from nmt.checkpoint import BUNDLED_TRANSLATION
from nmt.hub import install
from nmt.hub.convert import convert
from nmt.hub.describe import describe
from nmt.hub.recommended import M2M_100, recommend
from nmt.translation import Translator
from nmt.translation.engine import load_engine
from tests.cluster import NMT
from tests.translation import tiny_models

KINDS = ["marian", "m2m_100", "t5"]


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    built = {}
    for kind in KINDS:
        folder = tmp_path_factory.mktemp("tiny") / kind
        folder.mkdir()
        model, tokenizer = getattr(tiny_models, kind)(folder)
        built[kind] = SimpleNamespace(folder=folder, model=model, tokenizer=tokenizer)
    return built


@pytest.fixture
def copy_of(tiny, tmp_path):
    """Return a function that copies a tiny model, changing some of its settings."""

    def copy(kind, file="config.json", **changes):
        folder = shutil.copytree(tiny[kind].folder, tmp_path / kind)
        (folder / file).write_text(json.dumps(json.loads((folder / file).read_text()) | changes))
        return folder

    return copy


@pytest.fixture
def hub(tiny):
    """A hub with one model. Its weights wait for `release`, which starts out set."""
    files = {path.name: path.read_bytes() for path in tiny["t5"].folder.iterdir()}
    files |= {"modeling.py": b"raise SystemExit", "pytorch_model.bin": b"", "onnx/model.onnx": b""}
    state = SimpleNamespace(fetched=[], at_weights=threading.Event(), release=threading.Event())
    state.release.set()
    listing = {"id": "acme/tiny", "sha": "a" * 40, "siblings": [{"rfilename": name} for name in files]}

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.split("/", 5)[-1]
            body = json.dumps(listing).encode() if self.path == "/api/models/acme/tiny" else files.get(name)
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Length", str(len(body or b"")))
            self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
            self.send_header("X-Repo-Commit", listing["sha"])
            self.end_headers()
            return name, body or b""

        def do_GET(self):
            name, body = self.do_HEAD()
            state.fetched.append(name)
            if name == "model.safetensors":
                state.at_weights.set()
                state.release.wait(120)
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        variables = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}

        def add(*arguments, **more):
            command, env = [NMT, "models", "add", *arguments], os.environ | variables | more
            return subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

        state.add = add
        yield state
        state.release.set()
        server.shutdown()


@pytest.mark.parametrize("kind", KINDS)
def test_float32_greedy_output_is_that_of_transformers(tiny, tmp_path, kind):
    source, model, tokenizer = tiny[kind].folder, tiny[kind].model, tiny[kind].tokenizer
    convert(source, describe(source, kind, kind, {}), tmp_path / "out", "float32")
    engine = load_engine(tmp_path / "out", threads=1)
    prefix = {"marian": ">>deu<< ", "m2m_100": "", "t5": "translate English to German: "}[kind]
    options = {
        "marian": {"suppress_tokens": [tokenizer.pad_token_id]},  # as the published models' settings do
        "m2m_100": {"forced_bos_token_id": tokenizer.convert_tokens_to_ids("__de__")},
        "t5": {},
    }[kind]
    ours, theirs = [], []
    for sentence in tiny_models.SENTENCES[:12]:
        inputs = tokenizer(prefix + sentence, return_tensors="pt")
        limit = min(3 * inputs.input_ids.shape[1] + 10, 64 if kind != "t5" else 512)
        ids = model.generate(**inputs, num_beams=1, do_sample=False, min_new_tokens=1, max_new_tokens=limit, **options)
        theirs.append(tokenizer.decode(ids[0], skip_special_tokens=True).split())
        ours.append(engine.translate([sentence], "en-de")[0].text.split())
    assert ours == theirs
    assert len(set(map(tuple, ours))) > 3  # a model that ignored its input would prove little


@pytest.mark.parametrize(("kind", "pairs"), [("marian", "en-de en-pt"), ("m2m_100", "9,900 pairs"), ("t5", "en-de")])
def test_add_list_translate_remove(nmt, tiny, models, kind, pairs):
    assert pairs in nmt("models", "add", tiny[kind].folder).stdout
    assert pairs in nmt("models", "list").stdout.splitlines()[1]
    text = "the dog <@1> sees **the cat** " + "and the red house " * 40
    [result] = Translator().translate([text], "en", "de")
    assert (result.model, result.text.count("<@1>"), result.text.count("**")) == (kind, 1, 2)
    assert nmt("models", "remove", kind).stdout == f"Removed {kind}\n"
    assert list(models.iterdir()) == []


def test_a_client_without_models_uses_the_workers(tiny, models, empty_cluster):
    install.add(str(tiny["t5"].folder))
    empty_cluster.start_worker(NMT_MODELS_DIR=str(models))
    result = empty_cluster.nmt("translate", "Tengo un perro.", "--to", "de", "--json")
    assert json.loads(result.stdout)["model"] == "nmt-es-en + t5"


def test_marian_tokens_and_licence(tiny):
    folder = tiny["marian"].folder
    manifest = describe(folder, "name", "name", {})
    assert (manifest.directions, manifest.licence) == ({"en-de": ">>deu<<", "en-pt": ">>por<<"}, "cc-by-4.0")
    assert describe(folder, "name", "name", {"en-pt": ">>por_BR<<"}).directions == {"en-pt": ">>por_BR<<"}
    with pytest.raises(NmtError, match="has no token >>pob<<"):
        describe(folder, "name", "name", {"en-pt": ">>pob<<"})
    with pytest.raises(NmtError, match="does not translate en-fr"):
        describe(folder, "name", "name", {"en-fr": ""})


def test_a_model_that_names_no_pair_is_given_one(nmt, copy_of):
    folder = copy_of("t5", task_specific_params=None)
    assert "--pair de-en" in nmt("models", "add", folder).stderr
    [model] = install.add(str(folder), {"en-fr": ""})
    assert model.manifest.directions == {"en-fr": "translate English to French:"}
    assert nmt("models", "remove", "en-fr").exit_code == 0


def test_a_trained_checkpoint_is_added_under_its_folders_name(nmt, tmp_path):
    nmt("models", "add", shutil.copytree(BUNDLED_TRANSLATION, tmp_path / "ours"))
    listed = [json.loads(line) for line in nmt("models", "list", "--json").stdout.splitlines()]
    assert [(model["name"], len(model["directions"])) for model in listed] == [("ours", 2), ("nmt-es-en", 0)]


@pytest.mark.parametrize(
    ("changes", "damaged", "message"),
    [
        ({"model_type": "bert"}, None, "is a bert model"),
        ({"num_layers": 3}, None, "weights lack"),
        ({}, "model.safetensors", "Cannot convert"),
        ({}, "config.json", "Cannot read"),
    ],
)
def test_a_failed_conversion_keeps_the_installed_model(nmt, tiny, copy_of, models, changes, damaged, message):
    install.add(str(tiny["t5"].folder))
    before = Translator().directions()
    folder = copy_of("t5", **changes)
    if damaged:
        (folder / damaged).write_text("damaged")
    result = nmt("models", "add", folder)
    assert result.exit_code == 1 and message in result.stderr
    assert [path.name for path in models.iterdir()] == ["t5"]
    assert Translator().directions() == before


def test_code_that_comes_with_a_model_does_not_run(copy_of, tmp_path):
    folder = copy_of("marian", "tokenizer_config.json", auto_map={"AutoTokenizer": ["custom.Tokenizer", None]})
    (folder / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    install.add(str(folder))

    class Code:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    torch.save({"weight": Code()}, folder / "pytorch_model.bin")
    with pytest.raises(NmtError, match="Cannot convert"):
        install.add(str(folder))
    assert not (tmp_path / "ran").exists()


def test_adding_from_the_hub_fetches_once_and_only_what_is_needed(hub, models):
    assert "acme/tiny is installed: en-de" in hub.add(NMT_MODELS="acme/tiny, ").communicate()[0]
    assert not {"modeling.py", "pytorch_model.bin", "onnx/model.onnx"} & set(hub.fetched)
    assert [path.name for path in models.iterdir()] == ["acme--tiny"]
    hub.fetched.clear()
    assert "is installed" in hub.add("acme/tiny").communicate()[0]
    assert not hub.fetched
    assert "has no model acme/other" in hub.add("acme/other").communicate()[1]
    assert install.remove("acme/tiny") == "acme/tiny"


def test_an_interrupted_download_leaves_nothing(hub, models):
    hub.release.clear()
    process = hub.add("acme/tiny")
    assert hub.at_weights.wait(120)
    process.terminate()
    process.communicate()
    assert process.returncode != 0
    assert list(models.iterdir()) == []


@pytest.mark.parametrize(
    ("pair", "names"),
    [("de-en", ["de-en"]), ("PT-en", ["ROMANCE-en"]), ("fr-pl", ["fr-en", "en-zlw"]), ("en-ja", None), ("th-de", None)],
)
def test_recommended_models(pair, names):
    assert recommend(pair) == ([f"Helsinki-NLP/opus-mt-{name}" for name in names] if names else [M2M_100])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "en-en"], "not a pair of two languages"),
        (["add", "qq-en"], "not a pair of two languages"),
        (["add", "en-chr"], "no model from English to Cherokee"),
        (["add", "./no/such/folder"], "is not a language pair"),
        (["add"], "Name a language pair"),
        (["remove", "nmt-es-en"], "No added model"),
        (["remove", ".."], "No added model"),
    ],
)
def test_bad_arguments(nmt, arguments, message):
    result = nmt("models", *arguments)
    assert result.exit_code != 0 and message in result.stderr


def test_the_missing_extra_is_named(nmt, tiny, monkeypatch):
    monkeypatch.setattr(install, "find_spec", lambda _name: None)
    assert '".[hub]"' in nmt("models", "add", tiny["t5"].folder).stderr
