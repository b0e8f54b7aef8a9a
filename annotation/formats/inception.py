"""UIMA CAS JSON, as INCEpTION reads and writes it. It carries classes, but no conjoins."""

import json
import warnings
from collections.abc import Iterable, Iterator
from typing import IO, Any

from annotation.formats.records import with_file_names, write_zip
from vignettes.document import Document
from vignettes.marking import BadInputError, label_sign, text_document

LAYER = "webanno.custom.Sign"
_SENTENCE = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence"
_NAMED_ENTITY = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"


def has_shape(record: dict[str, Any]) -> bool:
    return "%FEATURE_STRUCTURES" in record


def from_dict(record: dict[str, Any], id: str) -> Document:
    """Classes are the ``label`` or ``value`` of any custom span layer, or of named entities."""
    import cassis  # slow to import

    try:
        with warnings.catch_warnings(action="ignore"):
            cas = cassis.load_cas_from_json(json.dumps(record))
        spans = [a for a in cas.select_all_annotations() if a.type.name.startswith(("webanno.custom.", _NAMED_ENTITY))]
    except Exception:  # the library has no error type of its own
        raise BadInputError("this is not UIMA CAS JSON that we can read") from None
    document = text_document(cas.sofa_string, id)
    for span in spans:
        if not (label := getattr(span, "label", None) or getattr(span, "value", None)):
            raise BadInputError(f"the span {span.begin}–{span.end} has no class in a feature named label or value")
        label_sign(document, [span.begin, span.end], label)
    return document


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    import cassis

    types = cassis.TypeSystem()
    sentence_type, sign_type = types.create_type(_SENTENCE), types.create_type(LAYER)
    types.create_feature(sign_type, "label", "uima.cas.String")

    def files() -> Iterator[tuple[str, str]]:
        for name, document in with_file_names(documents):
            cas = cassis.Cas(types, sofa_string=document.text, sofa_mime="text")
            cas.add_all(sentence_type(begin=s.start, end=s.end) for s in document.sentences)
            cas.add_all(sign_type(begin=s.start, end=s.end, label=s.label) for s in document.signs if s.label)
            yield f"{name}.json", cas.to_json()

    write_zip(out, files())
