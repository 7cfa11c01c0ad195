"""Check in headless Chromium that the page gives Python's answers, for the model in checkpoint/."""

import html
import os
import re
import subprocess
import sys
import tempfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode

from nmt.reference.attention import AttentionReader
from nmt.training.attention_recipe import generate

HERE = Path(__file__).parent
ODD_TEXTS = ["21th of August 2016", "31 February 2020", "March 3rd, 2001", "hello world", "<b>1</b>", "may " * 9 + "1"]
FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--virtual-time-budget=600000", "--dump-dom",
]  # fmt: skip


def page_answers(texts: list[str]) -> list[str]:
    """Serve this folder on loopback, and return what the page shows for each text."""
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    handler = partial(SimpleHTTPRequestHandler, directory=str(HERE))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, tempfile.TemporaryDirectory() as profile:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/?{urlencode({'text': texts}, doseq=True)}"
        command = [os.environ.get("CHROMIUM", "chromium"), *FLAGS, *as_root, f"--user-data-dir={profile}", url]
        page = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
        server.shutdown()
    return [html.unescape(cell) for cell in re.findall(r"<td>([^<]*)</td></tr>", page)]


if __name__ == "__main__":
    texts = [text for text, _ in generate(200, seed=7)] + ODD_TEXTS
    expected = [result.iso or result.reason for result in AttentionReader(HERE / "checkpoint").normalize(texts)]
    same = sum(a == b for a, b in zip(page_answers(texts), expected, strict=False))
    print(f"{same} of {len(texts)} answers are the same in Chromium and in Python.")
    sys.exit(same != len(texts))
