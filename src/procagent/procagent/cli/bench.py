"""`procagent bench`: measures speed."""

import json
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from procagent.jobs.progress import note
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import hint

from .options import Json, ProfileName

if TYPE_CHECKING:
    from procagent.evaluation.benchmarks.workload import Row, Workload

Only = Annotated[
    str,
    typer.Option(
        help="Any of graph, start, voice, questions, notes, displays, manual, verdict, second, image_encoder, "
        "verifier_calls, proposer_frame, still_scene, track, tracker_frame, teach, check, head_fit and records."
    ),
]
Benchmark = Callable[["Workload"], Iterator["Row"]]


def bench(
    only: Only = "",
    repeats: Annotated[int, typer.Option(min=1, max=20, help="How often each thing is timed.")] = 5,
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Time ProcAgent beside the paper's design and plain libraries, on a rendered video. Keep the machine idle."""
    from procagent.evaluation.benchmarks.workload import Workload
    from procagent.evaluation.study.setups import names_in

    benchmarks = _benchmarks()
    if unknown := [name for name in names_in(only) if name not in benchmarks]:
        raise InputError(f"no benchmark is called '{unknown[0]}'; {hint(unknown[0], benchmarks)}")
    workload = Workload(profile, repeats)
    for row in (row for name, run in benchmarks.items() if name in (names_in(only) or [name]) for row in run(workload)):
        ratio, target = None if row.ratio is None else round(row.ratio, 3), round(row.target, 3)
        wanted = f"{'<=' if row.at_most else '>='} {target:g}"
        text = f"{row.name:<29}{ratio!s:>8}  {wanted:<10}{'met' if row.met else 'missed':<8}"
        if as_json:
            note(f"{row.name}: {row.detail}")
        line = {"name": row.name, "ratio": ratio, "target": target, "met": row.met}
        print(json.dumps(line) if as_json else text + row.detail, flush=True)


def _benchmarks() -> dict[str, Benchmark]:
    """Each by its name for --only, in the order in which they run."""
    from procagent.evaluation.benchmarks import (
        answers,
        displays,
        graph,
        image_encoder,
        manual,
        proposer,
        records,
        scaling,
        startup,
        verifier,
        voice,
    )

    def whole_graph(workload: "Workload") -> Iterator["Row"]:
        from procagent.nodes.study import play_live

        return graph.measure(workload, play_live)

    def spoken_answers(workload: "Workload") -> Iterator["Row"]:
        from procagent.nodes.voice_trial import converse

        return voice.measure(workload, converse)

    return {
        "graph": whole_graph,  # first, while this process holds no model
        "start": startup.measure,
        "voice": spoken_answers,
        "questions": answers.measure,
        "notes": answers.notes_question,
        "displays": displays.measure,
        "manual": manual.measure,
        "verdict": verifier.verdict,
        "second": verifier.second_question,
        "image_encoder": image_encoder.measure,
        "verifier_calls": verifier.verifier_calls,
        "proposer_frame": proposer.proposer_frame,
        "still_scene": proposer.still_scene,
        "track": scaling.track,
        "tracker_frame": scaling.tracker_frame,
        "teach": scaling.teach,
        "check": scaling.check,
        "head_fit": scaling.head_fit,
        "records": records.measure,
    }
