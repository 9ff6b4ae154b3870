"""Benchmarks of the verifier: one verdict, a second look at an unchanged scene, and how often it is called."""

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

from procagent.evaluation.scoring.scorer import figures
from procagent.evaluation.study.metered_models import MeteredModels
from procagent.evaluation.study.offline_trial import Conditions, follow
from procagent.evaluation.study.questions import read_questions
from procagent.jobs.cache import Memo
from procagent_perception.verifier.vision_language import Verifier
from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.io.images import Pixels
from procagent_runtime.models import store
from procagent_runtime.models.profiles import VerifierSettings

from .workload import Row, Workload, timed

SIMULATED = 0.9
SCENE = "A person is building a table."


def verdict(workload: Workload) -> Iterator[Row]:
    """One verdict in this process, against llama-server with the same model files, context and threads."""
    settings = workload.ours.verifier.model_copy(update={"url": "", "mosaic": False})
    program = shutil.which("llama-server", path=Path(sys.prefix, "bin")) or shutil.which("llama-server")
    if not program:
        yield Row("verdict", None, 1.15, "there is no llama-server; `make llama-server` builds one", at_most=True)
        return
    looks_like = workload.task.procedure.steps[0].looks_like
    frames = [frame.pixels for frame in workload.spread(3 * workload.repeats + 1)]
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
    detail = (
        f"{ours_s:.2f} s against {theirs_s:.2f} s for llama-server on as many tiles; it really takes {single_s:.2f} s. "
        f"Both run {settings.model.name}; threads: {settings.threads}. `image_encoder` compares the encoders' answers"
    )
    yield Row("verdict", ours_s / theirs_s, 1.15, detail, at_most=True)


def second_question(workload: Workload) -> Iterator[Row]:
    """A second free question, and a second verdict, against the first on the same model.

    The second asks something else, of a new frame of the same scene.
    """
    questions = itertools.cycle(question.text for question in read_questions() if question.vision)
    looks = itertools.cycle(step.looks_like for step in workload.task.procedure.steps)
    with closing(Verifier(workload.ours.verifier)) as verifier:
        ways: dict[str, Callable[[Pixels], object]] = {
            "second_question": lambda pixels: verifier.describe(pixels, next(questions), SCENE),
            "second_verdict": lambda pixels: verifier.verify([pixels] * 3, next(looks)),
        }
        scenes = [frame.pixels for frame in workload.spread(workload.repeats)]
        verifier.describe(workload.frames[0].pixels, next(questions), SCENE)
        for name, ask in ways.items():
            pairs = [[timed(partial(ask, workload.noisy(scene))) for _ in range(2)] for scene in scenes]
            first_s, second_s = map(median, zip(*pairs, strict=True))
            detail = f"{second_s:.2f} s against {first_s:.2f} s for the first, on the same model"
            yield Row(name, first_s / second_s, 10.0, detail)


def verifier_calls(workload: Workload) -> Iterator[Row]:
    """The calls in one build, against the paper's tracker with the same proposer, and the progress that each gets.

    The verifier is simulated: ours would never ask a poor real one, and the paper's would ask again and again.
    """
    trials = []
    for profile in (workload.ours, workload.paper):
        with closing(MeteredModels(workload.task, profile, Memo())) as models:
            trials.append(follow(workload.case, models, Conditions(verifier=SIMULATED), None, []))
    ours, papers = (trial.checks for trial in trials)
    progress = " against ".join(f"{figures(trial, workload.case.truth)['progress'][0]:.0%}" for trial in trials)
    detail = f"{ours} against {papers} for the paper's tracker; progress right: {progress}"
    yield Row("verifier_calls", ours / max(1, papers), 1 / 3, detail, at_most=True)


@contextmanager
def _served(program: str, settings: VerifierSettings) -> Iterator[Verifier]:
    """A verifier that is a client of its own llama-server, on loopback."""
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
