"""Turning a document's instructions into the entries of task.yaml."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from procagent_agent.wording.words import content_stems, is_function_word, plain, words_in
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import encode_jpeg, fit_within, image_of
from procagent_runtime.io.sentence_splitter import stopped
from procagent_runtime.language import sentence, word_pattern
from procagent_runtime.manuals.blocks import SCANNED, Block
from procagent_runtime.manuals.sections import cell_of, name_in, thing_in

from . import amounts
from .amounts import Entry
from .outline import Instruction, Outline
from .wording import sentences_of, title_of

ID_WORDS, PICTURE_PX, LONG_STEP = 3, 1280, 80
RESERVED = ("and", "or", "not", "no", "yes", "on", "off", "true", "false", "null")


@dataclass
class DraftStep:
    """A step of the draft, beside what it was made from. Its `entry` lacks the keys that name other steps."""

    instruction: Instruction
    entry: Entry
    id: str = ""
    deadline: tuple[int, int] | None = None  # the place of the step that it counts from, and its seconds
    picture: bytes = b""
    doubts: list[str] = field(default_factory=list)


def steps_of(outline: Outline) -> list[DraftStep]:
    """The steps, with no ids yet. Parts and tools that fit no step are added to the outline's `unplaced`."""
    steps = [_step(instruction, place) for place, instruction in enumerate(outline.instructions, 1)]
    for i, step in enumerate(steps):
        if i and (seconds := amounts.deadline_in(step.entry["how"])) and "timer_s" not in step.entry["evidence"]:
            step.deadline = (_counted_from(step, steps[:i]), seconds)
            step.doubts.append(f"Its deadline was taken to count from step {step.deadline[0] + 1}.")
        numbers = [one.instruction.lead.number for one in (steps[i - 1], step)]
        if i and all(map(str.isdecimal, numbers)) and int(numbers[1]) not in (1, int(numbers[0]) + 1):
            step.doubts.append(f"Its number, {numbers[1]}, does not follow {numbers[0]}. A step may have been missed.")
    for key, blocks in (("parts", outline.parts), ("tools", outline.tools)):
        for block in blocks:
            if user := _first_to_use(_thing(block), steps):
                user.entry.setdefault(key, []).append(_thing(block))
            else:
                outline.unplaced.append((f"{key.capitalize()} that no step names", block))
    for block in outline.warnings if steps else ():
        _warn(_first_concerned(block, steps), block)
    return steps


def with_ids(steps: Sequence[DraftStep], taken: Iterable[str] = ()) -> None:
    """Gives each step that has none an id from its title."""
    used = {*taken, *(step.id for step in steps)}
    for step in steps:
        step.id = step.id or identifier(step.entry["title"], used, "step")
        used.add(step.id)


def identifier(text: str, used: Iterable[str], otherwise: str) -> str:
    name = "_".join([word for word in words_in(text) if word.isalpha() and not is_function_word(word)][:ID_WORDS])[:60]
    name = name if name.isidentifier() and name == name.lower() and name not in RESERVED else otherwise
    taken = set(used)
    return next(one for one in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 3))) if one not in taken)


def _step(instruction: Instruction, place: int) -> DraftStep:
    lead, text, doubts = instruction.lead, instruction.whole_text, list[str]()
    label = sentence("step_titles.by_number", number=lead.number or place)
    title = title_of(instruction.text) or title_of(text) if text else ""
    if not title:
        doubts.append("It does not read as an instruction, so it has no title of its own.")
    if lead.kind == "heading" and instruction.text.rstrip(".").lower() == title.lower() and not re.search(r"\d", title):
        text = Instruction(lead, "", "", instruction.details).whole_text or text
    said = sentences_of(text) if text else []
    troubles = [one for one in said[1:] if word_pattern("manuals.going_wrong").match(one)]
    text = " ".join(one for one in said if one not in troubles)
    expected = cell_of(lead, "done_when")
    entry: Entry = {"title": title or label, "how": text, "recovery": " ".join(troubles)}
    entry["evidence"] = amounts.evidence_in(text, doubts) if text else {"word": True}
    if expected and "word" in entry["evidence"]:
        entry["evidence"] = amounts.evidence_in(sentence("step_titles.check_that", text=stopped(expected)), doubts)
    until = word_pattern("manuals.done_when").search(text)
    done_when = expected or (until[1][0].upper() + until[1][1:] if until else "")
    entry["done_when"] = done_when and stopped(done_when)
    times = cell_of(lead, "times")
    entry["count"] = amounts.count_in(f"({times} times)" if times else text)
    is_conditional = any(word_pattern("manuals.conditional").search(one) for one in (*said[:1], instruction.phase))
    if is_conditional and "timer_s" not in entry["evidence"]:
        entry["optional"] = True
        doubts.append("It has a condition, so it was made optional: the person does it, or says skip.")
    if entry["count"] == 1 and word_pattern("manuals.going_round").search(" ".join(said)):
        doubts.append("It repeats or goes back. That is only read out; add a count or a retry to have it followed.")
    if lead.place.startswith(SCANNED) and re.search(r"\d", text):
        doubts.append(
            "It was read from a scan. Compare its numbers with the paper, and look for any that are struck out."
        )
    if len(text.split()) > LONG_STEP:
        doubts.append("It is long to listen to. Consider splitting it.")
    entry |= {key: [cell] for key in ("parts", "tools") if len(cell := cell_of(lead, key)) > 1}
    entry["source"] = ", ".join(filter(None, [lead.number and f"step {lead.number}", lead.place]))
    step = DraftStep(instruction, entry, doubts=doubts)
    if len(cell := cell_of(lead, "warnings")) > 1:
        _warn(step, Block("paragraph", cell, lead.place))
    for warning in instruction.warnings:
        _warn(step, warning)
    _add_picture(step)
    return step


def _warn(step: DraftStep, block: Block) -> None:
    """First aid stays in the notes, from which it is read when someone is hurt."""
    label = word_pattern("manuals.warning").match(block.text)
    first, *rest = sentences_of(block.text[label.end() :] if label and block.text[label.end() :] else block.text)
    first_aid, conditional = word_pattern("retrieval.first_aid"), word_pattern("manuals.conditional")
    kept = [first, *(one for one in rest if not (first_aid.search(plain(one)) and conditional.search(one)))]
    step.entry.setdefault("warnings", []).append(" ".join(kept))
    if label and word_pattern("manuals.gravest").search(label[0]):
        step.entry["acknowledge"] = True


def _add_picture(step: DraftStep) -> None:
    for block in (one for one in step.instruction.details if one.kind == "picture"):
        try:
            step.picture = encode_jpeg(fit_within(image_of(block.image), PICTURE_PX))
        except InputError:
            cause = "is of a kind that cannot be shown" if block.image else "is not in the document or its folder"
            step.doubts.append(f"A picture {cause}{f': {block.text}' if block.text else ''}.")
        else:
            step.entry["picture"] = f"figure_{hashlib.sha256(step.picture).hexdigest()[:8]}.jpg"
            return


def _counted_from(step: DraftStep, earlier: Sequence[DraftStep]) -> int:
    """The step that "within five minutes of the glue" speaks of; by default the one before."""
    stems = set(content_stems(re.split(r"(?i)\bwithin\b", step.entry["how"])[-1].partition(".")[0]))
    shared = [len(stems & set(content_stems(one.entry["title"]))) for one in earlier]
    return max(range(len(earlier)), key=lambda i: (not earlier[i].entry.get("optional"), shared[i], i))


def _thing(block: Block) -> str:
    name, quantity = name_in(block), cell_of(block, "quantity")
    return sentence("step_titles.quantity", quantity=quantity, thing=name) if quantity not in ("", "1") else name


def _first_to_use(thing: str, steps: Sequence[DraftStep]) -> DraftStep | None:
    """The first of the steps that have most of a thing's name, and among it the noun that ends it."""
    stems = [stem for stem in content_stems(thing_in(thing)) if stem.isalpha()]
    shared = [set(stems) & set(content_stems(step.entry["how"])) for step in steps]
    exact = [step for step in steps if plain(thing) in plain(step.entry["how"])]
    users = [i for i, found in enumerate(shared) if stems and stems[-1] in found]
    return exact[0] if exact else steps[max(users, key=lambda i: (len(shared[i]), -i))] if users else None


def _first_concerned(warning: Block, steps: Sequence[DraftStep]) -> DraftStep:
    """The first step that names what a warning of the whole job begins with; or else the very first."""
    text = word_pattern("manuals.warning").sub("", warning.text)
    subject = set() if not text or title_of(sentences_of(text)[0]) else set(content_stems(text)[:1])
    is_general = word_pattern("manuals.mistake").match(text) or word_pattern("manuals.general_warning").match(text)
    concerned = (step for step in steps if not is_general and subject & set(content_stems(step.entry["how"])))
    return next(concerned, steps[0])
