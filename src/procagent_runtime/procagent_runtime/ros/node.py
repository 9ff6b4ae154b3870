"""The base class of every node."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import FloatingPointRange, ParameterDescriptor, SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import InvalidParameterTypeException, InvalidParameterValueException
from rclpy.node import Node
from rclpy.parameter import Parameter

from procagent_runtime.errors import InputError
from procagent_runtime.health.vitals import Vitals
from procagent_runtime.models.profiles import Profile, load_profile

from . import names

PERIOD_S = 1.0
LOADING = "loading"


class BaseNode(Node):
    """A node with described parameters, timers that need no /clock, and diagnostics.

    Publishes   /diagnostics, every second
    """

    def __init__(self, name: str, diagnosed: bool = True) -> None:
        self._steady = Clock(clock_type=ClockType.STEADY_TIME)
        super().__init__(name)
        self.vitals = Vitals()
        self._diagnostics = self.create_publisher(DiagnosticArray, names.DIAGNOSTICS, 10)
        self._diagnosed_s: float | None = None
        if diagnosed:
            self.create_timer(PERIOD_S, self._diagnose)

    def create_timer(self, timer_period_sec: float, callback: Callable[[], object]) -> Any:
        """A timer on the steady clock, because sim time stands still until a run has started."""
        return super().create_timer(timer_period_sec, callback, clock=self._steady)

    def now_s(self) -> float:
        return float(self.get_clock().now().nanoseconds / 1e9)

    def count_frame(self, stamp_s: float) -> None:
        """Counts a frame with this stamp towards the rate and the lag on /diagnostics."""
        self.vitals.frame(self.now_s() - stamp_s)

    def concern(self) -> str:
        """The warning for /diagnostics: what is keeping this node from its work, if anything."""
        return ""

    def on_stop(self, interrupted: bool) -> None:
        """Called when a signal stops the node, never after a failure. `interrupted` is for a person's SIGINT."""

    def diagnose(self, part: str, values: Mapping[str, float], concern: str) -> None:
        """Publishes one part's figures on /diagnostics, as a warning if there is a `concern`."""
        status = DiagnosticStatus(name=part, hardware_id=self.get_namespace(), message=concern or "OK")
        status.level = DiagnosticStatus.WARN if concern else DiagnosticStatus.OK
        status.values = [KeyValue(key=key, value=f"{round(value, 3):g}") for key, value in values.items()]
        message = DiagnosticArray(status=[status])
        message.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(message)

    def text(self, name: str, default: str, description: str, allowed: str) -> str:
        """Declares a string parameter and returns its value."""
        return str(self._declare(name, default, description=description, additional_constraints=allowed))

    def switch(self, name: str, default: bool, description: str) -> bool:
        """Declares a boolean parameter and returns its value."""
        return bool(self._declare(name, default, description=description, additional_constraints="true or false"))

    def number(
        self, name: str, default: float, description: str, low: float, high: float, on_set: Callable[[float], None]
    ) -> float:
        """Declares a float parameter within a range and returns its value. Each later value goes to `on_set`."""
        span = [FloatingPointRange(from_value=low, to_value=high)]
        try:
            value = self._declare(name, default, read_only=False, description=description, floating_point_range=span)
        except InvalidParameterValueException:
            raise InputError(f"the parameter '{name}' of {self.get_name()} is from {low:g} to {high:g}") from None

        def on_parameters(parameters: list[Parameter]) -> SetParametersResult:
            for parameter in parameters:  # rclpy has already checked the type and the range
                if parameter.name == name and parameter.value is not None:
                    on_set(parameter.value)
            return SetParametersResult(successful=True)

        self.add_on_set_parameters_callback(on_parameters)
        return float(value)

    def profile(self) -> Profile:
        """Declares the parameter `profile` and loads the profile that it names."""
        allowed = "A shipped profile or a file; empty: this machine's"
        return load_profile(self.text("profile", "", "Which models run, and how hard", allowed))

    def _declare(self, name: str, default: object, read_only: bool = True, **descriptor: object) -> Any:
        """Declares a parameter. Most are read once, at start, and so are read-only."""
        try:
            return self.declare_parameter(name, default, ParameterDescriptor(read_only=read_only, **descriptor)).value
        except InvalidParameterTypeException:
            kind = type(default).__name__
            raise InputError(f"the parameter '{name}' of {self.get_name()} must be a {kind}") from None

    def _diagnose(self) -> None:
        before_s, self._diagnosed_s = self._diagnosed_s, time.monotonic()
        late_s = 0.0 if before_s is None else max(0.0, self._diagnosed_s - before_s - PERIOD_S)
        name = f"{self.get_namespace().rstrip('/')}/{self.get_name()}"
        concern = LOADING if self.vitals.loading else self.concern()
        self.diagnose(name, self.vitals.read() | {"callback_delay_s": late_s}, concern)
