"""Reading spans off the chances that each word opens or continues one."""

from pipeline.engine.contextual.inputs import Array, Words

LIKELY = 0.45  # the chance at which a word is taken to be part of a finding


def runs(kinds: Array, opens: Array) -> list[tuple[int, Words]]:
    """Each run of words of one kind other than 0, cut where a word opens another."""
    found: list[tuple[int, Words]] = []
    previous = 0
    for n, (kind, opening) in enumerate(zip(kinds.tolist(), opens.tolist(), strict=True)):
        if kind and kind == previous and not opening:
            found[-1] = (kind, (found[-1][1][0], n))
        elif kind:
            found.append((kind, (n, n)))
        previous = kind
    return found


def spotted(words: Array) -> dict[Words, float]:
    """The findings that the encoder sees among a sentence's word records, each with its chance."""
    opens, continues = words["finding"].astype(float).T
    inside = opens + continues
    spans = [span for _, span in runs(inside > LIKELY, opens > continues)]
    return {(first, last): min(1.0, float(inside[first : last + 1].min())) for first, last in spans}
