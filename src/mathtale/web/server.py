"""Serving the page on loopback."""

import socket

import uvicorn

from mathtale.errors import MathtaleError
from mathtale.web.app import app

HOST = "127.0.0.1"


def serve(port: int) -> None:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise MathtaleError(f"Port {port} cannot be used: {cause}. Choose another with --port.") from None
    with listener:
        print(f"Open http://{HOST}:{listener.getsockname()[1]} in a browser. Ctrl+C stops it.", flush=True)
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])
