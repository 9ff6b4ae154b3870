"""`procagent eval proposer`: compares the proposer's encoders."""

from pathlib import Path
from typing import Annotated

import typer

from procagent.cli.options import BagTopic, Json, ProfileName, TaskName, load
from procagent.training.demonstrations import load_demonstrations
from procagent_runtime.errors import InputError

from .options import Finetune, Output
from .table import print_results


def proposer(
    task: TaskName,
    demos: Annotated[list[Path], typer.Argument(metavar="DEMO...", help="Labelled bags or videos to learn from.")],
    test: Annotated[list[Path], typer.Option(help="A labelled bag or video to score. Give it once for each.")],
    output: Output,
    shots: Annotated[str, typer.Option(help="Frames to learn from for each step, with commas.")] = "1,4,16,64",
    finetune: Finetune = False,
    topic: BagTopic = "",
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Top-1, top-3 and macro-F1 of the profile's two encoders, by shots."""
    from procagent.evaluation.study import proposer_accuracy, report
    from procagent.evaluation.study.setups import names_in

    loaded, settings = load(task, profile)
    if not all(word.isdecimal() and 0 < int(word) <= 1024 for word in names_in(shots) or [""]):
        raise InputError(f"--shots is '{shots}'; give numbers from 1 to 1024, as in 1,4,16")
    taught, unseen = (load_demonstrations(loaded.procedure, paths, topic) for paths in (demos, test))
    if bare := [demo.labels for demo in (*taught, *unseen) if not demo.source]:
        raise InputError(f"{bare[0]}: give the recording that it labels")
    if both := {demo.labels.resolve() for demo in taught} & {demo.labels.resolve() for demo in unseen}:
        raise InputError(f"{min(both)} is given both to learn from and to score")
    wanted = proposer_accuracy.variants(settings, [int(word) for word in names_in(shots)], finetune)
    memo = report.open_output(output, f"proposer_{loaded.procedure.id}")
    rows = list(proposer_accuracy.Comparison(loaded, taught, unseen, settings).rows(wanted, memo))
    report.write_proposers(output, rows)
    print_results(rows, [{name: str(value) for name, value in row.items()} for row in rows], output, as_json)
