"""Between messages and the dialogue's own types."""

import json
import time

from procagent_agent.dialogue.effects import Heard
from procagent_agent.dialogue.guide_turns import Turn
from procagent_agent.dialogue.recovery import RunReport, RunStatus
from procagent_fsm.nodes.convert import to_state
from procagent_msgs import msg
from procagent_runtime.ros.stamps import to_seconds

STATUSES = {getattr(msg.TaskState, status.name): status for status in RunStatus}


def to_report(message: msg.TaskState) -> RunReport:
    return RunReport(message.run_id, STATUSES[message.status], message.recoveries, to_state(message))


def to_heard(message: msg.Utterance, cuts_in: bool) -> Heard:
    began_s = to_seconds(message.header.stamp) - message.duration_s if message.duration_s else time.time()
    return Heard(message.text, began_s, message.spoken, message.indistinct, cuts_in)


def turn_message(turn: Turn) -> msg.Turn:
    calls = [msg.ToolCall(name=name, arguments=json.dumps(given, ensure_ascii=False)) for name, given in turn.calls]
    return msg.Turn(text=turn.text, reply=turn.reply, calls=calls)
