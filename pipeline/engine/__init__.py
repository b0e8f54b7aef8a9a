"""The machine's work in plain Python, with no Django."""

import os

# onnxruntime reports each model that it loads to its makers, unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
