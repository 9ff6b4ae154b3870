"""Tells the speaker what the agent is likely to say next."""

from procagent_agent.dialogue.likely_replies import likely_openings
from procagent_agent.dialogue.task_dialogue import Dialogue
from procagent_msgs.msg import Speech
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode


class LikelySpeech:
    """Publishes dialogue/likely_speech, a sentence to a line, once for each revision of a task's state."""

    def __init__(self, node: BaseNode) -> None:
        self._publisher = node.create_publisher(Speech, names.LIKELY_SPEECH, qos.LATCHED)
        self._published = ("", -1)

    def update(self, dialogue: Dialogue, run_id: str) -> None:
        context = dialogue.context
        revision = context.state.revision
        if context.procedure.guide or (run_id, revision) == self._published:
            return
        if self._publisher.get_subscription_count():
            self._published = (run_id, revision)
            text = "\n".join(likely_openings(context))
            self._publisher.publish(Speech(run_id=run_id, revision=revision, kind=Speech.ANSWER, text=text))
