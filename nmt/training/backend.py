"""Settings that must be in place before Keras and TensorFlow load."""

import ctypes
import os
import platform

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8


def configure() -> None:
    """Tune TensorFlow and the allocator for training on a CPU. Call it before importing Keras."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # off by default on AMD, and needed for fast bfloat16
    if platform.libc_ver()[0] == "glibc":
        # glibc hands each large tensor back to the kernel, and faulting it in again costs a fifth of a step.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
        mallopt(_M_ARENA_MAX, 1)
