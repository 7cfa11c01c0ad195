"""The real `nmt` command, but with jobs that misbehave when they hold certain texts."""

import os
import signal
import sys
import time
from pathlib import Path

from nmt_worker.cli import main
from nmt_worker.jobs import Translate

PROGRAM = (sys.executable, __file__)
PAUSE = "Espera un momento."  # the first worker to meet it writes its pid to $GATE, and waits until that is deleted
HANG = "Nunca termina."
KILL = "Adiós, mundo."
RAISE = "Un secreto roto."

_translate = Translate.run


def misbehave(job, models):
    if PAUSE in job.texts:
        gate = Path(os.environ["GATE"])
        if not gate.with_suffix(".used").exists():
            gate.with_suffix(".used").touch()
            gate.write_text(str(os.getpid()))
            while gate.exists():
                time.sleep(0.02)
    if HANG in job.texts:
        time.sleep(3600)
    if KILL in job.texts:
        os.kill(os.getpid(), signal.SIGKILL)
    if RAISE in job.texts:
        raise RuntimeError(f"Cannot handle {job.texts}")
    return _translate(job, models)


if __name__ == "__main__":
    Translate.run = misbehave
    main()
