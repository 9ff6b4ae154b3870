"""`procagent check`: validates a task, a guide or a packet."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from procagent.jobs.progress import note
from procagent.offline.inputs import proposer_task_of
from procagent_agent.knowledge.notes import read_notes
from procagent_fsm.formats.task import FIT_FILE, Task, picture_of
from procagent_fsm.model.procedure import Procedure, Step
from procagent_fsm.model.rules import dead_ends, prerequisites
from procagent_fsm.model.values import Choice
from procagent_perception.capture import reader, salvage, writer
from procagent_perception.capture.stalls import gaps_in
from procagent_perception.capture.whole_records import whole_part
from procagent_perception.proposer.proposer import load_head
from procagent_runtime.errors import InputError
from procagent_runtime.io.documents import Document
from procagent_runtime.io.images import read_image
from procagent_runtime.io.text import listed, printable

from .options import Guides, Json, ProfileName, load


def check(
    path: Annotated[str, typer.Argument(help="A task or a guide, as for run; or a packet's folder.")],
    seal: Annotated[bool, typer.Option("--seal", help="Seal a packet that a crash left open.")] = False,
    guides: Guides = "",
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Validate a task, a guide or a captured packet."""
    if reader.is_packet(folder := Path(path).expanduser()):
        _check_packet(reader.read_packet(folder), seal, as_json)
    elif path and (inner := reader.packets_in(folder)):
        raise InputError(f"{path} holds {len(inner)} packets; name one, such as {inner[-1]}")
    elif seal:
        raise InputError(f"{path}: this is not a packet, so there is nothing to seal")
    else:
        _check_task(load(path, profile, guides)[0], as_json)


def _check_task(task: Task, as_json: bool) -> None:
    head = load_head(proposer_task_of(task))
    # A revision of its document may have removed steps that it was trained with.
    known = {*task.procedure.ids, *(head.info.steps if head else ())}
    if strange := sorted(task.fit.step_ids - known):
        raise InputError(
            f"{task.path.with_name(FIT_FILE)}: the task has no step {listed(strange[:5], 'or')}; train it again"
        )
    for notes in task.notes:
        try:
            read_notes(notes)
        except InputError as error:
            note(f"warning: the agent will do without {error}")
    procedure, guide = task.procedure, task.procedure.guide
    for step in procedure.steps:
        if step.briefing.picture and (picture := picture_of(task.path, step)):
            _check_picture(task, step, picture)
    steps_short, phases_stuck = dead_ends(procedure)
    for step in (procedure.steps[i] for i in steps_short):
        note(f"warning: done in the order of the file, the steps never let '{step.id}' reach its count of {step.count}")
    for phase in (procedure.phases[i] for i in phases_stuck if not steps_short):
        note(f"warning: the phase '{phase.id}' does not end even when every step is done; check its 'until'")
    after = [[procedure.ids[other] for other in prerequisites(procedure, i)] for i in range(len(procedure.steps))]
    if as_json:
        steps = zip(procedure.steps, after, strict=True)
        rows = [{"id": s.id, "aliases": s.aliases, "count": s.count, "after": a} for s, a in steps]
        print(json.dumps({"steps": rows} | {"approved": procedure.approved, "sha256": task.sha256}))
        return
    print(printable(f"{procedure.name} ({task.path}) is valid."))
    after_by_id = {step_id: set(earlier) for step_id, earlier in zip(procedure.ids, after, strict=True)}
    for step, earlier in zip(procedure.steps, after, strict=True):
        implied = set().union(*(after_by_id[other] for other in earlier))
        direct = [name for name in earlier if name not in implied]
        details = _details(procedure, step)
        if direct:
            details.append(f"after {listed(direct)}")
        print(printable(", ".join([f"  {step.id}: {step.title}", *details])))
    if procedure.document:
        print(printable(f"Version {procedure.version}, from {procedure.document}."))
    if guide:
        print(f"Version {guide.version}. SHA-256 {task.sha256}")
    if not procedure.approved:
        print("It is a draft.")
    if task.warning:
        note(f"note: {task.advice}")


def _check_picture(task: Task, step: Step, picture: Path) -> None:
    try:
        read_image(picture)
    except InputError as error:
        document = Document.parse(task.source, task.path)
        number = [other for other in task.procedure.steps if other.phase == step.phase].index(step)
        raise document.error(("phases", step.phase, "steps", number, "picture"), str(error)) from None


def _details(procedure: Procedure, step: Step) -> list[str]:
    """What sets a step apart from a plain one."""
    ids, details = procedure.ids, []
    if step.undoes is not None:
        return [f"undoes {ids[step.undoes]}"]
    if step.count > 1:
        details.append(f"{step.count} times")
    if step.optional:
        details.append("optional")
    if step.recurring:
        details.append("or more often, in rounds")
    if step.alternatives:
        details.append(f"or else {listed(procedure.ids_of(step.alternatives), 'or')}")
    if step.decided_by:
        details.append(f"depending on {listed(procedure.ids_of(step.decided_by))}")
    if step.evidence and isinstance(step.evidence.value, Choice):
        details.append(listed(step.evidence.value.options, "or"))
    if step.retry:
        details.append(f"tried {step.retry.tries} times at most")
    retries = [(other.id, other.retry) for other in procedure.steps if other.retry]
    details += [f"only if {name} keeps failing" for name, retry in retries if ids.index(step.id) in retry.way_out]
    details += [f"if {name} fails" for name, retry in retries if ids.index(step.id) in retry.repairs]
    if step.deadline:
        details.append(f"within {step.deadline.within_s} s of {ids[step.deadline.after]}")
    return details


def _check_packet(packet: reader.Packet, seal: bool, as_json: bool) -> None:
    folder = packet.folder
    if packet.manifest.status == "recording":
        if writer.is_being_written(folder):
            raise InputError(f"{folder}: this packet is still being recorded")
        if not seal:
            raise InputError(
                f"{folder}: this packet was never sealed; add --seal to seal it, keeping every whole record"
            )
        packet = salvage.seal(folder)
    if damage := list(reader.damage_in(packet)):
        _report_damage(whole_part(packet), damage, as_json)
    status, counts = packet.manifest.status, packet.counts.model_dump()
    absent = [str(path.relative_to(folder)) for path, _, _ in packet.counted_logs if not path.exists()]
    errors = Counter(row.kind for row in packet.errors.rows)
    if as_json:
        print(json.dumps({"status": status, "counts": counts, "absent": absent, "errors": errors}))
        return
    print(printable(f"{folder} is a valid packet, and is {status}."))
    print("  " + ", ".join(f"{name} {count}" for name, count in counts.items()))
    for name in absent:
        # A transcript is made at the start, even if it stays empty.
        fate = (
            "is lost"
            if folder / name == packet.transcript.path
            else "is absent, because nothing of that kind was saved"
        )
        print(printable(f"  {name} {fate}"))
    if errors:
        print(printable(f"  {packet.errors.path.name}: " + ", ".join(f"{kind} {n}" for kind, n in errors.items())))
    for gap in gaps_in(packet.errors.rows):
        print(printable(f"  {gap}"))


def _report_damage(whole: reader.Packet, damage: list[str], as_json: bool) -> NoReturn:
    counts = whole.counts.model_dump()
    if as_json:
        print(json.dumps({"status": whole.manifest.status, "counts": counts, "damage": damage}))
    held = ", ".join(f"{name} {count}" for name, count in counts.items())
    raise InputError("\n  ".join([f"{whole.folder} is damaged. What is whole can still be used: {held}", *damage]))
