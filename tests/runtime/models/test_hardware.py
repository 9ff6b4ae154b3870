"""What is said when a model lacks memory or a GPU, and which cores it may use."""

import os
import subprocess
import sys

import psutil
import pytest

from procagent_agent.speech.recognizers import open_recognizer
from procagent_agent.speech.voices import open_voice
from procagent_perception.encoders.loading import open_encoder
from procagent_runtime.errors import InputError
from procagent_runtime.models import hardware, store
from procagent_runtime.models.chat.loading import open_chat

TOO_LARGE_A_CONTEXT = """
import resource
from procagent_runtime.models.chat.loading import open_chat
from procagent_runtime.models.profiles import load_profile

resource.setrlimit(resource.RLIMIT_AS, (2**34, 2**34))
open_chat(load_profile("test").agent.model_copy(update={"context": 2**21}))
"""


def test_a_model_that_does_not_fit_is_not_called_damaged():
    done = subprocess.run([sys.executable, "-c", TOO_LARGE_A_CONTEXT], capture_output=True, text=True)
    error = done.stderr.splitlines()[-1]
    assert "out of memory while loading smollm2-135m" in error and "`context`" in error and "delete" not in error


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        RuntimeError("CUDA out of memory. Tried to allocate 20.00 MiB"),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
        RuntimeError('NVML_SUCCESS == r INTERNAL ASSERT FAILED at "c10/cuda/CUDACachingAllocator.cpp":1131'),
    ],
)
def test_nor_is_one_that_torch_has_no_room_for(profile, error):
    with pytest.raises(InputError, match=r"^out of memory while loading"), store.loading(profile.proposer.few_shot):
        raise error


@pytest.mark.skipif(hardware.has_gpu(), reason="the models would use this machine's GPU")
def test_beside_a_gpu_each_model_says_once_that_it_runs_on_the_cpu(profile, monkeypatch, caplog):
    for module in ("procagent_runtime.models.hardware", "procagent_agent.speech.recognizers"):
        monkeypatch.setattr(f"{module}.has_gpu", lambda: True)
    hardware.warn_of_cpu.cache_clear()
    for _ in range(2):
        (agent := open_chat(profile.agent)).close()
        models = [agent, open_recognizer(profile.listener), open_encoder(profile.proposer.few_shot, 1, int8=True)]
    assert {model.device for model in models} == {hardware.CPU}
    named = [message.partition(" runs on the CPU")[0] for message in caplog.messages]
    assert named == ["smollm2-135m", "whisper-tiny", "resnet18"]


def test_a_voice_pins_no_thread_to_a_core(profile):
    voice = open_voice(profile.speaker.model)
    assert len(voice.say("Hello."))
    assert all(os.sched_getaffinity(thread.id) == os.sched_getaffinity(0) for thread in psutil.Process().threads())
