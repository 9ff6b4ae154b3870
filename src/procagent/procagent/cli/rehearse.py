"""`procagent rehearse`: tries a task by typing."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from procagent.jobs.progress import note
from procagent_console.views.report import Report
from procagent_fsm.engine.run import Tracking
from procagent_fsm.model.events import Event
from procagent_runtime.errors import BAD_INPUT, InputError

from .options import Guides, Json, ProfileName, TaskName, Variant, load

if TYPE_CHECKING:
    from procagent.offline.rehearsal import Line, Rehearsal
    from procagent.offline.turns import Turn


def rehearse(
    task: TaskName,
    camera: Annotated[str, typer.Option(metavar="off", help="Rehearse it as `run --camera off` would follow it.")] = "",
    variant: Variant = "",
    ready: Annotated[
        bool, typer.Option("--ready", help="With --json: print a `ready` line whenever it waits for the next turn.")
    ] = False,
    guides: Guides = "",
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Try a task, even a draft, with no camera or sound. Each line of standard input is one turn.

    A line is what the person types, or one of [hear TEXT], [do STEP], [wait SECONDS] and [new].
    """
    from procagent.offline.rehearsal import Rehearsal
    from procagent.offline.standard_input import input_lines
    from procagent.offline.turns import parse_turn
    from procagent_agent.dialogue.attention import Attention
    from procagent_agent.knowledge.responder import Responder

    if camera not in ("", "off"):
        raise InputError("a rehearsal has no camera; --camera takes only 'off'")
    if ready and not as_json:
        raise InputError("--ready goes with --json")
    loaded, settings = load(task, profile, guides)
    loaded.require_variants(variant)
    loaded = loaded.without_camera() if camera else loaded
    report, has_failed = Report("rehearsal", as_json), False
    with closing(Responder(settings)) as responder:
        for problem in responder.study(loaded.procedure, loaded.notes):
            note(f"warning: {problem}")

        def begin() -> Rehearsal:
            attention = Attention(loaded.procedure, settings.listener.wake_word, settings.listener.push_to_talk)
            rehearsal = Rehearsal(loaded, responder, Tracking.of(settings), variant.split(","), attention)
            _print(report, rehearsal, rehearsal.start())
            return rehearsal

        report.turn = 0
        rehearsal = begin()
        if ready:
            _print_ready(rehearsal, 0)
        for report.turn, line in enumerate(input_lines(), 1):
            try:
                turn = parse_turn(line, loaded.procedure)
            except InputError as error:
                note(f"error: line {report.turn}: {error}")
                has_failed = True
            else:
                if turn.kind == "new":
                    rehearsal = begin()
                else:
                    _print(report, rehearsal, _take(turn, report, rehearsal))
            if ready:
                _print_ready(rehearsal, report.turn)
    if has_failed:
        sys.exit(BAD_INPUT)


def _take(turn: "Turn", report: Report, rehearsal: "Rehearsal") -> Iterator["Line"]:
    if turn.kind == "do":
        return rehearsal.do(turn.text)
    if turn.kind == "wait":
        return rehearsal.wait(turn.seconds)
    if turn.text:
        report.utterance("person", turn.text, rehearsal.run.state(), rehearsal.now_s)
    return rehearsal.say(turn.text, spoken=turn.kind == "hear")


def _print_ready(rehearsal: "Rehearsal", turn: int) -> None:
    state, is_over = rehearsal.run.state(), bool(rehearsal.run.outcome)
    line = {
        "input": "rehearsal",
        "t_s": round(rehearsal.now_s, 3),
        "kind": "ready",
        "step": state.in_hand or None,
        "counts": {step.id: step.begun for step in state.steps},
        "turn": turn,
        "done": {step.id: step.done for step in state.steps},
        "allowed": [] if is_over else state.allowed,
        "is_over": is_over,
    }
    print(json.dumps(line), flush=True)


def _print(report: Report, rehearsal: "Rehearsal", lines: Iterator["Line"]) -> None:
    from procagent_agent.dialogue.effects import Say

    context = rehearsal.dialogue.context
    for line in lines:
        if isinstance(line, Event):
            report.event(context.procedure, line)
        elif isinstance(line, Say):
            report.utterance("agent", line.text, context.state, rehearsal.now_s, line.source)
        else:
            report.trouble(line.status.name.lower(), line.urgent, line.text, context.state, rehearsal.now_s)
