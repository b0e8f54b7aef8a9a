"""Gold that is likely to be a slip. For reviewers alone."""

import re
from zlib import crc32

import numpy as np
from django.db.models import F, Q

from annotation.mirrors import mirrored
from annotation.models import SignClass, Standing
from vignettes.models import Corpus, Vignette

CONFIDENT = 0.9
REACH = 3  # words or punctuation marks on each side of a sign

_ROW = np.dtype([("vignette", "i8"), ("sign", "i8"), ("context", "u8"), ("gold", "i8")])
_TOKEN = re.compile(r"\d[\d.,/]*\d|\w+|\S")
_NUMBER = re.compile(r"\d[\d.,/]*\d|\d")
_WINDOW = 80  # characters that are searched for them


def disputed(corpus: Corpus, limit: int) -> list[int]:
    """The keys of signs whose gold the model is confident is wrong, the most confident first.

    No suggestion draws on its own vignette's labels, and texts that the encoder learnt from are left out.
    """
    rows = Standing.objects.filter(
        sign__vignette__corpus=corpus,
        gold__isnull=False,
        sign__suggestion__confidence__gte=CONFIDENT,
        sign__suggestion__seen_in_training=False,
    ).exclude(gold=F("sign__suggestion__label"))
    for given, current in SignClass.objects.current_names().items():
        if given != current:
            rows = rows.exclude(gold=current, sign__suggestion__label=given)
    return list(rows.order_by("-sign__suggestion__confidence", "pk").values_list("pk", flat=True)[:limit])


def unlike(corpus: Corpus, limit: int) -> dict[int, tuple[int, int]]:
    """Signs whose gold differs from what most signs with the same context have, the most outnumbered first.

    Each key comes with the key of one of those others, and their number. In a tie, the earlier class stands.
    """
    rows = mirrored(_read, corpus, tuple(SignClass.objects.current_names()))
    rows = rows.take(np.argsort(rows["context"]))
    clashes = (np.diff(rows["context"]) == 0) & (np.diff(rows["gold"]) != 0)
    rows = rows.compress(np.isin(rows["context"], rows["context"][1:][clashes]))
    rows = rows.take(np.argsort(rows["sign"]))
    _, context = np.unique(rows["context"], return_inverse=True)
    groups = context * (rows["gold"].max(initial=0) + 1) + rows["gold"]
    _, first, group, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    ranked = np.lexsort((first, -sizes, context[first]))
    usual = ranked[np.diff(context[first][ranked], prepend=-1) != 0][context]  # for each row, its context's largest
    odd = np.flatnonzero(group != usual)
    odd = odd[np.argsort(sizes[group[odd]] / sizes[usual[odd]], kind="stable")[:limit]]
    return {int(rows["sign"][n]): (int(rows["sign"][first[usual[n]]]), int(sizes[usual[n]])) for n in odd}


def context_of(text: str, start: int, end: int) -> tuple[str, str]:
    """The sign with the words before it, and the words after it: within its sentence, case and numbers aside."""
    before = _TOKEN.findall(text, max(0, start - _WINDOW), start)[: -REACH - 1 : -1]
    after = _TOKEN.findall(text, end, end + _WINDOW)[:REACH]
    return _plain([*text[start:end].split(), *before]), _plain(after)


def _plain(tokens: list[str]) -> str:
    stop = next((n for n, token in enumerate(tokens) if token in ".?!"), len(tokens))
    return _NUMBER.sub("0", " ".join(tokens[:stop]).lower())


def _read(within: Q, classes: tuple[str, ...]) -> np.ndarray:
    codes, rows = {name: n for n, name in enumerate(classes)}, []
    gold = Standing.objects.filter(within, gold__isnull=False)
    texts = dict(Vignette.objects.filter(pk__in=gold.values("sign__vignette")).values_list("pk", "text"))
    for vignette, sign, start, end, name in gold.values_list(
        "sign__vignette", "sign", "sign__start", "sign__end", "gold"
    ):
        if vignette in texts:
            before, after = context_of(texts[vignette], start, end)
            rows.append((vignette, sign, crc32(before.encode()) << 32 | crc32(after.encode()), codes[name]))
    return np.array(rows, _ROW)
