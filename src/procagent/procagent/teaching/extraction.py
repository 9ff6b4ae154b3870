"""The first stage of teaching: finds each take's steps and their times.

It goes by a take's labels, or else its narration, or else its picture alone.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import mean

import numpy as np

from procagent.datasets.step_files import Span
from procagent.jobs.progress import progress
from procagent_agent.wording.words import content_stems
from procagent_fsm.model.procedure import fold_label
from procagent_perception.encoders.vectors import Vectors
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed
from procagent_runtime.language import sentence, word_list, word_pattern, word_table

from . import narration, segmenting
from .findings import Action, Doubt, Findings, Quote, Take, at
from .merging import Item, merge
from .models import EmbeddedTake, TeachingModels

EARLY_S = 2.0  # narration that starts this long before a label still belongs to it
LONGEST_TITLE = 12


@dataclass
class Piece:
    """A stretch of one take, or all the stretches that share a label."""

    text: str = ""
    label: str = ""
    stretches: list[tuple[Take, float, float]] = field(default_factory=list)
    announcement: narration.Announcement | None = None


def extract(takes: Sequence[Take], models: TeachingModels) -> Findings:
    """The actions that the takes show, and when each take shows them."""
    unlabelled = any(take.labels is None for take in takes)
    embeddings = {take: models.embed_take(take.name, take.source) for take in takes if take.source and unlabelled}
    findings = Findings(spans={take: [] for take in takes})
    pieces = _labelled(takes, findings.doubts)
    for take in takes:
        if take.labels is None:
            pieces += _narrated(take, embeddings[take], findings.doubts) or [
                Piece(stretches=[(take, *stretch)]) for stretch in segmenting.unannounced(embeddings[take])
            ]
    groups = [[pieces[i] for i in group] for group in merge(_items(pieces, takes, embeddings, models))]
    _align_again(groups, embeddings)
    groups.sort(key=lambda group: mean(start_s for piece in group for _, start_s, _ in piece.stretches))
    for group in progress(groups, "naming the steps", len(groups)):
        if not _is_idling(group, embeddings):
            _add(findings, group, models)
    if not findings.actions:
        raise InputError(
            f"{takes[0].path}: no step can be found: no label lasts any time, none is announced, and nothing changes"
        )
    for take, spans in findings.spans.items():
        spans.sort(key=lambda span: (span.start_s, span.end_s))
        if take.labels is not None:
            _hear_labelled(findings, take)
        elif not narration.announcements(take.narration or ())[0]:
            findings.spans[take] = _joined(spans)
    return findings


def _labelled(takes: Sequence[Take], doubts: list[Doubt]) -> list[Piece]:
    pieces: dict[str, Piece] = {}
    for take in takes:
        for span in take.labels or ():
            if fold_label(span.label) in word_list("narration.idle_labels"):
                continue
            if span.end_s <= span.start_s:
                doubts.append(Doubt(f"'{span.label}' was left out of {at(take.name, span.start_s)}: it takes no time."))
            else:
                piece = pieces.setdefault(fold_label(span.label), Piece(_title_of(span.label), span.label))
                piece.stretches.append((take, span.start_s, span.end_s))
    return list(pieces.values())


def _title_of(label: str) -> str:
    text = " ".join(label.replace("_", " ").split())
    text = re.sub(r"^([^\W\d]+)\W+(?=\1\b)", "", text, flags=re.IGNORECASE)  # a category, then a text that repeats it
    if text.isupper():
        return text.lower()
    return text if text[1:2].isupper() else text[0].lower() + text[1:]


def _narrated(take: Take, embedded: EmbeddedTake, doubts: list[Doubt]) -> list[Piece]:
    said, unused = narration.announcements(take.narration or ())
    doubts += [
        Doubt(f"'{one.text}' ({at(take.name, one.start_s)}) was taken for neither a step nor advice.") for one in unused
    ]
    if not said:
        return []
    cuts = segmenting.announced(embedded, [one.said.start_s for one in said], said[-1].ended_s)
    return [Piece(one.phrase, "", [(take, a, b)], one) for one, a, b in zip(said, cuts, cuts[1:], strict=False)]


def _align_again(groups: Sequence[Sequence[Piece]], embeddings: Mapping[Take, EmbeddedTake]) -> None:
    """Cuts each narrated take again, by what its steps look like in the other takes."""
    announced: dict[Take, list[tuple[Piece, narration.Announcement, Vectors | None]]] = defaultdict(list)
    for group in groups:
        for piece in group:
            if piece.announcement:
                take = piece.stretches[0][0]
                elsewhere = [stretch for other in group for stretch in other.stretches if stretch[0] is not take]
                announced[take].append((piece, piece.announcement, _looks(elsewhere, embeddings)))
    for take, rows in announced.items():
        pieces, said, expected = zip(*sorted(rows, key=lambda row: row[1].said.start_s), strict=True)
        cuts = segmenting.announced(embeddings[take], [one.said.start_s for one in said], said[-1].ended_s, expected)
        for piece, stretch in zip(pieces, pairwise(cuts), strict=True):
            piece.stretches = [(take, *stretch)]


def _looks(stretches: Sequence[tuple[Take, float, float]], embeddings: Mapping[Take, EmbeddedTake]) -> Vectors | None:
    seen = [v for take, a, b in stretches if take in embeddings and (v := embeddings[take].between(a, b)) is not None]
    return np.asarray(np.mean(seen, axis=0)) if seen else None


def _items(
    pieces: Sequence[Piece], takes: Sequence[Take], embeddings: Mapping[Take, EmbeddedTake], models: TeachingModels
) -> list[Item]:
    starts: dict[Take, list[float]] = defaultdict(list)
    for take, start_s, _ in (stretch for piece in pieces for stretch in piece.stretches):
        starts[take].append(start_s)
    texts = sorted({piece.text for piece in pieces} - {""})
    meanings = dict(zip(texts, models.meanings(texts), strict=True)) if texts else {}
    items = []
    for piece in pieces:
        place = mean((sum(s < a for s in starts[take]) + 0.5) / len(starts[take]) for take, a, _ in piece.stretches)
        looks = _looks(piece.stretches, embeddings)
        numbers = frozenset(takes.index(take) for take, _, _ in piece.stretches)
        items.append(Item(numbers, place, piece.text, meanings.get(piece.text), looks, bool(piece.label)))
    return items


def _is_idling(group: Sequence[Piece], embeddings: Mapping[Take, EmbeddedTake]) -> bool:
    """Whether the group is the workspace at rest: what a silent take both begins and ends with."""
    if any(piece.text for piece in group):
        return False
    stretches = [stretch for piece in group for stretch in piece.stretches]
    opening = {take for take, start_s, _ in stretches if start_s <= embeddings[take].times_s[0]}
    return any(take in opening and end_s > embeddings[take].times_s[-1] for take, _, end_s in stretches)


def _add(findings: Findings, group: Sequence[Piece], models: TeachingModels) -> None:
    labelled = sorted((piece for piece in group if piece.label), key=lambda piece: -len(piece.stretches))
    action = Action(labelled[0].text, [piece.label for piece in labelled]) if labelled else _named(group, models)
    key, twins = action.title, 1
    while key in findings.actions:
        twins += 1
        key = sentence("step_titles.later_part", title=action.title, number=twins)
    action.title, findings.actions[key] = key, action
    if len(labelled) > 1:
        findings.doubts.append(
            Doubt(f"The labels {listed([repr(x) for x in action.labels])} were taken as one step.", key)
        )
    wordings = Counter(
        take for take, _ in {(piece.stretches[0][0], piece.text) for piece in group if piece.announcement}
    )
    if max(wordings.values(), default=0) > 1:
        findings.doubts.append(Doubt("Different words in one take were taken for this step done again.", key))
    if action.looks_like:
        findings.doubts.append(
            Doubt("Nobody labelled or announced it, so the vision model named it. Check its title.", key)
        )
    for piece in group:
        for take, start_s, end_s in piece.stretches:
            findings.spans[take].append(Span(start_s, end_s, key))
            if heard := piece.announcement:
                action.announcements.append(Quote(take.name, heard.said.start_s, heard.said.text))
                action.advice += [Quote(take.name, remark.start_s, remark.text) for remark in heard.advice]


def _named(group: Sequence[Piece], models: TeachingModels) -> Action:
    if texts := [piece.text for piece in group if piece.text]:
        # The wording that agrees most with the others is the least likely to be misheard.
        votes = Counter(stem for text in texts for stem in set(content_stems(text)))
        best = max(texts, key=lambda t: (_is_instruction(t), sum(votes[s] - 1.1 for s in set(content_stems(t)))))
        return Action(_instruction(best, models))
    take, start_s, end_s = max((piece.stretches[0] for piece in group), key=lambda stretch: stretch[2] - stretch[1])
    assert take.source is not None
    seen = models.name(take.source, (start_s + end_s) / 2).rstrip(".")
    return Action(_instruction(seen, models, True), looks_like=seen[0].lower() + seen[1:])


def _is_instruction(text: str) -> bool:
    return not word_pattern("narration.no_instruction").match(text)


def _instruction(text: str, models: TeachingModels, is_description: bool = False) -> str:
    """A step's title. The writer model's wording is taken only if it keeps to what was said, its verb aside."""
    text = word_pattern("narration.after_the_title").split(text)[0]
    if is_description or not _is_instruction(text):
        written = models.reword(text).strip().partition("\n")[0].strip(' ."').lower()
        stems = content_stems(written)
        if stems and set(stems[1:]) <= set(content_stems(text)) and _is_instruction(written):
            text = written
    changes = word_table("narration.pronoun_changes")
    text = re.sub(r"\w+", lambda word: changes.get(word[0], word[0]), text.lower())
    return " ".join(text.split()[:LONGEST_TITLE])


def _hear_labelled(findings: Findings, take: Take) -> None:
    """Gives each sentence of a labelled take's narration to the step during which it was said."""
    for said, _ in narration.split(take.narration or ()):
        during = [span for span in findings.spans[take] if span.start_s - EARLY_S <= said.start_s < span.end_s]
        if during and not narration.is_chatter(said.text.lower()):
            action, quote = findings.actions[during[-1].label], Quote(take.name, said.start_s, said.text)
            is_first = all(other.take != take.name for other in action.announcements)
            (action.announcements if is_first else action.advice).append(quote)


def _joined(spans: Sequence[Span]) -> list[Span]:
    joined: list[Span] = []
    for span in spans:
        if joined and (joined[-1].label, joined[-1].end_s) == (span.label, span.start_s):
            span = Span(joined.pop().start_s, span.end_s, span.label)
        joined.append(span)
    return joined
