"""The agent's service for steps that an observer model judges."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from procagent_agent.dialogue.task_dialogue import Dialogue
from procagent_agent.models.observer import Case, has_observer, propose
from procagent_fsm.model.observations import Commit
from procagent_msgs.srv import Describe, Observe
from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.language import sentence
from procagent_runtime.ros import names

from .model_workers import ModelWorkers


class ObserveService:
    """Serves agent/observe: runs the observer on an observation, and lets it look once more if it asks to."""

    def __init__(self, node: Node, workers: ModelWorkers, dialogue_of: Callable[[str], Dialogue | None]) -> None:
        self._node, self._workers, self._dialogue_of = node, workers, dialogue_of
        node.create_service(Observe, names.OBSERVE, self._observe, callback_group=ReentrantCallbackGroup())

    async def _observe(self, request: Observe.Request, response: Observe.Response) -> Observe.Response:
        dialogue = self._dialogue_of(request.run_id)
        judged = dialogue is not None and has_observer(dialogue.context.procedure, request.step)
        if not (dialogue and judged) or dialogue.context.state.visit > request.visit:
            response.code, response.message = response.STALE, "that step is not being judged"
            return response

        def wanted() -> bool:
            # A person's question goes first. The next observation brings another chance.
            current = dialogue is self._dialogue_of(request.run_id) and dialogue.context.state.visit == request.visit
            return current and not (dialogue.query or self._workers.routing)

        timer = checking.timer if (checking := dialogue.context.state.checking) else None
        ask = partial(propose, procedure=dialogue.context.procedure, wanted=wanted)
        try:
            case = Case(request.step, request.observation, json.loads(request.values), timer)
            while not isinstance(found := await self._workers.with_model(partial(ask, case=case)), Commit):
                seen = await self._look(request.run_id, found)
                view = seen.answer if seen and seen.code == seen.OK else sentence("prompt_lines.no_view")
                case = replace(case, second_look=view)
            response.updates, response.remark = json.dumps(found.updates), found.message
        except (ModelError, InputError, ValueError) as error:
            response.code, response.message = response.MODEL_FAILED if wanted() else response.STALE, str(error)
        return response

    def _look(self, run_id: str, question: str) -> Any:
        seen = Future(executor=self._node.executor)
        self._workers.describe.send(Describe.Request(run_id=run_id, question=question), seen.set_result)
        return seen
