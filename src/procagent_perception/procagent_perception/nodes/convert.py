"""Converts between messages and perception's own types."""

from pathlib import Path

from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from procagent_msgs.msg import Candidates, Procedure, Vote
from procagent_perception.frames import Frame
from procagent_perception.proposer.proposer import Proposal, ProposerTask
from procagent_runtime.ros.frames import pixels_or_warning
from procagent_runtime.ros.stamps import to_seconds, to_stamp


def to_frame(node: Node, message: Image) -> Frame | None:
    pixels = pixels_or_warning(node, message)
    return None if pixels is None else Frame(to_seconds(message.header.stamp), pixels)


def to_proposer_task(message: Procedure) -> ProposerTask:
    left, top, right, bottom = (round(float(edge), 5) for edge in message.crop)
    return ProposerTask(
        steps=tuple(step.id for step in message.steps),
        looks_like=(*(step.looks_like for step in message.steps), message.nothing_looks_like),
        crop=(left, top, right, bottom),
        window_s=round(message.window_s, 5),
        weights=Path(message.weights_path) if message.weights_path else None,
    )


def to_candidates(proposal: Proposal, steps: tuple[str, ...], header: Header, run_id: str) -> Candidates:
    message = Candidates(header=header, run_id=run_id, steps=list(steps))
    message.scores, message.nothing_score = list(proposal.scores[:-1]), proposal.scores[-1]
    if majority := proposal.majority:
        step = "" if majority.step is None else steps[majority.step]
        message.vote = [Vote(window_start=to_stamp(majority.window_start_s), step=step, share=majority.share)]
    return message
