"""Open an exported recurrent network in ONNX Runtime."""

from pathlib import Path

import onnxruntime

from nmt.errors import NmtError

ENCODER_NAME = "encoder.onnx"
_ERRORS_ONLY = 3


def open_session(path: Path, threads: int = 1) -> onnxruntime.InferenceSession:
    """Load the network in `path` to run on `threads` CPU threads. Several threads may share the session."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = _ERRORS_ONLY
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # an idle worker should use no CPU
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base class
        raise NmtError(f"Cannot load the network in {path}: {error}") from error
