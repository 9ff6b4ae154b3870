"""Deciding whether a command that loses progress is first put back to the person as a question."""

from procagent_agent.routing.intents import LOSES_PROGRESS, Intent, Route
from procagent_agent.wording import phrases
from procagent_agent.wording.mentions import mentioned
from procagent_agent.wording.words import plain, words_in
from procagent_fsm.model.procedure import Step
from procagent_runtime.language import sentence, word_pattern

from .effects import Heard
from .task_progress import TaskProgress


def due(progress: TaskProgress) -> Step | None:
    """The step that "this step" means, if any."""
    if progress.state.checking and not progress.in_hand:
        return None  # it is complete, and skipping it only moves on
    steps = phrases.major([*filter(None, [progress.in_hand]), *progress.ahead])
    return steps[0] if steps else None


def confirmation(route: Route, heard: Heard, progress: TaskProgress, outdated: bool) -> str:
    """The question to ask before a command. Empty if it can simply be done.

    A command is `outdated` if the step has changed since they began to say it.
    """
    intent, text, step = route.intent, plain(heard.text), due(progress)
    if intent not in LOSES_PROGRESS:
        return ""
    named, short = mentioned(text, progress.procedure), len(words_in(text)) <= 2
    unsure = route.confirm or (short and text.endswith("?"))
    if intent is Intent.STOP:
        # It cannot be undone, and in a room "stop" is as often meant for a child, or for the agent's talking.
        explicit = word_pattern("requests.the_run").search(text) or (short and not heard.spoken)
        return sentence("commands.confirm_stop") if unsure or not explicit else ""
    if intent is Intent.RESTART:
        partial = named or word_pattern("requests.this_part").search(text)
        return sentence("commands.confirm_restart") if unsure or partial else ""
    if intent is Intent.UNDO:
        return sentence("commands.confirm_undo") if unsure or (outdated and heard.spoken) else ""
    if step and named and step not in named:
        return sentence("commands.confirm_skip_of_due_step", step=step.title)
    if step and (unsure or (outdated and heard.spoken)):
        return sentence("commands.confirm_skip", step=step.title)
    return ""
