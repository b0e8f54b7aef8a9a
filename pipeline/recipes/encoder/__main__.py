"""Train the encoder and write the files that the engine loads.

    python -m pipeline.recipes.encoder CORPUS.jsonl... --treebanks FOLDER --out pipeline/engine/weights/encoder

A text with no labels of its own takes those published for its digest, and is left out if there are none.
"""

import argparse
import logging
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download

from pipeline.engine.contextual.inputs import Speller
from pipeline.engine.paper.syntax import tag
from pipeline.recipes.encoder.curriculum import Curriculum, treebank_examples
from pipeline.recipes.encoder.examples import examples_of
from pipeline.recipes.encoder.labels import publish, rejoined
from pipeline.recipes.encoder.network import PRETRAINED, Network
from pipeline.recipes.encoder.packing import pack
from pipeline.recipes.encoder.training import batches, calibrate, train
from pipeline.recipes.schedule import begin
from vignettes import jsonl
from vignettes.document import Document


def main(arguments: Sequence[str] | None = None) -> None:
    args = _parser().parse_args(arguments)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    documents = [document for path in args.corpora for document in _read(path)]
    if args.publish:
        publish(documents, args.publish)
        return
    if not args.treebanks:
        raise SystemExit("Training needs --treebanks, from which the encoder learns its tags.")
    if not (documents := list(rejoined(documents))):
        raise SystemExit("None of these texts has labels, of its own or published.")
    args.out.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(hf_hub_download(PRETRAINED, "vocab.txt"), args.out / "vocabulary.txt")
    speller, chance = Speller(args.out / "vocabulary.txt"), begin(args.seed)
    network = Network.pretrained()
    _tag(documents)
    held_out = [document for document in documents if is_held_out(document)]
    treebank = treebank_examples(args.treebanks, chance)
    curriculum = Curriculum([each for each in documents if not is_held_out(each)], treebank, speller, chance)
    for passes, treebank_share, rate in ((3, 1.0, 3e-4), (args.passes, 0.15, 2e-4)):
        train(network, speller, curriculum.plan(passes, treebank_share), rate, partial(_save, network, args.checkpoint))
    if signs := [example for document in held_out for example in examples_of(document) if example.signs]:
        calibrate(network, speller, batches(signs, speller, chance))
    pack(network, speller, documents, args.out)


def is_held_out(document: Document) -> bool:
    """A tenth of the texts that came with a training split are kept for calibration."""
    return document.split == "train" and int(document.digest[:6], 16) % 10 == 0


def _tag(documents: Sequence[Document]) -> None:
    """Stanza's tags for the sentences with signs. Without any on clinical text, the encoder's own drift there."""
    tag([Document(each.text, sentences=[s for s in each.sentences if each.signs_in(s)]) for each in documents])


def _save(network: Network, path: Path | None) -> None:
    if path:
        torch.save(network.state_dict(), path)


def _read(path: Path) -> list[Document]:
    with path.open(encoding="utf-8-sig") as lines:
        return list(jsonl.read(lines))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="+", help="corpus JSONL files")
    goal = parser.add_mutually_exclusive_group(required=True)
    goal.add_argument("--out", type=Path, help="the folder for the encoder")
    goal.add_argument("--publish", type=Path, help="train nothing, and write the labels without their texts here")
    parser.add_argument("--treebanks", type=Path, help="the folder that holds craft, genia and ud-ewt")
    parser.add_argument("--passes", type=int, default=7, help="over the corpora, after the three with the treebanks")
    parser.add_argument("--checkpoint", type=Path, help="a file in which to keep the unquantised weights")
    parser.add_argument("--seed", type=int, default=0)
    return parser


if __name__ == "__main__":
    main()
