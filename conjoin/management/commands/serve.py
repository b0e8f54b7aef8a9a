import signal
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from waitress import create_server

from conjoin import first_run
from conjoin.supervisor import worker_running
from conjoin.warm_up import warm_up_soon
from conjoin.wsgi import application
from vignettes.commands import ConjoinCommand, site_lock

THREADS = 8
MAX_REQUEST = 512 * 2**20


class Command(ConjoinCommand):
    help = "Run the web server and a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-worker", action="store_true", help="Leave jobs to `conjoin worker`.")

    def handle(self, host: str, port: int, no_worker: bool, **options: Any) -> None:
        self.check(tags=["conjoin"])
        name = f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        try:
            server = create_server(
                application, host=host, port=port, threads=THREADS, max_request_body_size=MAX_REQUEST, **_proxy()
            )
        except (OSError, OverflowError, ValueError) as fault:
            raise CommandError(f"cannot listen on {host}:{port} ({fault}); try another --host or --port") from None
        address = settings.SITE_URL or f"http://{name}:{port}"
        place = settings.HOME if connection.vendor == "sqlite" else connection.display_name
        self.stdout.write(f"Conjoin is at {address}/, with its data in {place}")
        if first_run.needs_admin():
            with site_lock():
                first_run.furnish()
            self.stdout.write(f"Create the admin account with this one-time link:\n{address}{first_run.setup_path()}")
        self.stdout.flush()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        warm_up_soon()
        with worker_running(enabled=not no_worker):
            server.run()


def _proxy() -> dict[str, Any]:
    """waitress gives Django the scheme and client that the proxy names, and drops such headers from anyone else."""
    headers = {"x-forwarded-proto", "x-forwarded-for"}
    return {"trusted_proxy": settings.PROXY, "trusted_proxy_headers": headers} if settings.PROXY else {}
