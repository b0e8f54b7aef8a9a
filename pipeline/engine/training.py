"""Making a model version from labelled documents."""

from collections.abc import Sequence

from annotation.scheme import Scheme
from pipeline.engine import contextual
from pipeline.engine.model import Model
from pipeline.engine.paper.gazetteers import Gazetteers, built_in
from pipeline.engine.paper.mbl import PaperMemory
from pipeline.engine.paper.systems import prepare
from pipeline.engine.store import Progress, Store, quiet
from vignettes.document import Document


def train(
    documents: Sequence[Document],
    scheme: Scheme,
    gazetteers: Gazetteers,
    *,
    search: bool = False,
    settings_of: Model | None = None,
    seed: int = 0,
    store: Store | None = None,
    progress: Progress = quiet,
) -> Model:
    """Fill both memories. The same documents, in any order, give the same model.

    ``settings_of`` lends the features and settings of the paper's learner, in place of Table 5's or a search.
    """
    documents = sorted(documents, key=lambda document: document.digest)
    encoded = contextual.encode(documents, store, progress)
    progress("Filling the default classifier's memory", 0)
    added_findings = sorted(set(gazetteers["finding"]) - set(built_in()["finding"]))
    context = contextual.ContextMemory.fit(documents, encoded, scheme, seed=seed, terms=added_findings)
    del encoded
    prepare(documents, gazetteers, store, progress)
    progress("Filling the paper's memory", 0)
    if settings_of:
        paper = settings_of.paper.refit(documents, seed)
    else:
        paper = PaperMemory.fit(documents, search="both" if search else "none", seed=seed, progress=progress)
    return Model("new", scheme, gazetteers, context, paper.to_state())
