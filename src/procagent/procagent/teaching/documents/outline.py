"""Sorting a document's blocks: which are steps, which go with a step, and which are lists of what is needed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from procagent_agent.wording.words import content_stems
from procagent_runtime.io.sentence_splitter import stopped
from procagent_runtime.language import word_pattern
from procagent_runtime.manuals.blocks import Block, marker_of
from procagent_runtime.manuals.sections import Section, cell_of, column_of, facts_in, is_revision_record, sections_of

from .wording import command_in, is_advice, is_instruction, sentences_of

LONGEST_NAME = 10  # words
INSTRUCTIVE = 1 / 3  # the least share of a list's items that must be instructions, for it to be one of steps


@dataclass
class Instruction:
    """One step, as the document has it."""

    lead: Block  # its item, row, heading or sentence
    phase: str
    text: str
    details: list[Block] = field(default_factory=list)  # paragraphs, sub-items and pictures
    warnings: list[Block] = field(default_factory=list)

    @property
    def whole_text(self) -> str:
        details = (one.text for one in self.details if one.kind != "picture")
        return " ".join(stopped(text) for text in (self.text, *details) if text)


@dataclass
class Outline:
    """What each block was taken for. The `unplaced` are in no step, and the agent can still answer from them."""

    title: str
    instructions: list[Instruction] = field(default_factory=list)
    parts: list[Block] = field(default_factory=list)
    tools: list[Block] = field(default_factory=list)
    warnings: list[Block] = field(default_factory=list)  # of the whole job
    unplaced: list[tuple[str, Block]] = field(default_factory=list)  # each with its section's title
    left_out: list[tuple[str, Block]] = field(default_factory=list)  # contents and revision records


def missed_steps(outline: Outline) -> list[Block]:
    """The numbered commands that are in no step, which the author had better look at."""
    return [one for _, one in outline.unplaced if one.number and _are_instructions([one.text])]


def outline_of(blocks: Sequence[Block]) -> Outline:
    sections = sections_of(blocks)
    outline = Outline(_title_of(sections))
    for section in sections:
        outline.left_out += [(section.title, one) for one in section.blocks if is_revision_record(section, one)]
        section.blocks = list(
            _with_labels_joined([one for one in section.blocks if not is_revision_record(section, one)])
        )
    if len(sections) > 1 and sections[1].title == outline.title:
        sections[1].role = ""
    has_lists = any(_leads_in(section) or _step_heading(section) for section in sections)
    for section in sections:
        if leads := _leads_in(section):
            _place(outline, section, leads)
        elif (instruction := _step_heading(section)) and not any(one.parent is section for one in sections):
            outline.instructions.append(instruction)
            for block in section.blocks:
                (instruction.warnings if is_warning(block) else instruction.details).append(block)
        elif section.role == "method" or not (section.role or has_lists):
            section.blocks = [one for block in section.blocks for one in _by_instruction(block)]
            _place(outline, section, [one for one in section.blocks if _is_prose_step(one)])
        else:
            _place(outline, section, [])
    return outline


def is_warning(block: Block) -> bool:
    return (
        block.kind in ("paragraph", "item")
        and not block.number
        and bool(word_pattern("manuals.warning").match(block.text))
    )


def _title_of(sections: list[Section]) -> str:
    """The first heading, unless it is that of a section; or else a short first line."""
    first = next((one.text for one in sections[0].blocks if one.kind == "paragraph"), "")
    heading = sections[1].title if len(sections) > 1 else ""
    is_usual = word_pattern("manuals.usual_heading").fullmatch(heading.lower())
    if heading and not (is_usual or word_pattern("manuals.step_heading").match(heading)):
        return heading
    return first if len(first.split()) <= LONGEST_NAME and not first.endswith((".", ":")) else ""


def _with_labels_joined(blocks: list[Block]) -> Iterator[Block]:
    """A line that says only "WARNING" belongs to the next paragraph, or to each bullet of the next list."""
    label, is_in_list = "", False
    for block in blocks:
        is_bullet = block.kind == "item" and not block.number
        if is_warning(block) and word_pattern("manuals.warning").fullmatch(block.text):
            label, is_in_list = f"{block.text.strip('[]!: ')}: ", False
        elif label and (is_bullet or (block.kind == "paragraph" and not is_in_list)):
            yield replace(block, text=label + block.text)
            label, is_in_list = label if is_bullet else "", is_bullet
        else:
            yield block
            label = label if block.kind == "picture" else ""


def _leads_in(section: Section) -> list[Block]:
    """A section's numbered items and rows that are steps."""
    items = [one for one in section.blocks if one.kind == "item" and one.number]
    depth = min((one.level for one in items), default=0)
    items = [one for one in items if one.level == depth]
    items = [one for one in items if one.number[0].isdigit()] or items
    texts = [one.text for one in items]
    if section.role not in ("", "method"):
        if not (_may_hold_steps(section) and _are_instructions(texts, 2 * INSTRUCTIVE)):
            items = []
    elif section.role != "method" and not _are_instructions(texts):
        items = []
    rows = [one for one in section.blocks if one.kind == "row" and section.role in ("", "method")]
    for _, run in groupby(rows, lambda row: row.columns):
        table = list(run)
        if column_of(table[0].columns, "trouble") is None and _are_instructions(
            [_action_in(row) for row in table], 0.5
        ):
            items += [row for row in table if _action_in(row)]
    return items


def _may_hold_steps(section: Section) -> bool:
    """Whether a section whose heading is of parts, safety or the like may have steps in it all the same."""
    # A document with few headings may go straight on from its parts to its steps.
    has_entries = any(one.kind != "paragraph" and not one.number for one in section.blocks)
    if section.role in ("parts", "tools") and has_entries:
        return True
    # "Tool change" and "Safety check" name work, if what stands under them does.
    title = section.title.lower()
    is_usual = word_pattern("manuals.usual_heading").fullmatch(title)
    is_inherited = section.parent is not None and section.parent.role == section.role == "trouble"
    return not (is_usual or is_inherited or word_pattern("manuals.only_if_needed").search(title))


def _are_instructions(texts: list[str], share: float = INSTRUCTIVE) -> bool:
    count = sum(any(map(is_instruction, sentences_of(text)[:2])) for text in texts if text)
    return count > 0 and count >= share * len(texts)


def _action_in(row: Block) -> str:
    """The cell that says what to do."""
    named = [cell for kind in ("action", "description") if (cell := cell_of(row, kind))]
    if named or any(column_of(row.columns, kind) is not None for kind in ("action", "name")):
        return " ".join(map(stopped, dict.fromkeys(named)))
    is_numbered = re.fullmatch(r"\D{0,5}[\d.]+", row.cells[0])
    return max(row.cells, key=len) if is_numbered or column_of(row.columns, "number") is not None else ""


def _of_row(row: Block, phase: str) -> Instruction:
    """A row's step. The sentence after a label such as DANGER, in any cell, is one of its warnings."""
    cells, warnings = list(row.cells), []
    for place, cell in enumerate(row.cells):
        kept, found = _warnings_apart(cell)
        is_its_action = not kept and cell.rstrip(".") in _action_in(row)
        if found and not is_its_action and place != column_of(row.columns, "warnings"):
            cells[place] = kept
            warnings += [Block("paragraph", text, row.place) for text in found]
    lead = replace(row, cells=tuple(cells))
    return Instruction(lead, phase, _text_of_row(lead), warnings=warnings)


def _warnings_apart(cell: str) -> tuple[str, list[str]]:
    kept, warnings = [], []
    for text in filter(None, word_pattern("manuals.later_warning").split(cell)):
        label = word_pattern("manuals.warning").match(text)
        if label and re.search("[:!]", label[0]) and text[label.end() :]:
            first, *rest = sentences_of(text[label.end() :]) or [""]
            warnings.append(label[0] + first)
            kept += rest
        else:
            kept.append(text)
    return " ".join(kept), warnings


def _text_of_row(row: Block) -> str:
    """What to do, and the columns that have no field of their own, such as a torque."""
    action, own = _action_in(row), ("tools", "parts", "warnings", "done_when", "times", "sign_off")
    facts = [(label, value) for label, value in facts_in(row) if value.rstrip(".") not in action]
    kept = (f"{label}: {value}" for label, value in facts if all(column_of([label], kind) is None for kind in own))
    return " ".join(map(stopped, (action, *kept)))


def _step_heading(section: Section) -> Instruction | None:
    """The step of a heading such as "Step 3: Fit the lid". Its section's text says how."""
    if section.heading is None:
        return None
    match, marked = word_pattern("manuals.step_heading").match(section.heading.text), marker_of(section.heading.text)
    is_command = marked and marked[0] and section.role in ("", "method") and command_in(marked[1]) and " " in marked[1]
    if not (found := (match[1], match[2]) if match else marked if is_command else None):
        return None
    return Instruction(
        replace(section.heading, number=found[0]), section.parent.title if section.parent else "", found[1]
    )


def _by_instruction(block: Block) -> Iterator[Block]:
    """A paragraph cut before each of its instructions. A bullet stays whole."""
    if block.kind != "paragraph" or block.level or is_warning(block):
        yield block
        return
    pieces: list[str] = []
    for sentence in sentences_of(block.text):
        begins = not pieces or (
            is_instruction(sentence)
            and not is_advice(sentence)
            and not word_pattern("manuals.going_wrong").match(sentence)
        )
        pieces.append(sentence if begins else f"{pieces.pop()} {sentence}")
    yield from (replace(block, text=piece) for piece in pieces)


def _is_prose_step(block: Block) -> bool:
    if block.kind not in ("paragraph", "item") or block.level or is_warning(block):
        return False
    said = sentences_of(block.text)[: 1 if block.kind == "paragraph" else 2]
    return any(is_instruction(one) and not is_advice(one) for one in said)


def _place(outline: Outline, section: Section, leads: list[Block]) -> None:
    """Gives each of a section's blocks to a step, or else to one of the outline's lists."""
    starts, steps, waiting = set(map(id, leads)), list[Instruction](), list[Block]()
    for block in section.blocks:
        last = steps[-1] if steps else None
        if id(block) in starts:
            step = (
                _of_row(block, section.title) if block.kind == "row" else Instruction(block, section.title, block.text)
            )
            for warning in waiting:
                owner = last if last and _is_nearer(warning, last, step) else step
                owner.warnings.append(warning)
            steps, waiting = [*steps, step], []
        elif word_pattern("manuals.caption").match(block.text):
            outline.unplaced.append((section.title, block))
        elif last and block.level > last.lead.level and not waiting:
            (last.warnings if is_warning(block) else last.details).append(block)
        elif leads and is_warning(block):
            waiting.append(block)
        elif last and (block.kind == "picture" or _carries_on(block, last, leads)):
            last.details.append(block)
        else:
            _list(outline, section, block)
    if steps:
        steps[-1].warnings += waiting
    outline.instructions += steps


def _carries_on(block: Block, last: Instruction, leads: list[Block]) -> bool:
    """Whether a block after a step is more about it. After the last numbered step, the document has gone on."""
    is_its_list = block.kind == "item" and (last.text.endswith(":") or block.number.isalpha())
    return block.kind != "row" and (last.lead is not leads[-1] or is_its_list)


def _is_nearer(warning: Block, before: Instruction, after: Instruction) -> bool:
    """Whether a warning between two steps is about the one before it. By custom it is about the one after."""
    stems = set(content_stems(warning.text))
    return len(stems & set(content_stems(before.text))) > len(stems & set(content_stems(after.text)))


def _list(outline: Outline, section: Section, block: Block) -> None:
    is_entry = block.kind in ("item", "row") or (block.kind == "paragraph" and block.text[-1] not in ".:!")
    is_parts_table = block.kind == "row" and all(
        column_of(block.columns, kind) is not None for kind in ("name", "quantity")
    )
    if is_warning(block) or (section.role == "safety" and block.kind in ("paragraph", "item")):
        outline.warnings.append(block)
    elif (
        is_entry and section.role in ("parts", "tools") and not command_in(block.text).count(" the ")
    ) or is_parts_table:
        is_tool = section.role == "tools" or word_pattern("manuals.a_tool").search(block.text.lower())
        (outline.tools if is_tool else outline.parts).append(block)
    else:
        outline.unplaced.append((section.title, block))
