"""Move a Transformer's weights into a CTranslate2 model, and back out of one to train it further."""

import io
import struct
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

import keras
import numpy as np
from ctranslate2.specs import TransformerSpec
from numpy.typing import NDArray

from nmt.models.transformer import NORM_EPSILON, Transformer, position_table

_DTYPES = ("float32", "int8", "int16", "int32", "float16")  # by CTranslate2's type id


def export(model: Transformer, pieces: list[str], folder: Path, quantization: str = "int8") -> None:
    """Write `model`, whose vocabulary is `pieces`, as a CTranslate2 model."""
    size = model.size
    spec = TransformerSpec.from_config((size.encoder_layers, size.decoder_layers), size.heads, rms_norm=True)
    for name, variables in _layout(model):
        *path, attribute = name.split("/")
        array = np.concatenate([_as_served(variable, keras.ops.convert_to_numpy(variable)) for variable in variables])
        setattr(reduce(_child, path, spec), attribute, array)
    spec.encoder.position_encodings.encodings = spec.decoder.position_encodings.encodings = position_table(size)
    spec.config.layer_norm_epsilon = NORM_EPSILON
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces)
    spec.validate()
    spec.optimize(quantization=quantization)
    spec.save(str(folder))


def load_exported(model: Transformer, folder: Path) -> None:
    """Set the weights of `model` from the CTranslate2 model in `folder`."""
    arrays = _read_arrays(folder / "model.bin")
    for name, variables in _layout(model):
        for variable, part in zip(variables, np.split(arrays[name], len(variables)), strict=True):
            variable.assign(_as_served(variable, part))


def _layout(model: Transformer) -> Iterator[tuple[str, list[Any]]]:
    """Yield each CTranslate2 array's name with the variables that are stacked in it."""
    for name in ("encoder/embeddings_0", "decoder/embeddings", "decoder/projection"):
        yield f"{name}/weight", [model.embedding]
    for side, blocks, norm in (
        ("encoder", model.encoder, model.encoder_norm),
        ("decoder", model.decoder, model.decoder_norm),
    ):
        yield f"{side}/layer_norm/gamma", [norm.gamma]
        for index, block in enumerate(blocks):
            own, cross, ffn = block.self_attention, block.cross_attention, block.feed_forward
            sublayers: list[tuple[str, Any, list[list[Any]]]] = [
                ("self_attention", own, [[own.query, own.key, own.value], [own.merge]]),
                ("ffn", ffn, [[ffn.expand], [ffn.shrink]]),
            ]
            if cross is not None:
                sublayers.append(("attention", cross, [[cross.query], [cross.key, cross.value], [cross.merge]]))
            for name, sublayer, groups in sublayers:
                yield f"{side}/layer_{index}/{name}/layer_norm/gamma", [sublayer.norm.gamma]
                for number, group in enumerate(groups):
                    yield f"{side}/layer_{index}/{name}/linear_{number}/weight", [linear.kernel for linear in group]


def _as_served(variable: Any, array: NDArray[Any]) -> NDArray[Any]:
    """CTranslate2 keeps kernels as (outputs, inputs). The change is its own inverse."""
    return np.ascontiguousarray(array.T) if variable.name == "kernel" else array


def _child(spec: Any, name: str) -> Any:
    if hasattr(spec, name):
        return getattr(spec, name)
    attribute, index = name.rsplit("_", 1)
    return getattr(spec, attribute)[int(index)]


def _read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Read and dequantize a `model.bin`, for which CTranslate2 has a writer but no Python reader."""
    stream = io.BytesIO(path.read_bytes())

    def number(code: str) -> int:
        return int(struct.unpack(code, stream.read(struct.calcsize(code)))[0])

    def text() -> str:
        return stream.read(number("H"))[:-1].decode()

    _version, _spec_name, _revision = number("I"), text(), number("I")
    arrays = {}
    for _ in range(number("I")):
        name, shape = text(), [number("I") for _ in range(number("B"))]
        dtype = _DTYPES[number("B")]
        arrays[name] = np.frombuffer(stream.read(number("I")), dtype).reshape(shape)
    for name in [name for name in arrays if f"{name}_scale" in arrays]:
        arrays[name] = arrays[name] / arrays.pop(f"{name}_scale")[:, None]
    for _ in range(number("I")):
        alias, name = text(), text()
        arrays[alias] = arrays[name]
    return arrays
