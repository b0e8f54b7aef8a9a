"""Keeping a worker process alive beside the web server."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

RESTART_DELAY = 2


@contextmanager
def worker_running(enabled: bool) -> Iterator[None]:
    """The worker is restarted if it dies. It leaves when our end of its standard input closes, however we end."""

    def supervise() -> None:
        while not stopping.is_set():
            command = [sys.executable, "-m", "conjoin", "worker", "--until-stdin-closes"]
            worker = subprocess.Popen(command, stdin=subprocess.PIPE)
            worker.wait()
            stopping.wait(RESTART_DELAY)

    stopping = threading.Event()
    if enabled:
        threading.Thread(target=supervise, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
