"""JSON and JSONL files, whose shape says which tool wrote them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from annotation.formats import doccano, inception, label_studio
from annotation.formats.records import Options, Record, attempt
from vignettes import jsonl
from vignettes.document import Document
from vignettes.marking import BadInputError, located

_BETWEEN = re.compile(r"[\s\ufeff,]*")
_KNOWN = {"id", "text", "split", "question", "label", "labels", "entities", *jsonl.OWN_KEYS}


def read(name: str, stem: str, text: str, options: Options) -> Iterator[Record]:
    for line, value in _values(text):
        place = f"{name}: line {line}"
        if not isinstance(value, dict):
            yield Record(place, fault='expected an object such as {"text": "..."}')
            continue
        record = {key.strip().lower() if key.strip().lower() in _KNOWN else key: v for key, v in value.items()}
        shape = options.format if options.format in _SHAPES else _shape_of(record)
        if shape == "label-studio" and label_studio.has_shape(record):
            with located(f"line {line}"):
                yield from label_studio.read_task(place, record)
        elif shape == "inception":
            yield attempt(name, inception.from_dict, record, stem)
        elif shape == "doccano":
            yield attempt(place, doccano.from_dict, record, author=stem)
        else:
            yield attempt(place, _corpus_record, record, options.text_column)


_SHAPES = {"label-studio": label_studio.has_shape, "inception": inception.has_shape, "doccano": doccano.has_shape}


def _shape_of(record: dict[str, Any]) -> str | None:
    return None if "signs" in record else next((name for name, fits in _SHAPES.items() if fits(record)), None)


def _corpus_record(record: dict[str, Any], text_key: str | None) -> Document:
    """Corpus JSONL, or MedQA's, where the text is the ``question``."""
    key = text_key or ("text" if "text" in record else "question")
    if key not in record:
        raise BadInputError(f"there is no key “{text_key or 'text'}”")
    return jsonl.from_dict({name: value for name, value in record.items() if name != key} | {"text": record[key]})


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each value with its line, whether they stand one a line, spread over lines, or in one list."""
    decoder, listed = json.JSONDecoder(parse_constant=lambda _: None), text.lstrip().startswith("[")
    at, end = (text.index("[") + 1, len(text.rstrip()) - 1) if listed else (0, len(text))
    if listed and text[end] != "]":
        raise BadInputError("the list that the file opens with “[” is never closed; it may be cut short")
    line, counted = 1, 0
    while (gap := _BETWEEN.match(text, at)) and (at := gap.end()) < end:
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as fault:
            raise BadInputError(
                f"line {line}: this is not JSON ({getattr(fault, 'msg', 'too large a value')})"
            ) from None
        yield line, value
