"""Plays a scenario's actions against a graph, and keeps its record."""

import hashlib
import json
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from procagent_fsm.model.patterns import matches
from procagent_runtime.io.images import Pixels, encode_png

from .manifest import Action, Scenario

READY_S = 600.0
Waiting = Generator[None, None, None]


class Aborted(Exception):
    """A check failed, and the later ones would mean nothing."""


@dataclass(frozen=True)
class Reply:
    """The agent's reply to a typed request, with the tools that it called."""

    text: str
    tools: list[str]
    arguments: list[object]


class GraphInputs(Protocol):
    """Where a scenario sends its images and typed requests: in practice, a ROS node."""

    def show(self, pixels: Pixels) -> None: ...

    def say(self, text: str) -> None: ...


class ScenarioPlayer:
    """Plays one scenario, and writes its events and result.

    The node reports what happens through the `on_` methods, and calls `proceed` until that is false.
    """

    def __init__(self, scenario: Scenario, sha256: str, output: Path, echo: Callable[[dict[str, Any]], None]) -> None:
        self._scenario, self._sha256, self._output, self._echo = scenario, sha256, output, echo
        self._started_s = time.monotonic()
        self._speech: list[str] = []
        self._answers: list[str] = []
        self._replies: list[Reply] = []
        self._passed = self._failed = 0
        self._steps: Waiting | None = None
        self._is_over = False

    def proceed(self, graph: GraphInputs) -> bool:
        """Play on until something must be waited for. False once the scenario is over."""
        self._steps = self._steps or self._play(graph)
        try:
            next(self._steps)
        except StopIteration:
            self._is_over = True
        except Aborted as error:
            self._is_over, self._failed = True, self._failed + 1
            self._record("error", message=str(error))
        return not self._is_over

    def on_speech(self, text: str) -> None:
        self._speech.append(text)
        self._record("speech", text=text)

    def on_answer(self, question: str, answer: str, of_this_image: bool) -> None:
        if of_this_image:
            self._answers.append(answer.strip())
        self._record("vision", question=question, answer=answer)

    def on_reply(self, reply: Reply) -> None:
        self._replies.append(reply)
        self._record("model", tools=reply.tools, arguments=reply.arguments, text=reply.text)

    def conclude(self) -> dict[str, Any]:
        """Write result.json, and return what it holds."""
        if not self._is_over:
            self._record("error", message="the graph stopped before the scenario's end")
        result = {
            "passed": self._is_over and not self._failed,
            "checks_passed": self._passed,
            "checks_failed": self._failed,
            "guide_sha256": self._sha256,
            "elapsed_s": round(time.monotonic() - self._started_s, 2),
            "camera": "fixture images",
            "input": "typed text",
        }
        (self._output / "result.json").write_text(json.dumps(result, indent=2) + "\n")
        return result

    def _play(self, graph: GraphInputs) -> Waiting:
        yield from _until(lambda: bool(self._speech), READY_S, "the agent did not become ready")
        for action in self._scenario.manifest.actions:
            if action.action == "image":
                pixels = self._scenario.image(action)
                self._answers.clear()
                graph.show(pixels)
                digest = hashlib.sha256(encode_png(pixels)).hexdigest()
                self._record("image", name=action.scene or action.path, sha256=digest)
            elif action.action == "say":
                yield from self._say(graph, action)
            elif action.action == "observe":
                yield from self._observe(action)
            else:
                yield from self._wait_for_speech(action)

    def _say(self, graph: GraphInputs, action: Action) -> Waiting:
        self._speech.clear()
        self._replies.clear()
        self._record("user", text=action.text)
        graph.say(action.text)
        yield from _until(lambda: bool(self._replies), action.timeout_s, f"no reply to '{action.text}'")
        reply, faults = self._replies[0], []
        if not matches(action.expect, reply.text, anywhere=True):
            faults.append(f"the reply does not match '{action.expect}'")
        if action.tools is not None and reply.tools != list(action.tools):
            faults.append(f"the tools were {reply.tools}, not {list(action.tools)}")
        elif action.tools is not None and action.arguments is not None and reply.arguments != list(action.arguments):
            faults.append(f"the arguments were {json.dumps(reply.arguments)}, not {json.dumps(action.arguments)}")
        self._check(action, "; ".join(faults))

    def _observe(self, action: Action) -> Waiting:
        def wrong() -> list[str]:
            return [answer for answer in self._answers if answer not in action.answers]

        cause = f"fewer than {action.count} visual answers came"
        yield from _until(lambda: len(self._answers) >= action.count or bool(wrong()), action.timeout_s, cause)
        if wrong():
            raise Aborted(f"the visual answer '{wrong()[0]}' is not one of {list(action.answers)}")
        self._check(action, "")

    def _wait_for_speech(self, action: Action) -> Waiting:
        cause = f"nothing like '{action.expect}' was said"
        yield from _until(lambda: matches(action.expect, " ".join(self._speech), True), action.timeout_s, cause)
        self._check(action, "")

    def _check(self, action: Action, fault: str) -> None:
        if fault:
            self._failed += 1
        else:
            self._passed += 1
        self._record("check", action=action.action, passed=not fault, message=fault)

    def _record(self, kind: str, **details: object) -> None:
        event = {"elapsed_s": round(time.monotonic() - self._started_s, 3), "kind": kind, **details}
        with (self._output / "events.jsonl").open("a", encoding="utf-8") as file:
            print(json.dumps(event, ensure_ascii=False), file=file)
        self._echo(event)


def _until(condition: Callable[[], bool], timeout_s: float, cause: str) -> Waiting:
    deadline_s = time.monotonic() + timeout_s
    while not condition():
        if time.monotonic() > deadline_s:
            raise Aborted(f"{cause} in {timeout_s:g} s")
        yield
