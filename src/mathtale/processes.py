"""What every worker process does as it starts."""

import multiprocessing
import os
import signal
import threading


def as_worker() -> None:
    """Ctrl+C is for the parent to handle, and a parent that is killed leaves no worker behind."""

    def leave_with_the_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_the_parent, daemon=True).start()
