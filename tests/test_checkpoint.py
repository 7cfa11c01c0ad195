import pytest

from nmt import NmtError
from nmt.checkpoint import BUNDLED, MANIFEST_NAME, Manifest, staged

# As release 0.1.0 writes it. Every later release must open it.
FORMAT_1 = """{
"name": "mine", "kind": "transformer", "licence": "MIT", "max_input": 128, "directions": {"es-en": "<2en>"},
"settings": {"size": {"width": 256}}, "training": {"steps": 9}, "scores": {"validation BLEU es-en": 1.5}, "format": 1
}"""


def test_format_1_opens_whole(tmp_path):
    (tmp_path / MANIFEST_NAME).write_text(FORMAT_1)
    assert Manifest.read(tmp_path) == Manifest(
        "mine",
        "transformer",
        "MIT",
        128,
        {"es-en": "<2en>"},
        {"size": {"width": 256}},
        {"steps": 9},
        {"validation BLEU es-en": 1.5},
    )


@pytest.mark.parametrize(
    ("text", "message"), [(None, "not a checkpoint"), ("{", "Cannot read"), ('{"format": 99}', "newer release")]
)
def test_a_bad_manifest_is_named(tmp_path, text, message):
    if text:
        (tmp_path / MANIFEST_NAME).write_text(text)
    with pytest.raises(NmtError, match=message):
        Manifest.read(tmp_path)


def test_a_failed_write_keeps_the_old_checkpoint(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    (folder / MANIFEST_NAME).write_text(FORMAT_1)
    with pytest.raises(KeyboardInterrupt), staged(folder) as new:
        (new / MANIFEST_NAME).write_text("half")
        raise KeyboardInterrupt
    assert Manifest.read(folder).name == "mine"
    assert list(tmp_path.iterdir()) == [folder]


def test_other_files_are_never_replaced(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(NmtError, match="not a checkpoint"), staged(tmp_path):
        pass
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_the_bundled_weights_stay_small():
    assert sum(path.stat().st_size for path in BUNDLED.rglob("*")) < 50e6
