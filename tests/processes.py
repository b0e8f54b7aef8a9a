"""Real commands, servers and workers, each in a process of its own."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.parse import quote

import requests
from django.db import connection

from pipeline.tokens import make_token


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def shared_database():
    """The URL by which other processes share a transactional test's database."""
    given = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"sqlite:///{quote(str(given['NAME']))}"
    return f"postgres://{given['USER']}:{quote(given['PASSWORD'])}@{given['HOST']}:{given['PORT']}/{given['NAME']}"


def http_client(user=None):
    client = requests.Session()
    client.trust_env = False  # no proxy
    if user:
        client.headers["Authorization"] = f"Bearer {make_token(user, 'test')}"
    return client


class Machine:
    """It has a data folder of its own, and knows nothing of the tests' settings but what it is given."""

    def __init__(self, folder, **environment):
        folder.mkdir()
        self.home, self.log, self.processes = folder / "home", folder / "log", []
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("CONJOIN", "DATABASE", "DJANGO", "ORT_"))}
        self.environment = inherited | {"CONJOIN_HOME": str(self.home), "OMP_NUM_THREADS": "1"} | environment

    def run(self, *arguments, under=(), **options):
        command = [*under, sys.executable, "-m", "conjoin", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=300, **options)

    def start(self, *arguments):
        with self.log.open("a") as log:
            command = [sys.executable, "-m", "conjoin", *map(str, arguments)]
            process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log, process_group=0)
        self.processes.append(process)
        return process

    def serve(self, *arguments):
        """The server's process, and its address once it answers."""
        server = self.start("serve", "--port", port := free_port(), *arguments)

        def answers():
            assert server.poll() is None, self.log.read_text()
            with suppress(requests.ConnectionError), http_client() as client:
                return client.get(f"http://127.0.0.1:{port}/health/").ok

        wait_for(answers)
        return server, f"http://127.0.0.1:{port}"

    def stop(self):
        """As a power cut would."""
        while self.processes:
            process = self.processes.pop()
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
