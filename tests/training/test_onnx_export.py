import numpy as np
import pytest

from nmt.errors import NmtError
from nmt.onnx_session import open_session


def test_a_masked_bidirectional_lstm_is_fused_and_ignores_padding(keras, tmp_path):
    import onnx

    from nmt.training.onnx_export import export_onnx

    keras.config.set_dtype_policy("float32")
    ids = keras.Input((None,), dtype="int32")
    lstm = keras.layers.Bidirectional(keras.layers.LSTM(6, return_sequences=True, return_state=True))
    steps, _, forward_cell, backward_hidden, _ = lstm(keras.layers.Embedding(9, 4)(ids), mask=ids > 0)
    model = keras.Model(ids, [steps, forward_cell, backward_hidden])
    rng = np.random.default_rng(0)
    model.set_weights([rng.normal(size=weight.shape) for weight in model.get_weights()])
    names, path = ["steps", "cell", "hidden"], tmp_path / "network.onnx"

    export_onnx(model, {"ids": ids}, names, path)

    operations = [node.op_type for node in onnx.load(path).graph.node]
    assert (operations.count("LSTM"), operations.count("Loop")) == (2, 0)
    batch = np.array([[3, 4, 5, 6], [2, 8, 0, 0], [1, 0, 0, 0]], dtype=np.int32)
    served = open_session(path).run(names, {"ids": batch})
    for output, expected in zip(served, model(batch), strict=True):
        np.testing.assert_allclose(output, expected, atol=1e-5)
    [alone] = open_session(path).run(["steps"], {"ids": batch[1:2, :2]})
    np.testing.assert_allclose(served[0][1, :2], alone[0], atol=1e-5)


def test_a_damaged_network_is_named(tmp_path):
    (tmp_path / "step.onnx").write_text("not a network")
    with pytest.raises(NmtError, match=r"Cannot load the network in .*step\.onnx"):
        open_session(tmp_path / "step.onnx")
