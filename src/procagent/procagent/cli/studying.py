"""The verbs of `procagent eval` that measure tracking and answering."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from procagent.jobs.cache import Memo
from procagent.jobs.progress import note
from procagent.training.demonstrations import load_demonstrations
from procagent_fsm.engine.run import Tracking
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import printable
from procagent_runtime.models.profiles import load_profile

from .options import BagTopic, Json, ProfileName, Strictness, TaskName, load

if TYPE_CHECKING:
    from procagent.evaluation.study.cases import Case

Output = Annotated[Path, typer.Option(help="A new folder for the results, or an earlier one to resume.")]
Configs = Annotated[str, typer.Option(help="Any of ours, paper, A to F and single-vlm, with commas; or all.")]
Ask = Annotated[int | None, typer.Option(min=0, help="Questions for each configuration. Default: the whole bank.")]
Questions = Annotated[Path | None, typer.Option(help="Your own question bank: a CSV with text and vision.")]
Agents = Annotated[str, typer.Option(help="Compare these language models: NAME, FILE or NAME@URL, with commas.")]
Judges = Annotated[str, typer.Option(help="Have these language models mark the answers; as for --agents.")]
Sweep = Annotated[bool, typer.Option("--sweep", help="Add the paper's sweep of window, stride, check-in and frames.")]
Mistakes = Annotated[bool, typer.Option("--mistakes", help="Also play each recognizer's output with a step cut out.")]
NoUser = Annotated[bool, typer.Option("--no-user", help="Leave the system's questions unanswered.")]
Simulated = Annotated[float | None, typer.Option(min=0.5, max=1, help="Simulate a verifier that is right this often.")]
Live = Annotated[bool, typer.Option("--live", help="Play the recordings through the live graph, in real time.")]
Finetune = Annotated[bool, typer.Option("--finetune", help="Fine-tune the CLIP encoder, as the paper does.")]
HEADLINES = (
    "state_accuracy",
    "sequence_adherence",
    "decisions_right",
    "progress",
    "false_alarms",
    "questions",
    "verifier_calls",
)


@dataclass(frozen=True)
class Wishes:
    output: Path
    configs: str
    ask: int | None
    questions: Path | None
    agents: str
    judges: str
    sweep: bool
    mistakes: bool
    no_user: bool
    simulate_verifier: float | None
    live: bool
    strictness: float
    profile: str
    as_json: bool

    @classmethod
    def among(cls, arguments: dict[str, Any]) -> "Wishes":
        return cls(**{name: arguments[name] for name in cls.__dataclass_fields__})


def run(
    task: TaskName,
    inputs: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Labelled bags or videos; or step files.")],
    output: Output,
    labels: Annotated[Path | None, typer.Option(help="A folder with a true step file of each input's name.")] = None,
    topic: BagTopic = "",
    configs: Configs = "ours,paper",
    ask: Ask = None,
    questions: Questions = None,
    agents: Agents = "",
    judges: Judges = "",
    sweep: Sweep = False,
    mistakes: Mistakes = False,
    no_user: NoUser = False,
    simulate_verifier: Simulated = None,
    live: Live = False,
    strictness: Strictness = 0.5,
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Score configurations on labelled recordings, with the paper's measures and ours."""
    from procagent.evaluation.study.cases import load_cases

    wishes, (loaded, settings) = Wishes.among(locals()), load(task, profile)
    cases = load_cases(loaded, inputs, topic, labels, settings)
    caveat = "These figures are too good if the task was trained on any of these takes."
    _study(wishes, f"run_{loaded.procedure.id}", lambda _: cases, caveat)


def ikea(
    root: Annotated[Path, typer.Argument(help="IKEA ASM: the folder with gt_segments.json and the furniture folders.")],
    output: Output,
    paper_rule: Annotated[
        bool, typer.Option("--paper-rule", help="Choose five builds of each table as it did.")
    ] = False,
    predictions: Annotated[
        list[Path] | None, typer.Option(help="Follow a recognizer's step files, as FURNITURE/BUILD.csv in this folder.")
    ] = None,
    finetune: Finetune = False,
    configs: Configs = "ours,paper",
    ask: Ask = None,
    questions: Questions = None,
    agents: Agents = "",
    judges: Judges = "",
    sweep: Sweep = False,
    mistakes: Mistakes = False,
    no_user: NoUser = False,
    simulate_verifier: Simulated = None,
    live: Live = False,
    strictness: Strictness = 0.5,
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Train on the LACK tables of IKEA ASM's training split, and score its test split."""
    from procagent.evaluation.study.ikea import CAVEAT, filmed_cases, recognized_cases

    wishes = Wishes.among(locals())
    if predictions:
        if finetune:
            raise InputError("--finetune trains on videos, so it does not go with --predictions")
        cases = recognized_cases(root, paper_rule, predictions)
        _study(wishes, "ikea_predictions", lambda _: cases, CAVEAT)
    else:
        settings, verify = load_profile(profile), simulate_verifier is None
        _study(wishes, "ikea", partial(filmed_cases, root, paper_rule, output, settings, finetune, verify), CAVEAT)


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
    from procagent.evaluation.study import proposing, report
    from procagent.evaluation.study.setups import names_in

    loaded, settings = load(task, profile)
    if not all(word.isdecimal() and 0 < int(word) <= 1024 for word in names_in(shots) or [""]):
        raise InputError(f"--shots is '{shots}'; give numbers from 1 to 1024, as in 1,4,16")
    taught, unseen = (load_demonstrations(loaded.procedure, paths, topic) for paths in (demos, test))
    if bare := [demo.labels for demo in (*taught, *unseen) if not demo.source]:
        raise InputError(f"{bare[0]}: give the recording that it labels")
    if both := {demo.labels.resolve() for demo in taught} & {demo.labels.resolve() for demo in unseen}:
        raise InputError(f"{min(both)} is given both to learn from and to score")
    wanted = proposing.variants(settings, [int(word) for word in names_in(shots)], finetune)
    memo = report.open_output(output, f"proposer_{loaded.procedure.id}")
    rows = list(proposing.Comparison(loaded, taught, unseen, settings).rows(wanted, memo))
    report.write_proposers(output, rows)
    _print(rows, [{name: str(value) for name, value in row.items()} for row in rows], output, as_json)


def _study(wishes: Wishes, subject: str, find_cases: Callable[[Memo], list["Case"]], caveat: str) -> None:
    from procagent.evaluation.study import report
    from procagent.evaluation.study.cases import with_mistakes
    from procagent.evaluation.study.following import Conditions
    from procagent.evaluation.study.questions import read_questions
    from procagent.evaluation.study.running import PlayLive, Study, run_study
    from procagent.evaluation.study.setups import chosen_setups, language_model, names_in

    setups = chosen_setups(wishes.profile, wishes.configs, wishes.agents, wishes.sweep)
    judges = [language_model(name, setups[0].profile.agent) for name in names_in(wishes.judges)]
    Tracking(strictness=wishes.strictness)
    conditions = Conditions(not wishes.no_user, wishes.simulate_verifier, wishes.strictness)
    bank = read_questions(wishes.questions)
    play_live: PlayLive | None = None
    if wishes.live and (wishes.agents or wishes.sweep or wishes.simulate_verifier):
        raise InputError(
            "--live runs a profile as it is, so it goes with none of --agents, --sweep and --simulate-verifier"
        )
    memo = report.open_output(wishes.output, subject)
    cases = find_cases(memo)
    sources = [case.given for case in cases if isinstance(case.given, Source)]
    if wishes.live:
        if len(sources) < len(cases):
            raise InputError("--live needs recordings; a step file has no pictures to play")
        from procagent.nodes import study

        play_live = study.play_live
    if (judges or wishes.agents) and (not sources or wishes.ask == 0):
        raise InputError("--agents and --judges are about answers, so they need recordings and questions")
    if wishes.mistakes:
        cases += [cut for case in cases for cut in with_mistakes(case)]
    ask = len(bank) if wishes.ask is None else wishes.ask
    entries = run_study(Study(cases, setups, conditions, bank, ask, judges, play_live), memo)
    rendered = any(source.is_rendered() for source in sources)
    facts = asdict(conditions) | {"live": wishes.live, "filmed": bool(sources), "rendered": rendered, "caveat": caveat}
    report.write_study(wishes.output, entries, facts)
    rows = report.summary_rows(entries)
    cells = [
        {"": row["configuration"]}
        | {report.MEASURES[n][0]: report.shown(n, row[n]) if n in row else "" for n in HEADLINES}
        for row in rows
    ]
    _print(rows, cells, wishes.output, wishes.as_json)


def _print(rows: Sequence[dict[str, Any]], cells: Sequence[dict[str, str]], output: Path, as_json: bool) -> None:
    if as_json:
        print(*map(json.dumps, rows), sep="\n")
    else:
        table = Table(*cells[0], box=None)
        for row in cells:
            table.add_row(*(Text(printable(text)) for text in row.values()))
        Console().print(table)
    note(f"wrote {output / 'report.html'}")
