"""`procagent bench`: measures speed."""

import json
from collections.abc import Callable, Iterator
from typing import Annotated

import typer

from procagent.jobs.progress import note
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import hint

from .options import Json, ProfileName

Only = Annotated[
    str,
    typer.Option(
        help="Any of graph, questions, verdict, second, verifier_calls, proposer_frame, still_scene and records."
    ),
]


def bench(
    only: Only = "",
    repeats: Annotated[int, typer.Option(min=1, max=20, help="How often each thing is timed.")] = 5,
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Time ProcAgent beside the paper's design and plain libraries, on a rendered video. Keep the machine idle."""
    from procagent.evaluation.benchmarks import answers, graph, proposer, records, verifier
    from procagent.evaluation.benchmarks.workload import Row, Workload
    from procagent.evaluation.study.setups import names_in

    def whole_graph(workload: Workload) -> Iterator[Row]:
        from procagent.nodes.study import play_live

        return graph.measure(workload, play_live)

    benchmarks: dict[str, Callable[[Workload], Iterator[Row]]] = {
        "graph": whole_graph,  # first, while this process holds no model
        "questions": answers.measure,
        "verdict": verifier.verdict,
        "second": verifier.second_question,
        "verifier_calls": verifier.verifier_calls,
        "proposer_frame": proposer.proposer_frame,
        "still_scene": proposer.still_scene,
        "records": records.measure,
    }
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
