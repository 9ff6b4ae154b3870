"""When a command is put back to the person as a question."""

import re

from procagent_agent.routing.intents import LOSES_PROGRESS, Intent, Route
from procagent_agent.wording import phrases
from procagent_agent.wording.mentions import mentioned
from procagent_agent.wording.words import plain, words_in
from procagent_fsm.model.procedure import Step

from .allowed_steps import AllowedSteps
from .effects import Heard

THE_RUN = re.compile(r"\b(?:guid\w+|replay|session|run|procedure|task|instructions|walkthrough|tutorial)\b")


def due(allowed_steps: AllowedSteps) -> Step | None:
    """What "this step" means."""
    if allowed_steps.state.checking and not allowed_steps.in_hand:
        return None  # it is proven, and skipping it only moves on
    steps = phrases.major([*filter(None, [allowed_steps.in_hand]), *allowed_steps.ahead])
    return steps[0] if steps else None


def confirmation(route: Route, heard: Heard, allowed_steps: AllowedSteps, outdated: bool) -> str:
    """Empty if it can simply be done. A command is `outdated` if the step has changed since they began to say it."""
    intent, text, step = route.intent, plain(heard.text), due(allowed_steps)
    if intent not in LOSES_PROGRESS:
        return ""
    named, short = mentioned(text, allowed_steps.procedure), len(words_in(text)) <= 2
    unsure = route.confirm or (short and text.endswith("?"))
    if intent is Intent.STOP:
        # It cannot be undone, and in a room "stop" is as often meant for a child, or for the agent's talking.
        explicit = THE_RUN.search(text) or (short and not heard.spoken)
        return "Do you want to end this run?" * (unsure or not explicit)
    if intent is Intent.RESTART:
        partial = bool(named or re.search(r"\bthis (?:step|one|part|bit)\b", text))
        return "Do you want to start the whole task again?" * (unsure or partial)
    if intent is Intent.UNDO:
        return "Do you want me to take back the last step?" * (unsure or (outdated and heard.spoken))
    other = bool(named) and step not in named
    if step and (unsure or other or (outdated and heard.spoken)):
        return "I can only skip the step that is due. " * other + f"Do you want to skip the step to {step.title}?"
    return ""
