"""What the key editor starts from: a saved key, or else the extractor's rows."""

from typing import Any

from django.contrib.auth.models import User

from annotation.access import annotator_of
from annotation.documents import gold_documents, own_documents
from annotation.models import Annotator, Origin
from annotation.work.key_editing import line_of, makes_gold
from pipeline.engine.analysis import analyze
from pipeline.store import STORE
from pipeline.versions import live_model, with_current_classes
from vignettes.document import Document, Sentence
from vignettes.jsonl import finding_dict
from vignettes.models import Vignette


def key_drafts(user: User, vignette: Vignette) -> list[dict[str, Any]]:
    """One for each sentence. A reviewer also gets the annotators' keys, as ``offers`` to start from."""
    reviews = makes_gold(user, vignette)
    [saved] = gold_documents([vignette]) if reviews else own_documents([vignette], annotator_of(user))
    extracted = saved.unlabelled()
    if not vignette.is_blind:
        [extracted] = analyze([saved], with_current_classes(live_model()), store=STORE, keep_labels=True)
    keyers = Annotator.objects.filter(keys__vignette=vignette, keys__decisive=False).distinct() if reviews else []
    offers = {annotator.name: own_documents([vignette], annotator)[0] for annotator in keyers}
    line = list(line_of(user, vignette).defer("rows"))
    drafts = []
    for n, sentence in enumerate(saved.sentences):
        newest = next((key for key in line if key.start < sentence.end and sentence.start < key.end), None)
        settled = bool(newest and (newest.complete or newest.origin != Origin.IMPORTED))
        draft = _key(saved, sentence)
        if not settled:  # an import may have given the section alone
            guess = _key(extracted, extracted.sentences[n])
            section = draft["section"] or guess["section"]
            draft = {"section": section, "complete": True, "rows": guess["rows"] if section == "examination" else []}
        others = {name: _key(doc, doc.sentences[n]) for name, doc in offers.items() if doc.sentences[n].section}
        drafts.append(draft | {"saved": settled, "seen": newest and newest.pk, "offers": others})
    return drafts


def _key(document: Document, sentence: Sentence) -> dict[str, Any]:
    rows = [finding_dict(row) | {"polarity": row.polarity} for row in document.findings_in(sentence)]
    return {"section": sentence.section, "complete": sentence.keyed, "rows": rows}
