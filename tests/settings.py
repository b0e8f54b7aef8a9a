"""The real settings, in a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["CONJOIN_HOME"] = tempfile.mkdtemp(prefix="conjoin-test-")
atexit.register(shutil.rmtree, os.environ["CONJOIN_HOME"], ignore_errors=True)

from conjoin.settings import *  # noqa: E402, F403
from conjoin.settings import DATABASES, HOME  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}  # a file, so that threads contend as in use
else:
    DATABASES["default"]["TEST"] = {"NAME": f"conjoin_test_{os.getpid()}"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
