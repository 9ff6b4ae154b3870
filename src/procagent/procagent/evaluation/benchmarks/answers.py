"""From a question to the first sentence of its answer, as ProcAgent ships and as the paper describes."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from statistics import median

from procagent.evaluation.study.asking import Asker, open_dialogue
from procagent.evaluation.study.questions import Question, read_questions
from procagent.offline.playback import Models, Playback
from procagent_agent.dialogue.task_dialogue import Dialogue
from procagent_fsm.engine.run import Tracking
from procagent_perception.frames import RecentFrames
from procagent_runtime.models.profiles import Profile

from .rig import Rig, Row

ASKED_AT_S = 20.0


def measure(rig: Rig) -> Iterator[Row]:
    """Only questions that both routed rightly count, so that neither gains by the other's mistakes."""
    bank = read_questions()
    state = [question for question in bank if question.category == "progress"][: rig.repeats + 1]
    visual = [question for question in bank if question.vision][: rig.repeats + 1]
    ours, papers = (_times(rig, profile, [*state, *visual]) for profile in (rig.ours, rig.paper))
    for name, questions, target in (("state_question", state, 20.0), ("visual_question", visual, 2.5)):
        if both := [question for question in questions if question in ours and question in papers]:
            ours_s, paper_s = (median(times[question] for question in both) for times in (ours, papers))
            yield Row(name, paper_s / ours_s, target, f"{ours_s:.3f} s against {paper_s:.2f} s, {len(both)} questions")
        else:
            yield Row(name, None, target, "no question was routed rightly by both")


def _times(rig: Rig, profile: Profile, questions: Sequence[Question]) -> dict[Question, float]:
    """All are asked at one step, after a first that is not timed. So the prompt cache holds as much as it ever can."""
    times = {}
    with closing(Models(rig.task, profile)) as models, closing(Asker(models)) as asker:
        warming = Question("Why is that?", False)
        for question, frame in zip((warming, *questions), rig.spread(len(questions) + 1), strict=True):
            recent = RecentFrames()
            recent.add(frame)
            answered = asker.ask(question, ASKED_AT_S, _midway(rig), recent)
            if answered.response_s and answered.looked == question.vision:
                times[question] = answered.response_s
    return times


def _midway(rig: Rig) -> Dialogue:
    playback = Playback(Models(rig.task, rig.ours), Tracking(), rig.case.labels)
    dialogue = open_dialogue(rig.task, playback.run.state())
    for observation in (seen for seen in playback.observations() if seen.t_s < ASKED_AT_S):
        for event in playback.take(observation):
            dialogue.on_event(event)
    return dialogue
