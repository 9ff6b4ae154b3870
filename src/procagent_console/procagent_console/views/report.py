"""Prints a run on standard output, for people or as JSON lines. `track`, `run` and `demo` all use this."""

import json
from typing import Any

from rich.console import Console
from rich.text import Text

from procagent_fsm.model.event_lines import TROUBLE_KINDS, VALUES, details_of, kind_name
from procagent_fsm.model.events import Basis, Event, Kind, Record, State, late_steps
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.io.text import listed, printable

STYLES = {"step": "green", "alarm": "bold red", "mistake": "red", "agent": "bold cyan", "person": "bold", "end": "bold"}
STYLES["trouble"] = "bold red"


class Report:
    """The printer of one input's events, utterances and packets."""

    def __init__(self, input_name: str, as_json: bool) -> None:
        self._input, self._as_json = input_name, as_json
        self._console = Console(highlight=False, soft_wrap=True)
        self.turn: int | None = None  # in a rehearsal, the line of input that is being dealt with

    def event(self, procedure: Procedure, event: Event, origin_s: float = 0.0) -> None:
        """Prints an event, with its time counted from `origin_s`."""
        extra = details_of(event)
        if event.kind is Kind.ENDED:
            # A run that was taken up again began before this camera did.
            start_s = min([origin_s, *(record.began_s for record in event.report if record.began_s is not None)])
            extra["report"] = [_row(record, start_s) for record in event.report]
        kind, t_s = kind_name(event), max(0.0, event.state.t_s - origin_s)
        self._line(t_s, kind, event.step, event.state, extra, _describe(procedure, event))
        if not self._as_json:
            for row in extra.get("report", ()):
                times = "" if row["done_s"] is None else f"{_clock(row['began_s'])} to {_clock(row['done_s'])}"
                what = printable(f"{row['step']} {row.get('value', '')}".strip())
                self._console.print(Text(f"{'':17}{row['basis']:<13}{times:<16}{what}"))

    def utterance(self, speaker: str, text: str, state: State | None, t_s: float, source: str = "") -> None:
        """Prints speech. The `source` is where it is written, if it is quoted."""
        extra = {"text": text, "source": source} if source else {"text": text}
        self._line(t_s, speaker, "", state, extra, f"{text} [{source}]" if source else text)

    def trouble(self, status: str, urgent: bool, text: str, state: State | None, t_s: float) -> None:
        """Prints a call for help as `trouble`, and what becomes of it as `acknowledged` or `called_off`."""
        kind = TROUBLE_KINDS[status]
        extra = {"text": text, "urgent": urgent} if kind == "trouble" else {"text": text}
        self._line(t_s, kind, "", state, extra, f"urgent: {text}" if urgent else text)

    def packet(self, folder: str, status: str, counts: dict[str, int], t_s: float) -> None:
        """Prints what became of a captured packet."""
        text = f"{folder} is {status}"
        if counts:
            held = ", ".join(f"{name} {count}" for name, count in counts.items())
            text += f" ({held})"
        extra = {"path": folder, "status": status, "records": counts}
        self._line(t_s, "packet", "", None, extra, text)

    def _line(self, t_s: float, kind: str, step: str, state: State | None, extra: dict[str, Any], text: str) -> None:
        if self._as_json:
            counts = {row.id: row.begun for row in state.steps} if state else {}
            line = {"input": self._input, "t_s": round(t_s, 3), "kind": kind, "step": step or None, "counts": counts}
            turn = {} if self.turn is None else {"turn": self.turn}
            print(json.dumps(line | extra | turn), flush=True)
        elif text:
            self._console.print(
                Text.assemble((_clock(t_s), "dim"), (f"  {kind:<9} ", STYLES.get(kind, "")), printable(text))
            )


def _clock(t_s: float) -> str:
    return f"{int(t_s // 60):2d}:{int(t_s % 60):02d}"


def _row(record: Record, origin_s: float) -> dict[str, Any]:
    began_s, done_s = (None if t_s is None else round(t_s - origin_s, 3) for t_s in (record.began_s, record.done_s))
    row = {"step": record.step, "basis": record.basis.name.lower(), "began_s": began_s, "done_s": done_s}
    return row | {"value": record.value} if record.value else row


def _describe(procedure: Procedure, event: Event) -> str:
    """The event in words, or "" if a person need not read it."""
    missing = listed(list(dict.fromkeys(event.missing)))
    if event.kind is Kind.ENDED:
        late = listed(late_steps(event.report))
        faults = [f"{word} {steps}" for word, steps in (("missing", missing), ("late with", late)) if steps]
        return "; ".join(faults) or "every step was done"
    if event.kind in VALUES:
        return f"{event.step}: {event.text}"
    if event.kind is Kind.DEADLINE_PASSED:
        return event.step
    if event.kind is Kind.ALARM:
        return f"{event.step} before {missing}" if missing else f"{event.step} out of turn"
    if event.kind is Kind.CONFIRM:
        return f"{event.step} needs the person's word"
    if event.kind is Kind.UNFAMILIAR:
        return "the scene is unlike the takes, so nothing is counted by sight"
    if event.kind in (Kind.STEP_BEGUN, Kind.STEP_WITHDRAWN):
        step = procedure.step(event.step)
        counted = step.count > 1 and event.number <= step.count and event.kind is Kind.STEP_BEGUN
        basis = "" if event.basis is Basis.SEEN else f" [{event.basis.name.lower()}]"
        return step.title + (f" ({event.number} of {step.count})" if counted else "") + basis
    return ""
