"""Settings that must be in place before Keras builds a network."""

import ctypes
import os
import platform
import warnings
from pathlib import Path

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8
_CPU_INFO = Path("/proc/cpuinfo")


def configure(seed: int | None = None, *, mixed_precision: bool = False) -> None:
    """Load Keras, tuned for training on a CPU. Call it before anything else imports Keras.

    With `mixed_precision`, layers compute in bfloat16 if the CPU has instructions for it. Emulating it is slower.
    """
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # off by default on AMD, and needed for fast bfloat16
    if platform.libc_ver()[0] == "glibc":
        # glibc hands each large tensor back to the kernel, and faulting it in again costs a fifth of a step.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
        mallopt(_M_ARENA_MAX, 1)
    import keras

    if seed is not None:
        keras.utils.set_random_seed(seed)
    # A recurrent layer uses the mask that it is given, then warns that it will not pass it on. Each gets its own.
    warnings.filterwarnings("ignore", r"Layer .*(GRU|LSTM|Bidirectional)\) was passed an input with a mask")
    keras.config.set_dtype_policy("mixed_bfloat16" if mixed_precision and _has_bfloat16() else "float32")


def _has_bfloat16() -> bool:
    return _CPU_INFO.exists() and not {"avx512_bf16", "amx_bf16"}.isdisjoint(_CPU_INFO.read_text().split())
