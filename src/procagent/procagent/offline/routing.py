"""Routes utterances as the agent would, without the graph, for `procagent route`."""

import io
from collections.abc import Iterator
from contextlib import closing

from procagent_agent.dialogue.session_context import SessionContext
from procagent_agent.dialogue.session_summary import SessionSummary
from procagent_agent.dialogue.task_dialogue import LONGEST_UTTERANCE
from procagent_agent.knowledge.responder import Responder
from procagent_agent.routing.claims import claim_in
from procagent_agent.routing.intents import Intent, Route
from procagent_fsm.formats.task import Task
from procagent_fsm.history.run_state import RunState
from procagent_runtime.models.profiles import Profile


def route_lines(task: Task, profile: Profile) -> Iterator[tuple[str, Route]]:
    """Each line of standard input, with how it would be understood in the middle of a run."""
    situation = SessionSummary.of(SessionContext(task.procedure, RunState(task.procedure).state())).situation
    with closing(Responder(profile)) as responder:
        for text in _input_lines():
            if len(text) > LONGEST_UTTERANCE:
                yield text, Route(Intent.ASIDE)
            elif claim_in(text, task.procedure):
                yield text, Route(Intent.CORRECT)
            else:
                yield text, responder.understand(text, situation)


def _input_lines() -> Iterator[str]:
    """The lines of standard input as they come, so that it can be used by hand.

    UTF-16 is known by its byte-order mark.
    """
    buffered = io.BufferedReader(io.FileIO(0, closefd=False))
    encoding = "utf-16" if buffered.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    for line in io.TextIOWrapper(buffered, encoding, errors="replace"):
        yield line.removesuffix("\n")
