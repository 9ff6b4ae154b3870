"""The agent without ROS: it answers a study's questions with the agent's own cores, and times the first sentence."""

import time
from collections.abc import Iterator

from procagent.evaluation.scoring.trial import Answered, Question
from procagent.jobs.progress import note
from procagent.offline.models import Models
from procagent_agent.dialogue.effects import Effect, Heard, Query, Say, Understand
from procagent_agent.dialogue.task_dialogue import Dialogue
from procagent_agent.knowledge.responder import Responder
from procagent_agent.routing.intents import VISUAL
from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import State
from procagent_perception.frames import RecentFrames
from procagent_runtime.errors import ModelError


def open_dialogue(task: Task, state: State) -> Dialogue:
    return Dialogue(task.procedure, state, {step.id: task.usual_s(step) for step in task.procedure.steps})


class OfflineAgent:
    """Routes and answers questions as the agent's node would. Its models are loaded and warm, as in a run."""

    def __init__(self, models: Models) -> None:
        self._models, self._responder = models, Responder(models.profile)
        self._responder.study(models.task.procedure, models.task.notes)
        self._responder.guess("Hello.")
        self._responder.warm_up()
        self._verifier = models.verifier if models.profile.agent.grounding or self._only_looks else None

    def ask(self, question: Question, t_s: float, dialogue: Dialogue, recent: RecentFrames) -> Answered:
        """Answer one question. A command that the router hears in it is not obeyed."""
        answered, said, started_s = Answered(question, t_s, looked=False), [], time.perf_counter()
        try:
            for effect in self._effects(dialogue.on_utterance(Heard(question.text, time.time())), dialogue, recent):
                if isinstance(effect, Query):
                    answered.looked = effect.intent in VISUAL
                elif isinstance(effect, Say):
                    answered.response_s = answered.response_s or time.perf_counter() - started_s
                    said.append(effect.text)
        except ModelError as error:
            note(f"warning: no answer to '{question.text}': {error}")
            answered.failed = True
        answered.text = " ".join(said)
        return answered

    def close(self) -> None:
        self._responder.close()

    @property
    def _only_looks(self) -> bool:
        return self._models.profile.agent.answering == "vlm"

    def _effects(self, effects: list[Effect], dialogue: Dialogue, recent: RecentFrames) -> Iterator[Effect]:
        """These effects, each followed by those that carrying it out leads to."""
        for effect in effects:
            yield effect
            if isinstance(effect, Understand):
                route = self._responder.understand(effect.heard.text, effect.situation)
                yield from self._effects(dialogue.on_route(effect.heard, route), dialogue, recent)
            elif isinstance(effect, Query):
                seen = self._look(effect, recent) if effect.intent in VISUAL else ""
                for sentence in self._responder.write(effect, seen):
                    if sentence.failure:
                        raise ModelError(sentence.text)
                    yield from dialogue.on_sentence(effect, sentence.text, sentence.of_step)
                yield from self._effects(dialogue.on_answered(effect), dialogue, recent)

    def _look(self, query: Query, recent: RecentFrames) -> str:
        assert self._verifier and recent.newest
        earlier = recent.lead_up(recent.newest, self._models.profile.verifier.question_frames)
        return self._verifier.describe(recent.newest.pixels, query.text, self._responder.scene(query), earlier)
