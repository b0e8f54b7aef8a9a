"""The default systems: the ``contextual`` classifier and the ``learned`` extractor."""

from pipeline.engine.contextual.classifier import classify, find_conjoins
from pipeline.engine.contextual.encoding import Encoded, encode
from pipeline.engine.contextual.extractor import extract
from pipeline.engine.contextual.memory import ContextMemory
from pipeline.engine.contextual.runtime import trained_on

__all__ = ["ContextMemory", "Encoded", "classify", "encode", "extract", "find_conjoins", "trained_on"]
