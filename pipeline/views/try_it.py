"""Try it: analysing pasted text, of which nothing is stored or logged."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from annotation.access import Request, refuse_blind_texts
from annotation.examples import examples_at
from pipeline.engine.analysis import analyze
from pipeline.engine.contextual import trained_on
from pipeline.engine.passages import passages_of
from pipeline.versions import live_model, with_current_classes
from vignettes.document import Document
from vignettes.marking import BadInputError, text_document

MAX_PASTE = 10_000  # characters
EXAMPLES = 3
SAMPLE = (
    "A 58-year-old man has had fever and a dry cough for 3 days. He does not smoke or drink. "
    "Examination shows crackles at the left base but no wheezes or rubs. "
    "There is mild edema of the upper and lower extremities."
)


class PasteForm(forms.Form):
    text = forms.CharField(
        widget=forms.Textarea({"rows": 5, "autocomplete": "off", "spellcheck": "false"}),
        initial=SAMPLE,
        label_suffix="",
        help_text=f"Up to {MAX_PASTE:,} characters of English. It is neither stored nor logged.",
    )

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user

    def clean_text(self) -> Document:
        text = self.cleaned_data["text"].replace("\r\n", "\n")  # as browsers send each line break
        if len(text) > MAX_PASTE:
            raise forms.ValidationError(f"This has {len(text):,} characters. Import a longer text into a corpus.")
        try:
            document = text_document(text)
        except BadInputError as fault:
            raise forms.ValidationError(f"It cannot be analysed: {fault}.") from None
        refuse_blind_texts(self.user, [text])
        return document


@never_cache
@sensitive_post_parameters()
def try_it(request: Request) -> HttpResponse:
    form = PasteForm(request.user, request.POST if request.method == "POST" else None)
    context = _analysed(request.user, form.cleaned_data["text"]) if form.is_valid() else {}
    return render(request, "pipeline/try.html", context | {"form": form})


def _analysed(user: User, pasted: Document) -> dict[str, Any]:
    model = with_current_classes(live_model())
    [document] = analyze([pasted], model)  # with no store
    examples = examples_at(user, [(n.digest, n.start) for sign in document.signs for n in sign.neighbours])
    signs = [
        {
            "sign": sign,
            "meaning": model.scheme[str(sign.label)].meaning,
            "others": [(name, chance) for name, chance in sign.ranking if name != sign.label and chance >= 0.005][:2],
            "examples": [examples[at] for n in sign.neighbours if (at := (n.digest, n.start)) in examples][:EXAMPLES],
        }
        for sign in document.signs
    ]
    seen = trained_on(document.digest)
    return {"document": document, "passages": passages_of(document), "signs": signs, "model": model.name, "seen": seen}
