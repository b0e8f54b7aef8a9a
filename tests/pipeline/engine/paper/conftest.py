from pathlib import Path

import pytest

import conjoin.starter
from pipeline.engine.paper.gazetteers import built_in
from pipeline.engine.paper.systems import prepare
from pipeline.engine.store import quiet
from vignettes import jsonl


@pytest.fixture(scope="session")
def tagged_starter():
    """Forty labelled vignettes with tags and concepts. Tests must not change them."""
    with (Path(conjoin.starter.__file__).parent / "specialties.jsonl").open(encoding="utf-8") as lines:
        documents = list(jsonl.read(lines))[:40]
    prepare(documents, built_in(), None, quiet)
    return documents
