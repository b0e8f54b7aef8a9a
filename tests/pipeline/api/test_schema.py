import subprocess
import sys

from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from pipeline.tokens import make_token
from tests.filled_site import fill_site


def test_the_schema_is_valid_and_made_with_no_guesses(ann, api):
    validate_schema(api(ann).get("/api/schema/").json())
    assert not GENERATOR_STATS


def test_schemathesis_finds_no_server_error(live_server, corpus, owner, reviewer, ann, bob, tmp_path):
    fill_site(corpus, owner, reviewer, ann, bob)
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{live_server.url}/api/schema/"]
    command += ["--header", f"Authorization: Bearer {make_token(owner, 'test')}", "--phases", "examples,fuzzing"]
    command += ["--checks", "not_a_server_error,response_schema_conformance", "--seed", "1", "--max-examples", "6"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0 and " passed" in result.stdout, result.stdout + result.stderr
