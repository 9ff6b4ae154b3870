"""The verifier: one verdict, a second question, and how often it is called."""

import itertools
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from procagent.evaluation.study.following import Conditions, follow
from procagent.evaluation.study.metered import MeteredModels
from procagent.evaluation.study.questions import read_questions
from procagent.jobs.cache import Memo
from procagent_perception.verifier.vision_language import Verifier
from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.io.images import Pixels
from procagent_runtime.models import store
from procagent_runtime.models.profiles import VerifierSettings

from .rig import Rig, Row, timed

SIMULATED = 0.9
SCENE = "A person is building a table."


def verdict(rig: Rig) -> Iterator[Row]:
    settings = rig.ours.verifier.model_copy(update={"url": "", "mosaic": False})
    program = shutil.which("llama-server", path=Path(sys.prefix, "bin")) or shutil.which("llama-server")
    if not program:
        yield Row("verdict", None, 1.15, "there is no llama-server; `make llama-server` builds one", at_most=True)
        return
    looks_like, frames = rig.task.procedure.steps[0].looks_like, [f.pixels for f in rig.spread(3 * rig.repeats + 1)]
    tiled = bool(settings.model.gguf and settings.model.gguf.tile_px)
    ours, singles, doubles = [], [], []
    with closing(Verifier(settings)) as own, _served(program, settings) as served:
        warming = frames.pop()
        for verifier in (own, served):
            verifier.verify([warming], looks_like)
        for one, *two in zip(frames[::3], frames[1::3], frames[2::3], strict=True):
            ours.append(timed(partial(own.verify, [one], looks_like)))
            singles.append(timed(partial(served.verify, [one], looks_like)))
            doubles.append(timed(partial(served.verify, two, looks_like)))
    ours_s, single_s, double_s = map(median, (ours, singles, doubles))
    # The server gives a tiling model two tiles for each image, so one is taken off at half the cost of two more.
    theirs_s = single_s - (double_s - single_s) / 2 if tiled else single_s
    detail = f"{ours_s:.2f} s against {theirs_s:.2f} s; the server's own is {single_s:.2f} s"
    yield Row("verdict", ours_s / theirs_s, 1.15, detail, at_most=True)


def second_question(rig: Rig) -> Iterator[Row]:
    """A free question, and a verdict on a step. The second is another one, with a new frame of the same scene."""
    questions = itertools.cycle(question.text for question in read_questions() if question.vision)
    looks = itertools.cycle(step.looks_like for step in rig.task.procedure.steps)
    with closing(Verifier(rig.ours.verifier)) as verifier:
        ways: dict[str, Callable[[Pixels], object]] = {
            "second_question": lambda pixels: verifier.describe(pixels, next(questions), SCENE),
            "second_verdict": lambda pixels: verifier.verify([pixels] * 3, next(looks)),
        }
        scenes = [frame.pixels for frame in rig.spread(rig.repeats)]
        verifier.describe(rig.frames[0].pixels, next(questions), SCENE)
        for name, ask in ways.items():
            pairs = [[timed(partial(ask, rig.noisy(scene))) for _ in range(2)] for scene in scenes]
            first_s, second_s = map(median, zip(*pairs, strict=True))
            yield Row(name, first_s / second_s, 10.0, f"{second_s:.2f} s against {first_s:.2f} s")


def verifier_calls(rig: Rig) -> Iterator[Row]:
    """With a simulated verifier: ours would never ask a poor real one, and the paper's would ask again and again."""
    calls = []
    for profile in (rig.ours, rig.paper):
        with closing(MeteredModels(rig.task, profile, Memo())) as models:
            calls.append(follow(rig.case, models, Conditions(verifier=SIMULATED), None, []).checks)
    yield Row("verifier_calls", calls[0] / max(1, calls[1]), 1 / 3, f"{calls[0]} against {calls[1]}", at_most=True)


@contextmanager
def _served(program: str, settings: VerifierSettings) -> Iterator[Verifier]:
    gguf, folder = settings.model.gguf, store.ensure(settings.model)
    assert gguf and gguf.projector
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [program, "-m", folder / gguf.weights, "--mmproj", folder / gguf.projector, "--offline", "-np", 1]
    command += ["--host", "127.0.0.1", "--port", port, "-c", settings.context, "-t", settings.threads, "-ngl", 999]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            yield _connected(server, settings.model_copy(update={"url": f"http://127.0.0.1:{port}"}))
        finally:
            server.terminate()


def _connected(server: "subprocess.Popen[bytes]", settings: VerifierSettings) -> Verifier:
    until_s = time.monotonic() + 2 * settings.deadline_s
    while server.poll() is None and time.monotonic() < until_s:
        try:
            return Verifier(settings)
        except InputError:
            time.sleep(0.2)
    raise ModelError(f"llama-server did not start with {settings.model.name}")
