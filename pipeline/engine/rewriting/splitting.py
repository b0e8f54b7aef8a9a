"""One sentence for each conjoin of a coordination, with what the conjoins share, restored and mended."""

from dataclasses import replace

from pipeline.engine.coordination import Coordination, Structure
from pipeline.engine.rewriting.agreement import mend_agreement
from pipeline.engine.rewriting.determiners import drop_correlatives, mend_article, share_determiner
from pipeline.engine.rewriting.draft import Draft, capitalised, cut, placed, spaced, word_at
from pipeline.engine.rewriting.ellipsis import restore
from pipeline.engine.rewriting.site import Site


def sentences_for(draft: Draft, coordination: Coordination, structure: Structure) -> list[Draft]:
    """Raises ``LeaveWhole`` if any of them cannot be made."""
    before, listed, after = cut(draft, coordination.span)
    conjoins = [cut(listed, span)[1] for span in coordination.conjoins]
    sentences = []
    for n, conjoin in enumerate(conjoins):
        site = Site(before, conjoin, after, n, conjoins, coordination)
        _close_aside(site, listed, structure)
        drop_correlatives(site)
        restore(site)
        share_determiner(site)
        mend_agreement(site)
        mend_article(site)
        sentences.append(_joined(site, before))
    return sentences


def _close_aside(site: Site, listed: Draft, structure: Structure) -> None:
    """A comma may both close an aside and link two conjoins; the aside still needs it."""
    start, end = site.coordination.conjoins[site.n]
    if site.after and site.after[0].is_word and site.n < len(site.conjoins) - 1:
        comma = cut(listed, (start, end))[2][:1]
        if word_at(comma, 0) == "," and any(start < a.sign.start and a.span[1] == end for a in structure.asides):
            site.after = [replace(placed(comma, end)[0], gap=""), *site.after]


def _joined(site: Site, original_before: Draft) -> Draft:
    """The new words take the spacing and the capital of those whose place they take."""
    shared = next(
        (n for n, (old, new) in enumerate(zip(original_before, site.before, strict=False)) if old is not new),
        min(len(original_before), len(site.before)),
    )
    replaced = (original_before + site.conjoins[0])[shared]
    conjoin = spaced(site.conjoin) if len(site.before) > shared else site.conjoin
    rest = spaced(site.before[shared:] + conjoin + site.after, replaced.gap)
    opens = not any(piece.text[0].isalpha() for piece in site.before[:shared])
    after_heading = word_at(site.before[:shared], -1) == ":" and replaced.text.istitle()
    if (opens and not replaced.text.islower() and not site.conjoins[0][0].text[0].isdigit()) or after_heading:
        rest = capitalised(rest)
    return site.before[:shared] + rest
