"""Convert a transformers model to CTranslate2, running none of its code."""

import shutil
import warnings
from pathlib import Path
from typing import Any

import transformers
from ctranslate2.converters import TransformersConverter

from nmt.checkpoint import Manifest
from nmt.errors import NmtError
from nmt.hub.describe import SUBWORD_FILES

_TOKENIZERS = {"marian": "MarianTokenizer", "m2m_100": "M2M100Tokenizer", "t5": "T5Tokenizer"}


def convert(source: Path, manifest: Manifest, folder: Path, quantization: str = "int8") -> None:
    """Write the model in `source` into `folder`, which is emptied first, as the checkpoint `manifest` describes."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        with warnings.catch_warnings(action="ignore"):  # such as advice to install packages that we do not use
            _Converter(source, manifest.kind).convert(str(folder), quantization=quantization, force=True)
    except Exception as error:  # damaged weights raise the types of whichever library reads them
        raise NmtError(f"Cannot convert {manifest.name}: {error}") from error
    for name in SUBWORD_FILES[manifest.kind]:
        shutil.copyfile(source / name, folder / name)
    manifest.write(folder)


class _Converter(TransformersConverter):
    """Chooses the classes itself, since a model's settings can name code to fetch: a tokenizer or a kernel."""

    def __init__(self, source: Path, kind: str) -> None:
        super().__init__(str(source), trust_remote_code=False)
        self._kind = kind

    def load_model(self, model_class: Any, path: str, **options: Any) -> Any:
        options |= {"dtype": "float32", "attn_implementation": "eager", "weights_only": True}
        model, report = model_class.from_pretrained(path, local_files_only=True, output_loading_info=True, **options)
        # transformers would fill these with random numbers. Position tables are computed, and often left out.
        if missing := sorted(key for key in report["missing_keys"] if "embed_positions" not in key):
            raise ValueError(f"its weights lack {missing[0]}")
        return model

    def load_tokenizer(self, tokenizer_class: Any, path: str, **options: Any) -> Any:
        return getattr(transformers, _TOKENIZERS[self._kind]).from_pretrained(path, local_files_only=True)
