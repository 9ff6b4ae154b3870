"""The chat back end that calls a llama.cpp server, through its OpenAI-style chat route."""

import base64
import json
import math
import time
import urllib.error
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from typing import Any

from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.io.images import encode_png
from procagent_runtime.models.profiles import ChatSettings

from .model import Schema, Turn, Wanted, always

CHAT = "/v1/chat/completions"
TOP_TOKENS = 50
CHOICE_TOKENS = 16
LARGEST_ANSWER = 1_000_000


class ServerChat:
    """A `ChatModel` on a server. The server puts a model's reasoning in `reasoning_content`, which is never read."""

    device = "a server"

    def __init__(self, settings: ChatSettings) -> None:
        self._url = settings.url.rstrip("/").removesuffix("/v1")
        self._deadline_s = settings.deadline_s
        self._image_px = settings.model.gguf.image_px if settings.model.gguf else None
        self._reasoning_tokens = settings.model.gguf.reasoning_tokens if settings.model.gguf else 0
        # Frames go to the named server and nowhere else, whatever proxy the environment sets.
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with self._open("/health") as response:
                json.loads(response.read(LARGEST_ANSWER))
        except ModelError as error:
            raise InputError(f"{error}; start llama-server, or take `url` out of the profile") from None

    def stream(
        self, turns: Sequence[Turn], max_tokens: int, wanted: Wanted = always, schema: Schema | None = None
    ) -> Iterator[str]:
        deadline, spoke = time.monotonic() + self._deadline_s, False
        with self._open(CHAT, self._body(turns, max_tokens, stream=True, **_form(schema))) as response:
            for line in iter(lambda: response.readline(LARGEST_ANSWER), b""):
                if not wanted() or time.monotonic() > deadline:
                    raise ModelError(f"gave up on the server at {self._url}")  # hanging up stops it too
                if line.startswith(b"data: {"):
                    choice = self._choice(json.loads(line.removeprefix(b"data: ")))
                    if text := _content(choice.get("delta")):
                        spoke = True
                        yield text
                    if choice.get("finish_reason"):
                        if choice["finish_reason"] == "length" and not spoke:
                            raise ModelError(f"the model at {self._url} was cut off before it answered")
                        return
        raise ModelError(f"the server at {self._url} stopped in the middle of its answer")

    def choose(self, turns: Sequence[Turn], options: Sequence[str]) -> list[float]:
        if self._reasoning_tokens:
            return self._choose_after_reasoning(turns, options)
        choice = self._complete(turns, 1, logprobs=True, top_logprobs=TOP_TOKENS)
        try:
            top = [
                (x["token"].strip(), math.exp(x["logprob"])) for x in choice["logprobs"]["content"][0]["top_logprobs"]
            ]
        except (LookupError, TypeError, AttributeError, OverflowError):
            raise ModelError(f"the server at {self._url} gave no token probabilities") from None
        weights = [sum(p for token, p in top if token.lower() == word.lower()) for word in options]
        if not 0 < sum(weights) < math.inf:
            raise ModelError(f"the server at {self._url} answered with none of {', '.join(options)}")
        return [weight / sum(weights) for weight in weights]

    def prime(self, turns: Sequence[Turn]) -> None:
        self._complete(turns, 1)

    def close(self) -> None:
        self._opener.close()

    def _choose_after_reasoning(self, turns: Sequence[Turn], options: Sequence[str]) -> list[float]:
        choice = self._complete(turns, CHOICE_TOKENS, **_form({"enum": list(options)}))
        word = _content(choice.get("message")).strip().strip('"')
        if choice.get("finish_reason") == "length" or word not in options:
            raise ModelError(f"the model at {self._url} was cut off before it answered")
        return [float(word == option) for option in options]

    def _body(self, turns: Sequence[Turn], max_tokens: int, **options: object) -> dict[str, object]:
        if self._reasoning_tokens:
            options |= {"reasoning_format": "auto", "chat_template_kwargs": {"reasoning_effort": "low"}}
        messages, most = [_message(turn, self._image_px) for turn in turns], max_tokens + self._reasoning_tokens
        return {"messages": messages, "max_tokens": most, "temperature": 0, "cache_prompt": True, **options}

    def _complete(self, turns: Sequence[Turn], max_tokens: int, **options: object) -> dict[str, Any]:
        with self._open(CHAT, self._body(turns, max_tokens, **options)) as response:
            return self._choice(json.loads(response.read(LARGEST_ANSWER)))

    def _choice(self, answer: Any) -> dict[str, Any]:
        try:
            return dict(answer["choices"][0])
        except (LookupError, TypeError, ValueError):
            raise ModelError(f"the server at {self._url} gave no chat completion") from None

    @contextmanager
    def _open(self, route: str, body: object = None) -> Iterator[HTTPResponse]:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self._url + route, data, {"Content-Type": "application/json"})
        try:
            with self._opener.open(request, timeout=self._deadline_s) as response:
                yield response
        except urllib.error.HTTPError as error:
            detail = " ".join(error.read(200).decode(errors="replace").split())
            raise ModelError(f"the server at {self._url} answered {error.code}: {detail}") from None
        except (OSError, HTTPException, ValueError, RecursionError) as error:
            raise ModelError(f"no answer from the server at {self._url} ({getattr(error, 'reason', error)})") from None


def _content(part: object) -> str:
    text = part.get("content") if isinstance(part, dict) else None
    # No message can carry a NUL or half of a surrogate pair.
    return text.replace("\0", "").encode(errors="replace").decode() if isinstance(text, str) else ""


def _form(schema: Schema | None) -> dict[str, object]:
    # Unlike a raw grammar, `response_format` leaves the reasoning channel alone.
    form = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
    return {"response_format": form} if schema else {}


def _message(turn: Turn, image_px: int | None) -> dict[str, object]:
    if not turn.images:
        return {"role": turn.role, "content": turn.plain_text}
    files = (encode_png(image) for image in turn.images_within(image_px))
    urls = (f"data:image/png;base64,{base64.b64encode(file).decode()}" for file in files)
    parts = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return {"role": turn.role, "content": [*parts, {"type": "text", "text": turn.plain_text}]}
