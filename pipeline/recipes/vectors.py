"""Word vectors for the tagger and parser, counted from the treebanks and from clinical texts.

python -m pipeline.recipes.vectors TREEBANKS OUT CORPUS.jsonl...
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
from stanza.models.common.vocab import VOCAB_PREFIX

from pipeline.engine.paper.stanza_models import VECTORS
from pipeline.recipes import treebanks
from vignettes import jsonl
from vignettes.tokens import tokens_of

DIMENSIONS = 64
LEAST_COUNT = 3
CONTEXT_WORDS = 2000
OFFSETS = (-2, -1, 1, 2)  # near neighbours, kept apart by position, say most about a word's syntax


def count_vectors(texts: Sequence[str]) -> Pretrain:
    """Positive pointwise mutual information between words and their neighbours, reduced by SVD."""
    stream = [word for text in texts for word in ("", *(token.text.lower() for token in tokens_of(text)))]
    words = [word for word, count in Counter(stream).most_common() if count >= LEAST_COUNT]
    index = {word: n for n, word in enumerate(words)}
    ids = np.array([index.get(word, len(words)) for word in stream])
    shape = (len(words) + 1, CONTEXT_WORDS + 1)
    blocks = [
        sparse.csr_array((np.ones(len(ids)), (ids, np.minimum(np.roll(ids, offset), CONTEXT_WORDS))), shape)
        for offset in OFFSETS
    ]
    counts = sparse.hstack(blocks).tocoo()
    contexts = counts.sum(axis=0) ** 0.75
    expected = counts.sum(axis=1)[counts.row] * contexts[counts.col] / contexts.sum()
    counts.data = np.log(counts.data / expected).clip(min=0)
    left, strengths, _ = randomized_svd(normalize(counts.tocsr()), DIMENSIONS, random_state=0)
    vectors = normalize(left * np.sqrt(strengths))[[n for word, n in index.items() if word]] * 4
    padded = np.vstack([np.zeros((len(VOCAB_PREFIX), DIMENSIONS)), vectors])
    vocab = PretrainedWordVocab([word for word in words if word], lower=True)
    return Pretrain(vocab=vocab, emb=torch.tensor(padded, dtype=torch.float32))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("treebanks", type=Path, help="the folder that holds craft, genia and ud-ewt")
    parser.add_argument("out", type=Path, help="the folder to write the vectors to")
    parser.add_argument("corpora", type=Path, nargs="*", help="corpus JSONL; only the texts are read")
    args = parser.parse_args()
    texts = [sentence.text for sentence in treebanks.tagged(args.treebanks)]
    for path in args.corpora:
        with path.open(encoding="utf-8") as lines:
            texts += [document.text for document in jsonl.read(lines)]
    count_vectors(texts).save(str(args.out / VECTORS))


if __name__ == "__main__":
    main()
