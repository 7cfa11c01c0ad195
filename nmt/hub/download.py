"""Fetch from the Hugging Face hub the files that a conversion reads, and no others."""

from fnmatch import fnmatch
from pathlib import Path

import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError

from nmt.errors import NmtError
from nmt.hub.describe import SUBWORD_FILES

_DESCRIPTION = {
    "README.md", "added_tokens.json", "config.json", "special_tokens_map.json", "target_vocab.json", "tokenizer.json",
    "tokenizer_config.json", "vocab.json", *(name for names in SUBWORD_FILES.values() for name in names),
}  # fmt: skip
# Each format's files, whole or in shards. Older models have only the pickled kind.
_WEIGHTS = (
    ("model.safetensors", "model-*.safetensors", "model.safetensors.index.json"),
    ("pytorch_model.bin", "pytorch_model-*.bin", "pytorch_model.bin.index.json"),
)


class Download:
    """One model's files, fetched into `folder` and not into the hub's cache, which would keep them for ever."""

    def __init__(self, name: str, folder: Path) -> None:
        self._name, self._folder = name, folder
        try:
            info = huggingface_hub.model_info(name)
        except Exception as error:
            raise self._failure(error) from error
        self._revision, self._files = info.sha, [file.rfilename for file in info.siblings or []]

    def description(self) -> None:
        """Fetch the small files, which are enough to tell whether the model can be added."""
        self._fetch([file for file in self._files if file in _DESCRIPTION])

    def weights(self) -> None:
        """Fetch the weights in one format."""
        for patterns in _WEIGHTS:
            if files := [file for file in self._files if any(fnmatch(file, pattern) for pattern in patterns)]:
                return self._fetch(files)
        raise NmtError(f"{self._name} has no PyTorch or safetensors weights.")

    def _fetch(self, files: list[str]) -> None:
        try:
            for file in files:
                huggingface_hub.hf_hub_download(self._name, file, revision=self._revision, local_dir=self._folder)
        except Exception as error:  # the HTTP library's errors have no base class in common with the hub's
            raise self._failure(error) from error

    def _failure(self, error: Exception) -> NmtError:
        if isinstance(error, HfHubHTTPError) and (status := error.response.status_code) in (401, 403, 404):
            return NmtError(f"Hugging Face has no model {self._name}, or refuses access to it (HTTP {status}).")
        return NmtError(f"Cannot download {self._name} from Hugging Face: {error}")
