"""Routes utterances as the agent would, without the graph, for `procagent route`."""

from collections.abc import Iterator
from contextlib import closing

from procagent_agent.dialogue.session_context import SessionContext
from procagent_agent.dialogue.session_summary import SessionSummary
from procagent_agent.dialogue.task_dialogue import LONGEST_UTTERANCE
from procagent_agent.knowledge.responder import Responder
from procagent_agent.routing.intents import Intent, Route
from procagent_fsm.formats.task import Task
from procagent_fsm.history.run_state import RunState
from procagent_runtime.models.profiles import Profile

from .standard_input import input_lines


def route_lines(task: Task, profile: Profile) -> Iterator[tuple[str, Route]]:
    """Each line of standard input, with how it would be understood in the middle of a run."""
    situation = SessionSummary.of(SessionContext(task.procedure, RunState(task.procedure).state())).situation
    with closing(Responder(profile)) as responder:
        for text in input_lines():
            if len(text) > LONGEST_UTTERANCE:
                yield text, Route(Intent.ASIDE)
            else:
                yield text, responder.understand(text, situation)
