"""What the agent says and does when the task model, or the agent itself, has been started again.

The task model comes back either with its run, recovered from the journal, or without it. The agent comes back knowing
nothing, and may find a run that is new, under way or over.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from procagent_fsm.model.events import State
from procagent_runtime.language import sentence

from .effects import Effect
from .task_dialogue import Dialogue

RETRY_S = 5.0
NEWS_S = 120.0  # of an older ending, the person has been told or has stopped waiting
NO_STATE = State(0.0, 0, "", "", (), (), 0, False)


class RunStatus(Enum):
    """Where a run is in its life. The names match the constants of the TaskState message."""

    IDLE = auto()
    STARTING = auto()
    RUNNING = auto()
    FINISHED = auto()


@dataclass(frozen=True)
class RunReport:
    """What the task model reports of its run. The default is that there is none."""

    run_id: str = ""
    status: RunStatus = RunStatus.IDLE
    recoveries: int = 0  # how often it has been taken up again from its journal
    state: State = NO_STATE

    @property
    def is_over(self) -> bool:
        return self.status in (RunStatus.FINISHED, RunStatus.IDLE)

    @property
    def is_under_way(self) -> bool:
        """Whether it is running, and the person has already done something in it."""
        state = self.state
        touched = state.begun or state.mistakes or state.paused or any(row.left_out for row in state.steps)
        return self.status is RunStatus.RUNNING and bool(touched)


class Recovery:
    """Decides, from the task model's reports, when the agent starts a run, joins one or gives one up for lost."""

    def __init__(self, autostart: bool) -> None:
        self.latest = RunReport()
        self.run_id = ""  # of the run that the agent has joined
        self._recoveries = 0  # that run's, when it was joined
        self._first_run_id = ""  # of the run, over or not, that the agent found when it started
        self._joined_late: bool | None = None  # whether that run was under way; None until a report has come
        self._autostart = self.starts_by_itself = autostart
        self._started_s = -math.inf

    def on_report(self, report: RunReport) -> None:
        if self._joined_late is None and report.status is not RunStatus.STARTING:
            self._first_run_id = report.run_id
        if self._joined_late is None or report.status is RunStatus.FINISHED:
            self._joined_late = report.is_under_way
        if report.status is not RunStatus.IDLE:
            self.starts_by_itself = False
        self.latest = report

    @property
    def is_idle(self) -> bool:
        """Whether the task model has reported that it has no run."""
        return self._joined_late is not None and self.latest.status is RunStatus.IDLE

    def should_start(self, now_s: float) -> bool:
        """Whether to send the goal now. It is sent again and again, as it is lost if the task model dies first."""
        if not self.starts_by_itself or now_s - self._started_s < RETRY_S:
            return False
        self._started_s = now_s
        return True

    def on_start_failed(self) -> None:
        self.starts_by_itself = False

    def shows_loss(self, report: RunReport) -> bool:
        """Whether this report is from a task model that has come back without the run that it had."""
        return report.status is RunStatus.IDLE and not self.latest.is_over

    def loss_notice(self) -> str:
        """What is said of a lost run. Empty if the agent had not joined one."""
        return sentence("recovery.run_lost") if self.run_id else ""

    def forget_run(self) -> None:
        """Goes back to before any run, so that a new one starts by itself if the first did."""
        self.run_id, self._joined_late = "", False
        self.starts_by_itself, self._started_s = self._autostart, -math.inf

    def follows(self, report: RunReport) -> bool:
        """Whether a report is of the run that was joined. A run that was recovered since must be joined again."""
        return report.run_id == self.run_id and report.recoveries <= self._recoveries

    def join(self, procedure_run_id: str, can_converse: bool) -> bool:
        """Joins the latest run if the time has come, and says whether it did. The run then needs a new dialogue.

        After a fault it waits until the agent `can_converse`: while nodes are loading, the news would not be heard.
        """
        report = self.latest
        if procedure_run_id != report.run_id or self.follows(report):
            return False
        if report.status is not RunStatus.RUNNING and not self._missed_the_end:
            return False
        if self._was_interrupted and not can_converse:
            return False
        self.run_id, self._recoveries = report.run_id, report.recoveries
        return True

    def opening(
        self, dialogue: Dialogue, warning: str, notices: Sequence[str], now_s: float, capturing: bool
    ) -> list[Effect]:
        """The first words about the run that was just joined: a greeting, where it had got to, or how it ended."""
        if not self._was_interrupted:
            return dialogue.start(warning, *notices)
        if not self.latest.is_over:
            return dialogue.resume(*notices)
        effects = dialogue.conclude(*notices)  # even if it is not said, the dialogue must learn of the end
        return effects if now_s - self.latest.state.t_s < NEWS_S and not capturing else []

    def reply_without_a_run(self) -> str:
        """The reply to something that is typed before any run has been joined."""
        if self.latest.recoveries or self._joined_late:
            return sentence("recovery.still_starting")
        return sentence("recovery.no_run")

    @property
    def _missed_the_end(self) -> bool:
        report = self.latest
        return report.status is RunStatus.FINISHED and (report.recoveries > 0 or report.run_id == self._first_run_id)

    @property
    def _was_interrupted(self) -> bool:
        return bool(self._missed_the_end or self.latest.recoveries or self._joined_late)


def language_model_outage(failing: bool) -> tuple[str, str]:
    """What is said while the language model fails, empty if it works; and what is said when it is back."""
    return sentence("recovery.language_model_lost") if failing else "", sentence("recovery.language_model_back")


def verifier_outage(failing: bool) -> tuple[str, str]:
    """What is said while the vision model fails, empty if it works; and what is said when it is back."""
    return sentence("recovery.verifier_lost") if failing else "", sentence("recovery.verifier_back")


def disk_outage(journal: str, record: str, media: str) -> tuple[str, str]:
    """What is said while any of those cannot be written, given why; and what is said when all can again.

    They count as one outage, since a full disk causes all three.
    """
    back = sentence("recovery.journal_back")
    if journal:
        return sentence("recovery.journal_lost", cause=journal), back
    if record:
        return sentence("recovery.record_lost", cause=record), back
    return sentence("recovery.media_lost", cause=media) if media else "", back
