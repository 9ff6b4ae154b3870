"""Benchmarks of answering: the time from a question to its first sentence, as shipped and as in the paper."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from statistics import median

from procagent.evaluation.scoring.trial import Question
from procagent.evaluation.study.offline_agent import OfflineAgent, open_dialogue
from procagent.evaluation.study.questions import read_questions
from procagent.offline.models import Models
from procagent.offline.playback import Playback
from procagent_agent.dialogue.task_dialogue import Dialogue
from procagent_fsm.engine.run import Tracking
from procagent_perception.frames import RecentFrames
from procagent_runtime.models.profiles import Profile

from .workload import Row, Workload

ASKED_AT_S = 20.0


def measure(workload: Workload) -> Iterator[Row]:
    """The rows for state questions and visual ones. Both sides use the same models.

    Only questions that both routed rightly count, so that neither gains by the other's mistakes.
    """
    bank = read_questions()
    state = [question for question in bank if question.category == "progress"][: workload.repeats + 1]
    visual = [question for question in bank if question.vision][: workload.repeats + 1]
    ours, papers = (_times(workload, profile, [*state, *visual]) for profile in (workload.ours, workload.paper))
    for name, questions, target in (("state_question", state, 20.0), ("visual_question", visual, 2.5)):
        if both := [question for question in questions if question in ours and question in papers]:
            ours_s, paper_s = (median(times[question] for question in both) for times in (ours, papers))
            ours_right, paper_right = (sum(question in times for question in questions) for times in (ours, papers))
            detail = (
                f"{ours_s:.3f} s against {paper_s:.2f} s for the paper's method with the same models, on {len(both)} "
                f"questions; routed rightly: {ours_right} against {paper_right}, of {len(questions)}"
            )
            yield Row(name, paper_s / ours_s, target, detail)
        else:
            yield Row(name, None, target, "no question was routed rightly by both")


def _times(workload: Workload, profile: Profile, questions: Sequence[Question]) -> dict[Question, float]:
    """The response time of each question that is routed rightly.

    All are asked at one step, after a first that is not timed. So the prompt cache holds as much as it ever can.
    """
    times = {}
    with closing(Models(workload.task, profile)) as models, closing(OfflineAgent(models)) as agent:
        warming = Question("Why is that?", False)
        for question, frame in zip((warming, *questions), workload.spread(len(questions) + 1), strict=True):
            recent = RecentFrames()
            recent.add(frame)
            answered = agent.ask(question, ASKED_AT_S, _midway(workload), recent)
            if answered.response_s and answered.looked == question.vision:
                times[question] = answered.response_s
    return times


def _midway(workload: Workload) -> Dialogue:
    """A dialogue that has followed the build up to `ASKED_AT_S`."""
    playback = Playback(Models(workload.task, workload.ours), Tracking(), workload.case.labels)
    dialogue = open_dialogue(workload.task, playback.run.state())
    for observation in (seen for seen in playback.observations() if seen.t_s < ASKED_AT_S):
        for event in playback.take(observation):
            dialogue.on_event(event)
    return dialogue
