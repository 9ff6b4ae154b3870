"""Times how cost grows with the number of steps, the length of a run and the frames that a head is fitted on.

Times are the processor's, on one thread, so that whatever else the machine does counts for little.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import scipy.linalg  # noqa: F401  (its own BLAS must be loaded before its threads can be limited)
from threadpoolctl import threadpool_limits

from procagent.offline.models import Models
from procagent.offline.playback import Playback, Replayer
from procagent.teaching import teacher
from procagent.teaching.takes import load_takes
from procagent_fsm.engine.run import Tracking
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Event, Kind

from .drawn_features import frame_head_job, motion_head_job
from .long_tasks import labelled_take, recognized, write_step_file, write_task
from .workload import Row, Workload

FEW, MANY, GROUP = 20, 200, 10
TAKES = 3
GROWTH = 15.0  # at ten times the size
CHECK_TARGET = 2.0
LATE_TARGET, ANY_ORDER_TARGET = 1.25, 2.0
PART = 4  # a run's first and last quarters are compared
FRAME_HEAD_FRAMES, MOTION_HEAD_FRAMES = 640, 600  # ten times the second is the most that training gives that head
GB = 1e9


def track(workload: Workload, few: int = FEW, many: int = MANY) -> Iterator[Row]:
    """`track` in this process, from loading the task to the last event."""
    for name, is_recognized in (("track_labels", False), ("track_recognized", True)):
        with tempfile.TemporaryDirectory(prefix="procagent-bench-") as scratch:
            short = [_track(workload, Path(scratch), few, is_recognized, seed) for seed in range(3)]
            many_s, done = _track(workload, Path(scratch), many, is_recognized, 0)
        few_s = statistics.median(seconds for seconds, _ in short)
        detail = f"{many_s:.2f} s for {many} steps, of which it counts {done}; {few_s:.2f} s for {few}"
        yield Row(name, many_s / few_s, GROWTH, detail, at_most=True)


def tracker_frame(workload: Workload, steps: int = MANY) -> Iterator[Row]:
    """The belief tracker's cost for a frame: late in a run against early, and in any order against a chain."""
    means_ms = []
    for name, group in (("frame_late_in_chain", 1), ("frame_late_in_groups", GROUP)):
        costs_ms, done = _frame_costs_ms(workload, steps, group)
        part = len(costs_ms) // PART
        early_ms, late_ms = statistics.mean(costs_ms[:part]), statistics.mean(costs_ms[-part:])
        detail = f"{late_ms:.2f} ms in the last quarter, {early_ms:.2f} ms in the first, {max(costs_ms):.0f} ms at most"
        yield Row(name, late_ms / early_ms, LATE_TARGET, f"{detail}; it counts {done} of {steps} steps", at_most=True)
        means_ms.append(statistics.mean(costs_ms))
    chain_ms, groups_ms = means_ms
    detail = f"{groups_ms:.2f} ms in {steps // GROUP} groups of {GROUP} in any order; {chain_ms:.2f} ms in a chain"
    yield Row("frame_any_order", groups_ms / chain_ms, ANY_ORDER_TARGET, detail, at_most=True)


def teach(workload: Workload, few: int = FEW, many: int = MANY) -> Iterator[Row]:
    """`teach` from step files in this process, less what it takes for one step, which is its start-up."""
    _teach_s(workload, 1)  # imports
    start_s, few_s = (min(_teach_s(workload, steps) for _ in range(3)) for steps in (1, few))
    many_s = _teach_s(workload, many)
    ratio = (many_s - start_s) / (few_s - start_s) if few_s > start_s else None
    detail = f"{many_s:.2f} s for {many} steps; {few_s:.2f} s for {few}; {start_s:.2f} s for 1"
    yield Row("teach_steps", ratio, GROWTH, detail, at_most=True)


def check(workload: Workload, many: int = MANY) -> Iterator[Row]:
    """The whole `check` command, start-up included."""
    with tempfile.TemporaryDirectory(prefix="procagent-bench-") as scratch:
        folders = [write_task(Path(scratch, str(steps)), steps) for steps in (2, many)]
        pairs = [[_check_s(workload, folder) for folder in folders] for _ in range(min(3, workload.repeats))]
    two_s, many_s = map(statistics.median, zip(*pairs, strict=True))
    detail = f"{many_s:.2f} s for {many} steps; {two_s:.2f} s for 2"
    yield Row("check_steps", many_s / two_s, CHECK_TARGET, detail, at_most=True)


def head_fit(workload: Workload) -> Iterator[Row]:
    """Fitting each kind of head on drawn features of the real size, and the memory that takes beside the features."""
    heads = (("frame_head", frame_head_job, FRAME_HEAD_FRAMES), ("motion_head", motion_head_job, MOTION_HEAD_FRAMES))
    for name, job_of, few in heads:
        job = job_of(few, workload.ours.proposer.few_shot)
        few_s = min(_cpu_s(job) for _ in range(2))  # the first also imports
        job = job_of(10 * few, workload.ours.proposer.few_shot)
        tracemalloc.start()
        try:
            many_s, peak = _cpu_s(job), tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
        detail = f"{many_s:.1f} s for {10 * few:,} frames; {few_s:.1f} s for {few}"
        yield Row(f"{name}_fit", many_s / few_s, GROWTH, detail, at_most=True)
        detail = f"{peak / 1e6:.0f} MB for {10 * few:,} frames, beside their features; against 1 GB"
        yield Row(f"{name}_memory", peak / GB, 1.0, detail, at_most=True)


def _cpu_s(job: Callable[[], object]) -> float:
    with threadpool_limits(1):
        started_s = time.process_time()
        job()
        return time.process_time() - started_s


def _steps_done(events: Sequence[Event]) -> int:
    return sum(step.done == 1 for step in events[-1].state.steps) if events[-1].kind is Kind.ENDED else 0


def _track(workload: Workload, folder: Path, steps: int, is_recognized: bool, seed: int) -> tuple[float, int]:
    spans = labelled_take(steps, seed=seed)
    path = write_step_file(write_task(folder, steps) / "take.csv", recognized(spans, seed) if is_recognized else spans)
    events: list[Event] = []

    def follow() -> None:
        with closing(Replayer(load_task(str(folder)), workload.ours, Tracking(), False)) as replayer:
            events.extend(replayer.replay(path))

    return _cpu_s(follow), _steps_done(events)


def _frame_costs_ms(workload: Workload, steps: int, group: int) -> tuple[list[float], int]:
    with tempfile.TemporaryDirectory(prefix="procagent-bench-") as scratch:
        task = load_task(str(write_task(Path(scratch), steps, group)))
    spans = recognized(labelled_take(steps, group))
    playback, costs_ms = Playback(Models(task, workload.ours), Tracking(), spans), []
    events: list[Event] = []
    with threadpool_limits(1):
        for observation in playback.observations():
            started_s = time.process_time()
            events += playback.take(observation)
            costs_ms.append(1000 * (time.process_time() - started_s))
    return costs_ms, _steps_done([*events, *playback.run.end()])


def _teach_s(workload: Workload, steps: int) -> float:
    with tempfile.TemporaryDirectory(prefix="procagent-bench-") as scratch:
        paths = [write_step_file(Path(scratch, f"{n}.csv"), labelled_take(steps, seed=n)) for n in range(TAKES)]
        takes = load_takes(paths, "", "", "")
        return _cpu_s(partial(teacher.teach, takes, "A long task", Path(scratch, "out"), workload.ours, None, 0))


def _check_s(workload: Workload, folder: Path) -> float:
    command = [sys.executable, "-m", "procagent", "check", str(folder), "--profile", workload.profile_name]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
