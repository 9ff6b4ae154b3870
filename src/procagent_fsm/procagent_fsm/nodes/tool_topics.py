"""Subscriptions to the topics that a task names, whatever their types."""

import importlib
import re
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from rclpy.qos import QoSProfile, ReliabilityPolicy

from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.values import Value
from procagent_runtime.language import sentence
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.requests import DISCOVERY_S
from procagent_runtime.ros.stamps import to_seconds

DEPTH = 20


class ToolTopics:
    """Hands each named field of each message to `on_field(topic, field, value, age_s)`.

    The subscriptions are volatile, so a latched result from before the run never arrives.
    """

    def __init__(self, node: BaseNode, on_field: Callable[[str, str, Value, float], None]) -> None:
        self._node, self._on_field = node, on_field
        self._fields: dict[str, set[str]] = {}
        self._subscriptions: dict[str, tuple[tuple[str, ReliabilityPolicy], Any]] = {}
        self._problems: dict[str, str] = {}
        self._opened_s = 0.0

    def open(self, procedure: Procedure | None) -> None:
        """Listen to this procedure's topics, and to no others."""
        for _, subscription in self._subscriptions.values():
            self._node.destroy_subscription(subscription)
        self._fields, self._subscriptions, self._problems, self._opened_s = {}, {}, {}, time.monotonic()
        for step in procedure.steps if procedure else ():
            if step.evidence and (signal := step.evidence.signal):
                self._fields.setdefault(signal.topic, set()).add(signal.field)
        self.follow()

    def follow(self) -> None:
        """Subscribe to what is offered now. Call it often: a tool may start late, or come back changed."""
        for topic in self._fields:
            if publishers := self._node.get_publishers_info_by_topic(self._node.resolve_topic_name(topic)):
                reliable = all(one.qos_profile.reliability == ReliabilityPolicy.RELIABLE for one in publishers)
                policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
                self._subscribe(topic, (publishers[0].topic_type, policy))

    def problem(self, topic: str) -> str:
        """Why a topic gives nothing; empty if there is no known reason."""
        is_unheard = topic not in self._subscriptions and time.monotonic() - self._opened_s > DISCOVERY_S
        return self._problems.get(topic) or (sentence("run_notices.no_publisher", topic=topic) if is_unheard else "")

    def _subscribe(self, topic: str, offer: tuple[str, ReliabilityPolicy]) -> None:
        known, subscription = self._subscriptions.get(topic, (None, None))
        if known == offer:
            return
        package, _, name = offer[0].split("/") if offer[0].count("/") == 2 else ("", "", "")
        try:
            kind = getattr(importlib.import_module(f"{package}.msg"), name)
        except (ImportError, AttributeError, TypeError):
            self._problems[topic] = sentence("run_notices.unknown_type", topic=topic, type=offer[0])
            return
        if subscription:
            self._node.destroy_subscription(subscription)
        profile, on_message = QoSProfile(depth=DEPTH, reliability=offer[1]), partial(self._on_message, topic)
        self._subscriptions[topic] = offer, self._node.create_subscription(kind, topic, on_message, profile)
        self._problems.pop(topic, None)

    def _on_message(self, topic: str, message: Any) -> None:
        stamp = getattr(getattr(message, "header", message), "stamp", None)
        stamp_s = to_seconds(stamp) if hasattr(stamp, "nanosec") else 0.0
        age_s = self._node.now_s() - stamp_s if stamp_s else 0.0
        for field in sorted(self._fields.get(topic, ())):
            if (value := field_of(message, field)) is None:
                self._problems[topic] = sentence("run_notices.no_field", topic=topic, field=field)
            else:
                self._on_field(topic, field, value, age_s)


def field_of(message: Any, path: str) -> Value | None:
    """The plain value at a path such as `axes[0]` or `wrench.torque.z`; None if there is none. No path is true."""
    found = message
    for part in re.findall(r"\w+", path):
        if part.isdigit():
            is_list = hasattr(found, "__len__") and not isinstance(found, str)
            found = found[int(part)] if is_list and int(part) < len(found) else None
        else:
            found = getattr(found, part) if part in getattr(found, "get_fields_and_field_types", dict)() else None
    if isinstance(found, bytes) and len(found) == 1:
        return found[0]
    found = found.item() if isinstance(found, np.generic) else found
    if not path:
        return True
    return found if isinstance(found, bool | int | float | str) else None
