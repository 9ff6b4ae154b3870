"""What a command comes to. One that loses progress may first be put back to the person as a question."""

from dataclasses import replace

from procagent_agent.routing.intents import LOSES_PROGRESS, Clause, Intent, Route
from procagent_agent.wording import phrases
from procagent_agent.wording.mentions import mentioned
from procagent_agent.wording.words import plain, words_in
from procagent_fsm.model.procedure import Step
from procagent_runtime.language import sentence, word_pattern

from . import announcements, state_answers
from .effects import Claim, Command, Heard, Response
from .session_context import SessionContext
from .task_progress import TaskProgress


def response_to(request: Clause, heard: Heard, context: SessionContext, outdated: bool, is_certain: bool) -> Response:
    """A command is `outdated` if the step has changed since they began to say it."""
    intent, progress = request.route.intent, context.progress
    route = replace(request.route, confirm=request.route.confirm or (intent in LOSES_PROGRESS and not is_certain))
    if intent is Intent.NEXT and progress.state.paused:
        return Response((Command(Intent.RESUME),))
    if intent is Intent.RESUME and not progress.state.paused:
        return Response(reply=state_answers.instruction(progress))
    if intent is not Intent.NEXT:
        return Response(
            (Command(intent),), question=confirmation(route, replace(heard, text=request.text), progress, outdated)
        )
    step = due(progress)
    if (progress.in_hand or progress.state.checking) and not outdated:
        question = "" if is_certain or not step else sentence("reports.is_done", step=step.title)
        return Response((Command(intent),), question=question)
    # With no step under way, they want the next instruction. If they have had it, the camera missed their work.
    if context.is_instructed and not outdated and step and not step.needs_proof:
        claim = Claim(step.id, progress.state.of(step.id).begun + 1)
        return Response((claim,), question=announcements.unseen_step(step, claim.count))
    context.is_instructed = True
    return Response(reply=state_answers.instruction(progress))


def due(progress: TaskProgress) -> Step | None:
    """The step that "this step" means, if any."""
    if progress.state.checking and not progress.in_hand:
        return None  # it is complete, and skipping it only moves on
    steps = phrases.major([*filter(None, [progress.in_hand]), *progress.ahead])
    return steps[0] if steps else None


def confirmation(route: Route, heard: Heard, progress: TaskProgress, outdated: bool) -> str:
    """The question to ask before a command. Empty if it can simply be done."""
    intent, text, step = route.intent, plain(heard.text), due(progress)
    if intent in (Intent.PAUSE, Intent.RESUME) and route.confirm:
        return sentence("commands.confirm_pause" if intent is Intent.PAUSE else "commands.confirm_resume")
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
