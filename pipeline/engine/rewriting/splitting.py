"""One sentence for each conjoin of a coordination, with what the conjoins share, restored and mended."""

from pipeline.engine.coordination import Coordination, Structure
from pipeline.engine.rewriting.agreement import mend_agreement
from pipeline.engine.rewriting.determiners import drop_correlatives, drop_repeated, mend_article, share_determiner
from pipeline.engine.rewriting.draft import Draft, capitalised, cut, placed, spaced, word_at
from pipeline.engine.rewriting.ellipsis import restore
from pipeline.engine.rewriting.site import Site
from vignettes.document import Span


def sentences_for(draft: Draft, coordination: Coordination, structure: Structure) -> list[Draft]:
    """Raises ``LeaveWhole`` if any of them cannot be made."""
    before, listed, after = cut(draft, coordination.span)
    conjoins = [cut(listed, span)[1] for span in coordination.conjoins]
    sentences = []
    for n, conjoin in enumerate(conjoins):
        site = Site(before, conjoin, after, n, conjoins, coordination)
        _mend_commas(site, listed, structure)
        drop_correlatives(site)
        drop_repeated(site)
        restore(site)
        share_determiner(site)
        mend_agreement(site)
        mend_article(site)
        sentences.append(_joined(site, before))
    return sentences


def _mend_commas(site: Site, listed: Draft, structure: Structure) -> None:
    """An aside at the end of a conjoin needs its closing comma there, and no other conjoin does."""

    def ends_in_aside(conjoin: Span) -> bool:
        return any(conjoin[0] < aside.span[0] and aside.span[1] == conjoin[1] for aside in structure.asides)

    own, last = site.coordination.conjoins[site.n], site.coordination.conjoins[-1]
    if site.kind == "CCV" and site.conjoin[0].text == ",":  # "and, of late, she"
        site.conjoin = site.conjoin[1:]
    if own == last or not site.after:
        return
    comma = cut(listed, own)[2][:1]
    if ends_in_aside(own) and site.after[0].is_word and word_at(comma, 0) == ",":
        site.after = spaced(placed(comma, own[1]), "") + site.after
    elif not ends_in_aside(own) and ends_in_aside(last) and site.after[0].text == ",":
        closes = any(aside.kind == "SMM2" and aside.sign.start == site.after[0].place[0] for aside in structure.asides)
        site.after = site.after[closes:]


def _joined(site: Site, original_before: Draft) -> Draft:
    """The new words take the spacing and the capital of those whose place they take."""
    shared = next(
        (n for n, (old, new) in enumerate(zip(original_before, site.before, strict=False)) if old is not new),
        min(len(original_before), len(site.before)),
    )
    replaced = (original_before + site.conjoins[0])[shared]
    rest = site.before[shared:] + spaced(site.conjoin) + site.after
    rest = spaced(rest, "" if rest[0].text == "," else replaced.gap)
    opens = not any(piece.text[0].isalpha() for piece in site.before[:shared])
    after_heading = word_at(site.before[:shared], -1) == ":" and replaced.text.istitle()
    if (opens and not replaced.text.islower() and not site.conjoins[0][0].text[0].isdigit()) or after_heading:
        rest = capitalised(rest)
    return site.before[:shared] + rest
