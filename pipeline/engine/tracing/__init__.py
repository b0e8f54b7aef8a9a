"""The paper's error analysis (section 5.3): every error of a system, and the first stage at fault."""

from pipeline.engine.tracing.faults import KINDS, STAGES, Fault
from pipeline.engine.tracing.tracer import Traced, trace

__all__ = ["KINDS", "STAGES", "Fault", "Traced", "trace"]
