"""Export a recurrent Keras network to ONNX."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import keras
import numpy as np
import onnx
from keras import ops

_OPSET = 17
_STAND_IN = "PyFuncStateless"  # a TensorFlow operation with any inputs and outputs, and a name that we choose


def export_onnx(model: keras.Model, inputs: Mapping[str, Any], outputs: Sequence[str], path: Path) -> None:
    """Write a float32 `model` to `path`, with its inputs and outputs named in the order that it has them.

    Each input has a `shape`, with None for a free axis, and a `dtype`, as `keras.Input` and `keras.InputSpec` do.
    The model is called on the list of them, or on the only one. Padding must come at the end of a sequence.
    Give each recurrent layer its `mask=` yourself: since Keras 3.16 one does not pass a mask on to the next.
    """
    specs = [keras.InputSpec(shape=spec.shape, dtype=spec.dtype, name=name) for name, spec in inputs.items()]
    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    with _fused_lstms(model):
        signature = [specs] if len(specs) > 1 else specs
        model.export(str(path), format="onnx", input_signature=signature, opset_version=_OPSET, verbose=False)
    network = onnx.load(path)
    for output, name in zip(network.graph.output, outputs, strict=True):
        network.graph.node.append(onnx.helper.make_node("Identity", [output.name], [name]))
        output.name = name
    onnx.save(network, path)


@contextmanager
def _fused_lstms(model: keras.Model) -> Iterator[None]:
    """Have each LSTM layer exported as ONNX's one LSTM operation, since tf2onnx makes a slow loop of it."""
    layers = []
    if keras.config.backend() == "tensorflow":
        from tf2onnx.handler import tf_op

        tf_op(_STAND_IN)(_StandInToLstm)
        layers = [layer for layer in model._flatten_layers() if isinstance(layer, keras.layers.LSTM)]
    for layer in layers:
        layer.inner_loop = partial(_stand_in, layer)
    try:
        yield
    finally:
        for layer in layers:
            del layer.inner_loop


def _stand_in(layer: keras.layers.LSTM, sequences: Any, initial_state: Any, mask: Any, training: bool = False) -> Any:
    """Take the place of `LSTM.inner_loop` with an operation that has the inputs and outputs of ONNX's LSTM."""
    import tensorflow as tf

    def in_onnx_order(weights: Any) -> Any:  # (..., 4 * units) -> (1, 4 * units, ...)
        enter, forget, candidate, leave = np.split(weights.T, 4)
        return np.concatenate([enter, leave, forget, candidate])[None]

    with tf.init_scope():
        kernel, recurrent_kernel, bias = map(in_onnx_order, layer.cell.get_weights())
    present = ops.ones_like(sequences[:, :, 0]) if mask is None else keras.tree.flatten(mask)[0]
    steps, hidden, cell = tf.raw_ops.PyFuncStateless(
        input=[
            ops.transpose(sequences, (1, 0, 2)),
            kernel,
            recurrent_kernel,
            np.concatenate([bias, np.zeros_like(bias)], axis=1),
            ops.sum(ops.cast(present, "int32"), axis=1),
            *(state[None] for state in initial_state),
        ],
        token="reverse" if layer.go_backwards else "forward",
        Tout=[tf.float32] * 3,
    )
    steps = ops.transpose(tf.ensure_shape(steps, (None, 1, None, layer.units))[:, 0], (1, 0, 2))
    states = [tf.ensure_shape(state, (1, None, layer.units))[0] for state in (hidden, cell)]
    return states[0], ops.flip(steps, axis=1) if layer.go_backwards else steps, states


class _StandInToLstm:
    """The tf2onnx handler of the stand-in."""

    @classmethod
    def version_7(cls, graph: Any, node: Any, **_: Any) -> None:
        node.type = "LSTM"
        node.set_attr("direction", node.get_attr_str("token"))
        node.set_attr("hidden_size", graph.get_shape(node.input[2])[-1])
