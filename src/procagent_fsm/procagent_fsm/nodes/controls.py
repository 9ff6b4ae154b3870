"""The services with which the person, or a program on their behalf, acts on a run."""

from collections.abc import Callable
from typing import Any

from procagent_fsm.engine.run import Run
from procagent_fsm.model.events import Event
from procagent_msgs.srv import Answer, Control, Correct, GiveValue, SetTimer, TakeBack
from procagent_runtime.ros import names

Act = Callable[[Run, Any], list[Event]]

# By name: the service's type, and what its request does.
CONTROLS: dict[str, tuple[Any, Act]] = {
    names.ANSWER: (Answer, lambda run, request: run.answer(request.question_id, request.yes)),
    names.CORRECT: (Correct, lambda run, request: run.correct(request.step, request.count)),
    names.GIVE_VALUE: (GiveValue, lambda run, request: run.give_value(request.value, request.step)),
    names.TAKE_BACK: (TakeBack, lambda run, request: run.take_back(request.step, request.times)),
    names.SET_TIMER: (SetTimer, lambda run, request: run.set_timer(request.seconds)),
    names.NEXT: (Control, lambda run, _: run.next()),
    names.SKIP: (Control, lambda run, _: run.skip()),
    names.RESTART: (Control, lambda run, _: run.restart()),
    names.STOP: (Control, lambda run, _: run.stop()),
    names.UNDO: (Control, lambda run, _: run.undo()),
    names.PAUSE: (Control, lambda run, _: run.pause()),
    names.RESUME: (Control, lambda run, _: run.resume()),
}
