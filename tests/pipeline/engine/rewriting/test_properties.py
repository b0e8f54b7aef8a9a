"""What holds of any sentence, however wrong its labels, spans and tags."""

from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.scheme import BUILT_IN
from pipeline.engine.negation import scope_of
from pipeline.engine.paper.conjoins import find_conjoins
from pipeline.engine.rewriting import FAITHFUL, MAX_SIMPLE, PAPER, rewrite
from tests.pipeline.engine.notation import labelled
from tests.pipeline.engine.rewriting.test_faithful import CASES, lines

NOTATIONS = lines("labels.txt") + [notation for notation, _ in CASES if not notation.isupper()]
TAGS = ["", "NN", "NNS", "VBZ", "VBP", "VBD", "VBN", "VBG", "JJ", "RB", "CD", "DT", "IN"]
# All that a rewrite may drop or bring in.
SMALL_WORDS = set("and or but both either all each not only also a an the any some no his her that of".split())  # noqa: SIM905
FORMS = [set(each.split()) for each in ("is are", "was were", "has have", "a an", "not no", "feet foot")]


def muddled(random):
    """A sentence of the tests' own, or two joined, with some labels, spans and tags changed at random."""
    notation = random.choice(NOTATIONS)
    if random.random() < 0.3:
        notation = f"[{notation[:-1]}], and{{CCV}} [{random.choice(NOTATIONS)[:-1]}]."
    document = labelled(notation)
    tokens, size = document.sentences[0].tokens, len(document.text)
    for token in tokens:
        token.tag = random.choice(TAGS)
    for sign in document.signs:
        if random.random() < 0.5:
            sign.label = random.choice([*BUILT_IN, None, "unknown"])
        if random.random() < 0.4:
            sign.left = (random.choice(tokens).start, len(document.text[: sign.start].rstrip()))
            sign.right = (sign.end + 1, random.choice(tokens).end)
        if random.random() < 0.1:
            sign.left = random.choice([None, (random.randrange(size), random.randrange(size + 5))])
    if random.random() < 0.3:
        for sign in document.signs:
            sign.left = sign.right = None
        find_conjoins(document, BUILT_IN)
    return document


def is_form_of(word, source):
    word, source = word.lower(), source.lower()
    return word in ("do", "does", "did") or word[:2] == source[:2] or any({word, source} <= forms for forms in FORMS)


def named_signs(step):
    return step.split + [at for at, _ in step.kept] + [at for child in step.children for at in named_signs(child)]


@settings(max_examples=400)
@given(st.randoms(use_true_random=True).map(muddled), st.sampled_from([FAITHFUL, PAPER]))
def test_it_ends_within_the_limit_invents_no_word_and_accounts_for_every_sign(document, policy):
    rewrite(document, BUILT_IN, policy)
    sentence = document.sentences[0]
    assert 1 <= len(sentence.simple) <= MAX_SIMPLE
    for simple in sentence.simple:
        assert all(is_form_of(word.text, document.text[word.start : word.end]) for word in simple.words)
    assert set(named_signs(sentence.steps)) == {sign.start for sign in document.signs}


@settings(max_examples=400)
@given(st.randoms(use_true_random=True).map(muddled))
def test_it_loses_no_content_word(document):
    rewrite(document, BUILT_IN)
    sentence = document.sentences[0]
    used = {word.start for simple in sentence.simple for word in simple.words}
    lost = {token.text.lower() for token in sentence.tokens if token.start not in used and token.text[0].isalnum()}
    assert lost <= SMALL_WORDS


@settings(max_examples=100)
@given(st.randoms(use_true_random=True).map(muddled))
def test_every_word_has_a_polarity(document):
    scope = scope_of(document, document.sentences[0], BUILT_IN)
    assert {scope.polarity((token.start, token.end)) for token in scope.tokens} <= {"present", "absent", "uncertain"}
