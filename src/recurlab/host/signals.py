"""Being told to end."""

import signal
import sys
import threading


def take_stops_as_ctrl_c() -> None:
    """Treat a request to end as Ctrl-C, so that a run still writes its results and tidies up."""
    hang_up = getattr(signal, "SIGBREAK" if sys.platform == "win32" else "SIGHUP")
    if threading.current_thread() is threading.main_thread():
        for stop in signal.SIGTERM, hang_up:
            if signal.getsignal(stop) == signal.SIG_DFL:
                signal.signal(stop, signal.default_int_handler)
