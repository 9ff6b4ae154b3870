"""Opens a model on ONNX Runtime."""

from pathlib import Path
from typing import Any

import onnxruntime


def open_session(model: Path | bytes, threads: int) -> Any:
    """A session on the CPU.

    Without a number of threads, ONNX Runtime pins one to each core, even to those that a Jetson's power mode has off.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
