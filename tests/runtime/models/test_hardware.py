"""What is said when a model lacks memory or a GPU, and which cores it may use."""

import os
import subprocess
import sys
from unittest.mock import Mock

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


def test_a_library_that_does_not_load_is_neither_a_lack_of_memory_nor_a_damaged_model(profile):
    with pytest.raises(InputError, match=r"^a library .*static TLS"), store.loading(profile.proposer.few_shot):
        raise ImportError("libgomp.so.1: cannot allocate memory in static TLS block")


def test_the_encoder_that_older_weights_name_is_fetched_at_its_pin(profile, tmp_path, monkeypatch):
    download = Mock(side_effect=OSError("no network"))
    monkeypatch.setenv("PROCAGENT_MODELS", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    with pytest.raises(InputError, match="no network"):
        store.ensure(profile.proposer.few_shot.model_copy(update={"revision": ""}))
    assert download.call_args.kwargs["revision"] == profile.proposer.few_shot.revision != ""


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
