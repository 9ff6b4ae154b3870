"""The question bank, and when each question is asked."""

from collections.abc import Sequence
from pathlib import Path

from procagent.datasets.csv_tables import read_table
from procagent.evaluation.scoring.trial import Question
from procagent_agent.dialogue.task_dialogue import LONGEST_UTTERANCE
from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import config_dir

SWITCH = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
Timetable = list[tuple[float, Question]]  # the questions for one recording, each with its time


def read_questions(path: Path | None = None) -> list[Question]:
    """The questions of that CSV file, or else of the shipped bank."""
    questions = []
    for place, cells in read_table(path or config_dir() / "study/questions.csv", ("text", "vision"), "a question list"):
        if cells["vision"].lower() not in SWITCH:
            raise InputError(f"{place}: vision is '{cells['vision'][:40]}'; write yes or no")
        if not 0 < len(cells["text"]) <= LONGEST_UTTERANCE:
            raise InputError(f"{place}: a question has 1 to {LONGEST_UTTERANCE} characters")
        questions.append(Question(cells["text"], SWITCH[cells["vision"].lower()], cells.get("category", "")))
    return questions


def timetables(questions: Sequence[Question], count: int, lengths_s: Sequence[float]) -> list[Timetable]:
    """A timetable for each recording: `count` questions, going round the bank, are dealt out and spread evenly."""
    asked = [questions[i % len(questions)] for i in range(count)]
    shares = (asked[i * count // len(lengths_s) : (i + 1) * count // len(lengths_s)] for i in range(len(lengths_s)))
    return [
        [(length_s * (i + 1) / (len(share) + 1), question) for i, question in enumerate(share)]
        for share, length_s in zip(shares, lengths_s, strict=True)
    ]
