"""The options that several verbs of `procagent eval` take."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

NewOutput = Annotated[Path, typer.Option(help="A new folder for the results.")]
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


@dataclass(frozen=True)
class StudyOptions:
    """The parsed options that `eval run` and `eval ikea` have in common."""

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
    def from_arguments(cls, arguments: dict[str, Any]) -> "StudyOptions":
        """Picks them out of a verb's `locals()`."""
        return cls(**{name: arguments[name] for name in cls.__dataclass_fields__})
