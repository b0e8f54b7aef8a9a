"""Keeping clinical text out of logs. An exception's message may quote anything, so only its type and place show."""

import logging
import os
import sys
import threading
import traceback
from typing import Any

SETTING = "CONJOIN_FULL_TRACEBACKS"


def described(fault: BaseException) -> str:
    """The traceback of the fault and of those that led to it."""
    if os.environ.get(SETTING) == "1":
        return "".join(traceback.format_exception(fault)).rstrip()
    chain = [fault]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    parts = [
        f"Traceback (most recent call last):\n{''.join(traceback.format_tb(link.__traceback__))}{type(link).__name__}"
        for link in chain
    ]
    return "\nwhich led to\n".join(reversed(parts)) + f" (its message is withheld; {SETTING}=1 shows it)"


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another handler's formatter may have left the whole traceback here
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        return described(ei[1]) if ei[1] else ""


def hush_uncaught_faults() -> None:
    """Standard error is the log of a server or worker."""
    sys.excepthook = lambda kind, fault, trace: print(described(fault), file=sys.stderr)
    threading.excepthook = lambda hook: sys.excepthook(hook.exc_type, hook.exc_value or hook.exc_type(), None)
