"""The ``conjoin`` console script."""

import os
import sys

from django.core.management import execute_from_command_line

from conjoin.logs import hush_uncaught_faults


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "conjoin.settings"
    hush_uncaught_faults()
    execute_from_command_line(sys.argv)
