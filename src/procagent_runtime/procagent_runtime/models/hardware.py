"""What is said when a model does not get the hardware that it should: too little memory, or no GPU."""

import logging
import re
from functools import cache

from procagent_runtime.host.paths import has_gpu

log = logging.getLogger(__name__)
CPU, GPU = "the CPU", "the GPU"
# How CUDA and its libraries, a Jetson's allocator, llama.cpp, ONNX Runtime, torch and the C library put it.
NO_MEMORY = re.compile(
    r"out of memory|alloc_failed|nvmapmem|cudacachingallocator|bad_alloc|(failed to|unable to|can(no|')t) allocate",
    re.IGNORECASE,
)
MORE_MEMORY = (
    "close other programs (on a Jetson, the desktop too), or in the profile choose a smaller model or `context`, "
    "or give the agent a server's `url`"
)


def is_out_of_memory(cause: BaseException | str) -> bool:
    # On aarch64, a library that is loaded too late "cannot allocate memory in static TLS block", however much is free.
    return isinstance(cause, MemoryError) or bool(NO_MEMORY.search(str(cause)) and "static TLS" not in str(cause))


def out_of_memory(doing: str, cause: BaseException | str) -> str:
    """The message for having run out of memory while `doing` something."""
    said = next((line for line in str(cause).splitlines() if NO_MEMORY.search(line)), "no memory is left")
    return f"out of memory while {doing} ({said.strip()[:160]}); {MORE_MEMORY}"


@cache
def warn_of_cpu(model: str, reason: str) -> None:
    """Says once that a model runs on the CPU, if this machine has a GPU."""
    if has_gpu():
        log.warning("%s runs on the CPU, which is slower, because %s", model, reason)
