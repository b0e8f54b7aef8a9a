"""The ``conjoin`` console script."""

import gc
import os
import sys

from django.core.management import execute_from_command_line

from conjoin.logs import hush_uncaught_faults


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "conjoin.settings"
    gc.set_threshold(20_000)  # documents are many small objects, which the default would walk again and again
    hush_uncaught_faults()
    execute_from_command_line(sys.argv)
