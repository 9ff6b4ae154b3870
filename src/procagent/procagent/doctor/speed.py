"""Checks that the GPU is used, and measures where each model runs and how fast."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

import numpy as np

from procagent_agent.models.embedding import Embedder
from procagent_agent.speech.audio import RATE, silence
from procagent_agent.speech.recognizers import open_recognizer
from procagent_agent.speech.voices import open_voice
from procagent_perception.encoders.loading import open_encoder
from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.host.paths import has_gpu
from procagent_runtime.io.images import Pixels
from procagent_runtime.models import store
from procagent_runtime.models.catalog import ModelSpec
from procagent_runtime.models.chat.loading import open_chat
from procagent_runtime.models.chat.model import Turn
from procagent_runtime.models.hardware import CPU
from procagent_runtime.models.profiles import ChatSettings, ListenerSettings, Profile, ProposerSettings

from .findings import Finding

TOKENS, FRAMES = 16, 5
SENTENCE, SENTENCE_S = "Pick up a leg, and screw it into the corner.", 3
SPEECH_TOKENS_S = 4.0  # slower than this, an answer is written more slowly than it is said
FASTER = "Stop other work on this machine; on a Jetson, run `sudo nvpmodel -m 0` and `sudo jetson_clocks`."


def check_gpu() -> Iterator[Finding]:
    from procagent_runtime.models.chat.llama_internals import supports_gpu

    found = has_gpu()
    yield from judge_gpu(found, supports_gpu(), _torch_problem() if found else "")


def judge_gpu(found: bool, offloads: bool, torch_problem: str) -> Iterator[Finding]:
    """The findings, given whether a GPU is `found`, whether llama.cpp `offloads`, and torch's error if any."""
    if not (found or offloads):
        yield Finding("gpu", "ok", "there is no NVIDIA GPU, so the models run on the CPU")
        return
    if offloads:
        yield Finding("gpu", "ok", "llama.cpp offloads its models to the GPU")
    else:
        mend = "Install CUDA's nvcc (nvidia-jetpack on a Jetson), then run `make setup` again."
        yield Finding(
            "gpu", "fail", "there is a GPU, but llama.cpp was built without it, and is many times slower", mend
        )
    if torch_problem:
        mend = "Install the torch that is built for this GPU, as docs/install/jetson.md says, then `make clean setup`."
        yield Finding("gpu", "fail", f"torch cannot use the GPU: {torch_problem}", mend)
    elif found:
        yield Finding("gpu", "ok", "torch computes on the GPU")


def check_speed(profile: Profile) -> Iterator[Finding]:
    """Times each model that is on this machine or on a server. None is fetched."""
    for trained, spec in ((True, profile.proposer.few_shot), (False, profile.proposer.zero_shot)):
        if store.is_ready(spec) and (trained or profile.proposer.untrained == "zero_shot"):
            yield _attempt("proposer", partial(_time_proposer, profile.proposer, trained))
    for role, settings, measure in (("verifier", profile.verifier, _time_look), ("agent", profile.agent, _time_words)):
        if settings.url or store.is_ready(settings.model):
            yield _attempt(role, partial(measure, settings))
    for role, spec, time_it in (
        ("router", profile.agent.embedder, partial(_time_router, profile.agent.embedder)),
        ("listener", profile.listener.model, partial(_time_listener, profile.listener)),
        ("speaker", profile.speaker.model, partial(_time_speaker, profile.speaker.model)),
    ):
        if store.is_ready(spec):
            yield _attempt(role, time_it)


def _torch_problem() -> str:
    import torch

    try:
        torch.ones(2, device="cuda").sum().item()  # a build for other GPUs fails only once it computes
    except (AssertionError, RuntimeError) as error:
        return str(error).partition("\n")[0]
    return ""


def _attempt(role: str, measure: Callable[[], Finding]) -> Finding:
    try:
        return measure()
    except (InputError, ModelError) as error:
        return Finding("speed", "fail", f"the {role}: {error}", f"Mend that, or change `{role}` in the profile.")


def _time_proposer(settings: ProposerSettings, trained: bool) -> Finding:
    spec = settings.few_shot if trained else settings.zero_shot
    encoder, picture = open_encoder(spec, settings.threads, settings.int8 and trained), _picture()
    encoder.embed([picture])
    started_s = time.monotonic()
    for _ in range(FRAMES):
        encoder.embed([picture])
    fps = FRAMES / (time.monotonic() - started_s)
    kind = "a trained" if trained else "an untrained"
    who = _who("proposer", spec, encoder.device)
    text = f"for {kind} task {who} encodes {fps:.1f} frames a second; the profile asks for {settings.fps:g}"
    return _judged(text, fps >= settings.fps, FASTER if trained else "Train the task; it is more accurate too.")


def _time_look(settings: ChatSettings) -> Finding:
    with closing(open_chat(settings)) as model:
        started_s = time.monotonic()
        next(model.stream([Turn("user", "What is in this picture?", (_picture(),))], 1), None)
        took_s = time.monotonic() - started_s
    text = f"{_who('verifier', settings.model, model.device)} takes {took_s:.1f} s over a picture"
    return _judged(text, took_s < settings.deadline_s / 3)


def _time_words(settings: ChatSettings) -> Finding:
    with closing(open_chat(settings)) as model:
        started_s = time.monotonic()
        times_s = [time.monotonic() for _ in model.stream([Turn("user", "Describe a kitchen at length.")], TOKENS)]
    if len(times_s) < 2:
        raise ModelError("it wrote no answer")
    rate = (len(times_s) - 1) / (times_s[-1] - times_s[0])
    who = _who("agent", settings.model, model.device)
    text = f"{who} begins after {times_s[0] - started_s:.1f} s, and writes {rate:.1f} tokens a second"
    return _judged(text, rate >= SPEECH_TOKENS_S)


def _time_router(spec: ModelSpec) -> Finding:
    took_s = _seconds_for(partial(Embedder(spec).embed, [SENTENCE]))
    return _judged(f"{_who('router', spec, CPU)} takes {1000 * took_s:.0f} ms over a sentence", took_s < 1)


def _time_listener(settings: ListenerSettings) -> Finding:
    recognizer = open_recognizer(settings)
    took_s = _seconds_for(partial(recognizer.recognise, silence(SENTENCE_S * RATE)))
    text = f"{_who('listener', settings.model, recognizer.device)} takes {took_s:.1f} s over {SENTENCE_S} s of sound"
    return _judged(text, took_s < SENTENCE_S)


def _time_speaker(spec: ModelSpec) -> Finding:
    took_s = _seconds_for(partial(open_voice(spec).say, SENTENCE))
    return _judged(f"{_who('speaker', spec, CPU)} takes {took_s:.1f} s over a sentence", took_s < SENTENCE_S)


def _seconds_for(work: Callable[[], object]) -> float:
    """The time of a second call, since the first also warms the model up."""
    work()
    started_s = time.monotonic()
    work()
    return time.monotonic() - started_s


def _who(role: str, spec: ModelSpec, device: str) -> str:
    return f"the {role}, {spec.name} on {device},"


def _judged(text: str, fast_enough: bool, mend: str = FASTER) -> Finding:
    return Finding("speed", "ok", text) if fast_enough else Finding("speed", "warn", text, mend)


def _picture() -> Pixels:
    """A random picture, new each time, or a server would answer from its cache."""
    return np.random.default_rng().integers(0, 256, (360, 640, 3), np.uint8)
