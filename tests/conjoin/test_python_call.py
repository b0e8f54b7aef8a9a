import os
import subprocess
import sys

import pytest

from conjoin import analyze

SCRIPT = """
import sys
from conjoin import analyze
assert not {"numpy", "django", "pipeline"} & set(sys.modules)
document = analyze("Examination shows no rubs or gallops.")
print([(row.words("finding", document.text), row.polarity) for row in document.findings])
assert not {"django", "torch", "stanza"} & set(sys.modules)
"""


def test_text_is_analysed_with_no_database_and_no_django(tmp_path):
    environment = os.environ | {"CONJOIN_HOME": str(tmp_path / "home")}
    result = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("[('rubs', 'absent'), ('gallops', 'absent')]\n", "")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments", [("",), (None,), ("A cough.", "best"), ("A cough.", "contextual", "best")])
def test_bad_input_is_a_value_error(arguments):
    with pytest.raises(ValueError):
        analyze(*arguments)
