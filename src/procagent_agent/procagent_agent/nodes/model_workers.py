"""The worker threads that run the agent's models.

Routing, the notes and the language model have one each, so neither a command nor a quotation waits for a slow answer.
"""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TypeVar

from procagent_agent.dialogue.effects import Effect, Query, Understand
from procagent_agent.dialogue.guide_turns import MOST_WAITING
from procagent_agent.dialogue.task_dialogue import Dialogue
from procagent_agent.knowledge.answering import Sentence, cannot_look
from procagent_agent.knowledge.responder import Responder
from procagent_agent.routing.intents import VISUAL, Route
from procagent_agent.routing.router import Guess
from procagent_fsm.model.procedure import Procedure
from procagent_msgs.srv import Describe
from procagent_runtime.errors import ModelError
from procagent_runtime.host.startup import starts_plainly
from procagent_runtime.language import sentence
from procagent_runtime.models.chat.model import ChatModel
from procagent_runtime.models.chat.watched import WatchedChat
from procagent_runtime.models.profiles import Profile
from procagent_runtime.ros import names
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.requests import Requests
from procagent_runtime.ros.worker import Mailbox, Worker

HOLD_AFTER_S = 0.8
Result = TypeVar("Result")
Apply = Callable[[Dialogue, list[Effect]], None]


class ModelWorkers:
    """Runs the responder off the executor's thread, and hands its results to the dialogue.

    Every query that is still wanted gets a reply, if only to say what failed. The language model is the largest thing
    in the graph, so it is loaded only once something has a use for it.
    """

    def __init__(self, node: BaseNode, profile: Profile, apply: Apply) -> None:
        self.model = WatchedChat(profile.agent)
        self._log, self._responder, self._apply = node.get_logger(), Responder(profile, self.model), apply
        self._node = node
        self._has_verifier = node.switch("has_verifier", True, "The graph has a verifier node")
        self.has_large_models = node.switch("large_models", True, "The language and vision models are installed")
        plays = node.text("plays", "", "What the camera plays, which then waits for the verifier", "A path")
        self._waits_for_model = starts_plainly() or profile.agent.relies_on_model
        # A person can be kept waiting for a look later on. A recording cannot.
        self._waits_for_verifier = self._waits_for_model or bool(plays) or profile.verifier.consulted == "always"
        self.describe = Requests(node, Describe, names.DESCRIBE, 2 * profile.verifier.deadline_s)
        self._mailbox = Mailbox(node)
        self._quick = Worker(node, "router", MOST_WAITING)
        self._notes = Worker(node, "notes", MOST_WAITING)
        self._slow = Worker(node, "model", MOST_WAITING, background=True, deadline_s=profile.agent.deadline_s)
        self._loaded: set[str] = set()
        self._is_model_wanted = False
        self._look: Callable[[], object] | None = None  # a question for a verifier that is still loading
        self._newest: Understand | None = None
        self._doubts, self._flooded = 0, False
        self._asked: tuple[Dialogue, Query, float] | None = None
        self._quick.load(self._load_router, lambda done: self._loaded.add(done.result()))
        if self.has_large_models and (self._waits_for_model or profile.agent.tasks_use_model):
            self._want_model()
        node.create_timer(0.1, self._on_tick)

    @property
    def ready(self) -> bool:
        """Whether a run may start. A model that it can begin without may still be loading."""
        if not self.understands or (self._waits_for_model and self._is_model_wanted and "model" not in self._loaded):
            return False
        if not self._has_verifier or self.describe.ready:
            return True
        return self._is_verifier_loading and not self._waits_for_verifier

    @property
    def understands(self) -> bool:
        """Whether the router is loaded."""
        return "router" in self._loaded

    @property
    def routing(self) -> bool:
        """Whether an utterance is still being routed."""
        return bool(self._quick.pending or self._doubts)

    def prepare_to_judge(self) -> None:
        """Loads the language model. Both large models judge such steps as a guide's, so a run then waits for them."""
        self._waits_for_model = self._waits_for_verifier = True
        self._want_model()

    def study(self, dialogue: Dialogue, procedure: Procedure, notes: Iterable[str]) -> None:
        """Builds the task's knowledge base, and says which notes cannot be read."""

        def on_done(done: Future[list[str]]) -> None:
            for problem in done.result():
                self._apply(dialogue, dialogue.notify(sentence("knowledge.unreadable_notes", problem=problem)))

        self._notes.submit(partial(self._responder.study, procedure, [Path(path) for path in notes]), on_done)

    def understand(self, dialogue: Dialogue, effect: Understand) -> None:
        """Routes an utterance. While the queue is full, utterances are dropped, and that is said once."""
        flooded, self._flooded = self._flooded, self._quick.full or (self._flooded and self.routing)
        if self._quick.full:
            self._apply(dialogue, [] if flooded else dialogue.notify(sentence("conversation.flooded")))
        else:
            self._newest = effect
            self._quick.submit(
                partial(self._responder.guess, effect.heard.text), partial(self._on_guess, dialogue, effect)
            )

    def route(self, text: str, then: Callable[[Route], object]) -> None:
        """Routes an utterance that no dialogue is there for."""
        if not self._quick.full:
            self._quick.submit(partial(self._responder.guess, text), lambda done: then(done.result().route()))

    def ask(self, dialogue: Dialogue, query: Query, run_id: str) -> None:
        """Answers a query, after asking the verifier if it needs a picture."""
        self._asked = (dialogue, query, time.monotonic())
        if query.intent not in VISUAL:
            self._compose(dialogue, query)
        elif not self.has_large_models:
            self._say(dialogue, query, cannot_look(sentence("recovery.verifier_not_installed_cause")))
            self._apply(dialogue, dialogue.on_answered(query))
        else:
            request = Describe.Request(run_id=run_id, question=query.text, context=self._responder.scene(query))
            request.revision = query.summary.progress.state.revision
            self._look = partial(self.describe.send, request, partial(self._on_seen, dialogue, query))
            self._send_look()

    async def with_model(self, job: Callable[[ChatModel], Result]) -> Result:
        """Runs a job on the language model's thread."""
        return await self._slow.run(lambda: job(self._responder.model))

    @property
    def _is_verifier_loading(self) -> bool:
        """Whether the verifier's topics are there but not yet its services, which come once its model has loaded."""
        return (
            not self.describe.ready and self._node.count_publishers(self._node.resolve_topic_name(names.READINGS)) > 0
        )

    def _send_look(self) -> None:
        if self._look and not self._is_verifier_loading:
            look, self._look = self._look, None
            look()

    def _want_model(self) -> None:
        if not self._is_model_wanted:
            self._is_model_wanted = True
            self._slow.load(self._load_model, lambda done: self._loaded.add(done.result()))

    def _load_router(self) -> str:
        self._responder.load_router()
        return "router"

    def _load_model(self) -> str:
        try:
            self._responder.warm_up()
        except ModelError as error:
            self._log.warning(str(error))
        return "model"

    def _on_guess(self, dialogue: Dialogue, effect: Understand, guessed: Future[Guess]) -> None:
        def on_settled(done: Future[Route]) -> None:
            self._doubts -= 1
            # Once they have said something else, acting on this would only surprise them.
            if effect is self._newest:
                self._apply(dialogue, dialogue.on_route(effect.heard, done.result()))

        guess, text, situation = guessed.result(), effect.heard.text, effect.situation
        # A guess now is better than waiting for the model to load, or to finish an answer.
        is_busy = bool(guess.odds and self._slow.pending)
        if self.has_large_models and self._responder.needs_settling(guess) and not is_busy:
            self._doubts += 1
            if not guess.odds:
                self._apply(dialogue, dialogue.take_turn())  # which frees the model
            self._slow.submit(partial(self._responder.settle, guess, text, situation), on_settled)
        else:
            self._apply(dialogue, dialogue.on_route(effect.heard, self._responder.route(guess)))

    def _compose(self, dialogue: Dialogue, query: Query, seen: str = "") -> None:
        worker = self._slow if self._responder.writes_with_model(query) else self._notes
        worker.submit(partial(self._write, dialogue, query, seen), partial(self._on_written, dialogue, query))

    def _write(self, dialogue: Dialogue, query: Query, seen: str) -> None:
        def wanted() -> bool:
            return dialogue.query is query

        if wanted():
            for part in self._responder.write(query, seen, wanted):
                self._mailbox.post(partial(self._say, dialogue, query, part))

    def _on_written(self, dialogue: Dialogue, query: Query, done: Future[None]) -> None:
        # Through the mailbox, so that it comes after the last sentence.
        self._mailbox.post(lambda: self._apply(dialogue, dialogue.on_answered(query)))
        done.result()

    def _on_seen(self, dialogue: Dialogue, query: Query, response: Describe.Response | None) -> None:
        if response is None or response.code != response.OK:
            self._say(dialogue, query, cannot_look(response.message if response else None))
        elif self._responder.rewords_pictures:
            self._compose(dialogue, query, response.answer)
            return
        else:
            for part in self._responder.write(query, response.answer):
                self._say(dialogue, query, part)
        self._apply(dialogue, dialogue.on_answered(query))

    def _say(self, dialogue: Dialogue, query: Query, part: Sentence) -> None:
        self._apply(dialogue, dialogue.on_sentence(query, part.text, part.of_step, part.source))

    def _on_tick(self) -> None:
        self._send_look()
        if self._asked and time.monotonic() - self._asked[2] > HOLD_AFTER_S:
            (dialogue, query, _), self._asked = self._asked, None
            self._apply(dialogue, dialogue.on_delay(query))
