"""Asks the vision model for a frame's caption and parses its response, for recording and for evaluation alike."""

import json
import re
from dataclasses import dataclass

import numpy as np

from procagent_runtime.errors import ModelError
from procagent_runtime.io.images import Pixels
from procagent_runtime.io.sentence_splitter import sentences
from procagent_runtime.language import prompt
from procagent_runtime.models.chat.model import ChatModel, Schema, Turn, Wanted, always

INITIAL, UNCHANGED = "Initial observation", "Nothing has changed."
KEYS = ("activity", "phase", "caption", "delta")
NAME: Schema = {"type": "string", "minLength": 3, "maxLength": 60}
SENTENCE_TOKENS = 56
KEPT_CHARACTERS = 1000
MOST_TOKENS = 320


@dataclass(frozen=True)
class Caption:
    """What a frame shows, what has changed since the last (`delta`), and the activity and phase that it belongs to."""

    activity: str
    phase: str
    caption: str
    delta: str


def ask(
    model: ChatModel, earlier: Pixels | None, current: Pixels, names: tuple[str, str] | None, wanted: Wanted = always
) -> str:
    """The raw response. `names` are the last activity and phase.

    The two sentences are drafted first, in prose: inside JSON a small model writes nonsense, and this way the old
    names cannot steer them. The model keeps the images between questions, so those cost little.
    """
    images, image = ((current,), "this image") if earlier is None else ((earlier, current), "the second image")

    def drafted(question: str, shown: tuple[Pixels, ...]) -> Schema:
        pieces = model.stream([Turn("user", question, shown)], SENTENCE_TOKENS, wanted)
        return {"const": next(sentences(pieces), "")}

    texts = {"caption": drafted(prompt("caption"), (current,))}
    if earlier is None or np.array_equal(earlier, current):
        texts["delta"] = {"const": INITIAL if earlier is None else UNCHANGED}
    else:
        texts["delta"] = drafted(prompt("delta"), images)
    texts |= {"activity": NAME, "phase": NAME}
    schema = {"type": "object", "properties": texts, "required": list(texts), "additionalProperties": False}
    hint = ""
    if names:
        activity, phase = (json.dumps(name[:80], ensure_ascii=False) for name in names)
        hint = " " + prompt("grouping_names").format(activity=activity, phase=phase)
    question = prompt("grouping").format(image=image, names=hint)
    return "".join(model.stream([Turn("user", question, images)], MOST_TOKENS, wanted, schema))


def parse(response: str) -> Caption:
    """The caption in a raw response. Raises ModelError if that is malformed."""
    fenced = re.fullmatch(r"```(?:json)?\s*(.*?)\s*```", response.strip(), re.DOTALL)
    try:
        data = json.loads(fenced[1] if fenced else response, strict=False)
    except ValueError:
        data = None
    if isinstance(data, dict) and data.keys() == set(KEYS):
        texts = {key: text.strip()[:KEPT_CHARACTERS] for key, text in data.items() if isinstance(text, str)}
        if len(texts) == len(KEYS) and all(texts.values()):
            return Caption(**texts)
    raise ModelError(f"the response is not a JSON object of four texts, {', '.join(KEYS)}: {response}")
