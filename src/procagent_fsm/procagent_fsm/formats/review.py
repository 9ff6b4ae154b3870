"""What a taught task was made from, for programs that show it beside its source: review.json."""

from pathlib import Path

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from procagent_runtime.errors import InputError
from procagent_runtime.io.files import replace_whole
from procagent_runtime.io.text import read_bytes

REVIEW_DATA = "review.json"


class Passage(BaseModel):
    """Words of the document or the narrator, and where they are."""

    text: str
    place: str


class StepSource(BaseModel):
    """What one step was made from, and what to check about it."""

    passages: list[Passage] = Field(default_factory=list)
    doubts: list[str] = Field(default_factory=list)


class Label(BaseModel):
    """A stretch of a take that shows a step."""

    start_s: FiniteFloat = Field(ge=0)
    end_s: FiniteFloat
    step: str


class Review(BaseModel):
    """The contents of review.json. The defaults are those of a task that was written by hand."""

    format: int = 1
    steps: dict[str, StepSource] = Field(default_factory=dict)
    takes: dict[str, list[Label]] = Field(default_factory=dict)  # by the name of the recording's file or folder
    doubts: list[str] = Field(default_factory=list)  # about no one step
    advice: list[str] = Field(default_factory=list)  # on what to record next
    changes: list[str] = Field(default_factory=list)  # that the document's last revision made
    unplaced: list[Passage] = Field(default_factory=list)  # what the document has in no step

    @classmethod
    def read(cls, folder: Path) -> "Review":
        if not (path := folder / REVIEW_DATA).exists():
            return cls()
        try:
            return cls.model_validate_json(read_bytes(path))
        except ValidationError:
            raise InputError(f"{path}: this file is damaged; delete it") from None

    def write(self, folder: Path) -> None:
        replace_whole(folder / REVIEW_DATA, self.model_dump_json(indent=1).encode())
