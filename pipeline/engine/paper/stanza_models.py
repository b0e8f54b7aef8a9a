"""Which Stanza models are used, and loading them. Stanza is imported only when a model is first needed."""

import hashlib
import logging
import os
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from vignettes.marking import BadInputError

SETTING = "CONJOIN_STANZA"
STANFORD = "stanford"
SHIPPED = Path(__file__).parents[1] / "weights"
VECTORS, TAGGER, PARSER = "vectors.pt", "tagger.pt", "parser.pt"
RESOURCES = "resources.json"  # marks a folder that stanza.download filled

Processor = Literal["pos", "constituency"]
_FILES = {"pos": TAGGER, "constituency": PARSER}


def chosen() -> str:
    """``stanford``, or the folder that holds the models."""
    return os.environ.get(SETTING) or str(SHIPPED)


@cache
def fingerprint(source: str, processor: Processor) -> str:
    """A name that changes with the weights."""
    if source == STANFORD:
        return f"{STANFORD}-{version('stanza')}"  # each release of Stanza names its own models
    summary = hashlib.sha256()
    for path in _files(Path(source).expanduser(), processor):
        summary.update(path.read_bytes())
    return summary.hexdigest()[:12]


@cache
def load(source: str, processor: Processor) -> Any:
    """A ``stanza.Pipeline`` that runs one processor over words that are already cut (and tagged, to parse)."""
    import stanza

    logging.getLogger("stanza.constituency.trainer").disabled = True  # it logs the words of a sentence that it fails on
    options = {
        "processors": "tokenize,pos" if processor == "pos" else processor,
        "tokenize_pretokenized": True,
        "constituency_pretagged": True,
        "logging_level": "ERROR",
    }
    if source == STANFORD:
        return stanza.Pipeline("en", download_method=stanza.DownloadMethod.REUSE_RESOURCES, **options)
    folder = Path(source).expanduser()
    if (folder / RESOURCES).exists():
        return stanza.Pipeline("en", dir=str(folder), download_method=None, **options)
    model, vectors = _files(folder, processor)
    options |= {f"{processor}_model_path": str(model), f"{processor}_pretrain_path": str(vectors)}
    with TemporaryDirectory() as empty:  # Stanza wants a list of its downloads, even when it is given every path
        (Path(empty) / RESOURCES).write_text("{}")
        return stanza.Pipeline("en", dir=empty, download_method=None, allow_unknown_language=True, **options)


def _files(folder: Path, processor: Processor) -> list[Path]:
    if (folder / RESOURCES).exists():
        if models := sorted((folder / "en" / processor).glob("*.pt")):
            return [folder / RESOURCES, *models]
        raise BadInputError(f"{folder} has no model in en/{processor}; check {SETTING}")
    paths = [folder / _FILES[processor], folder / VECTORS]
    for path in paths:
        if not path.is_file():
            raise BadInputError(f"{folder} has no {path.name}; {SETTING} must be '{STANFORD}' or a model folder")
    return paths
