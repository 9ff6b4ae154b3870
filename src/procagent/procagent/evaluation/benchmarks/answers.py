"""Benchmarks of answering: the time from a question to its first sentence, as shipped and as in the paper."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from statistics import median

from procagent.evaluation.scoring.trial import Answered, Question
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
# Model-written, each with what a right answer holds. The paper's design is shown the steps that answer them.
OF_THE_NOTES = {
    "Which way do I turn the leg?": "(?<!counter)(?<!counter-)(?<!anti)(?<!anti-)clockwise",
    "What should I lay the table top on?": "rug",
    "What do I do if a leg goes in crooked?": "unscrew",
    "What happens if I tighten a leg too hard?": "strip",
    "What is wrong with working on a hard floor?": "scratch",
    "What kind of screw goes in the leg?": "double.ended",
    "What happens if I start a leg at an angle?": "thread",
    "How tight should the leg be?": "snug",
}


def measure(workload: Workload) -> Iterator[Row]:
    """The rows for state questions and visual ones. Both sides use the same models, run in the same way.

    Only questions that both routed rightly count, so that neither gains by the other's mistakes.
    """
    bank = read_questions()
    state = [question for question in bank if question.category == "progress"][: workload.repeats + 1]
    visual = [question for question in bank if question.vision][: workload.repeats + 1]
    ours, papers = (
        _routed_rightly(_answers(workload, one, [*state, *visual])) for one in (workload.ours, workload.paper)
    )
    for name, questions, target in (("state_question", state, 20.0), ("visual_question", visual, 4.0)):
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


def notes_question(workload: Workload) -> Iterator[Row]:
    """Questions that the task's knowledge answers. One that either side takes to the camera is not timed."""
    questions = [Question(text, False) for text in OF_THE_NOTES][: 2 * workload.repeats]
    sides = [_answers(workload, profile, questions) for profile in (workload.ours, workload.paper)]
    ours, papers = map(_routed_rightly, sides)
    if not (both := [question for question in questions if question in ours and question in papers]):
        yield Row("notes_question", None, 10.0, "no question was routed rightly by both")
        return
    ours_s, paper_s = (median(times[question] for question in both) for times in (ours, papers))
    ours_right, paper_right = (
        sum(bool(re.search(OF_THE_NOTES[one.question.text], one.text.lower())) for one in side) for side in sides
    )
    detail = (
        f"{ours_s:.3f} s against {paper_s:.2f} s for the paper's method, on {len(both)} questions; "
        f"answers that hold the fact: {ours_right} against {paper_right}, of {len(questions)}"
    )
    yield Row("notes_question", paper_s / ours_s if ours_right >= paper_right else None, 10.0, detail)


def _routed_rightly(answers: Sequence[Answered]) -> dict[Question, float]:
    """The response time of each question that was routed rightly."""
    return {one.question: one.response_s for one in answers if one.response_s and one.looked == one.question.vision}


def _answers(workload: Workload, profile: Profile, questions: Sequence[Question]) -> list[Answered]:
    """All are asked at one step, after a first that is left out. So the prompt cache holds as much as it ever can."""
    answers = []
    with closing(Models(workload.task, profile)) as models, closing(OfflineAgent(models)) as agent:
        warming = Question("Why is that?", False)
        for question, frame in zip((warming, *questions), workload.spread(len(questions) + 1), strict=True):
            recent = RecentFrames()
            recent.add(frame)
            answers.append(agent.ask(question, ASKED_AT_S, _midway(workload), recent))
    return answers[1:]


def _midway(workload: Workload) -> Dialogue:
    """A dialogue that has followed the build up to `ASKED_AT_S`."""
    playback = Playback(Models(workload.task, workload.ours), Tracking(), workload.case.labels)
    dialogue = open_dialogue(workload.task, playback.run.state())
    for observation in (seen for seen in playback.observations() if seen.t_s < ASKED_AT_S):
        for event in playback.take(observation):
            dialogue.on_event(event)
    return dialogue
