"""A language model's judgement as evidence: `judge` in a task, `agent` in a guide.

The observer is shown each observation and proposes a commit to the typed state. Code decides whether to take it.
"""

from collections.abc import Mapping, Sequence

from procagent_fsm.model.evidence_spec import LONGEST_MESSAGE, EvidenceSpec, Field
from procagent_fsm.model.observations import Commit, Judge
from procagent_fsm.model.values import Value

from .visit import Visit


def request(visit: Visit, observation: str, values: Mapping[str, Value]) -> Judge:
    """The request to the observer, which sees only the fields that the step reads or writes."""
    own = visit.evidence.reads + visit.evidence.writes
    scope = {name: value for name, value in values.items() if name in own}
    return Judge(visit.number, visit.repetition[0], observation, scope)


def is_valid(commit: Commit, evidence: EvidenceSpec, fields: Sequence[Field]) -> bool:
    """Whether a commit writes only the step's own fields, each with a value of its type, and says little enough."""
    writable = {field.name: field for field in fields if field.name in evidence.writes}
    return len(commit.message) <= LONGEST_MESSAGE and all(
        name in writable and writable[name].accepts(value) for name, value in commit.updates.items()
    )


def completes(evidence: EvidenceSpec, values: Mapping[str, Value]) -> bool:
    """Whether these values of the typed state meet the step's `complete_when`."""
    return all(name in values and values[name] == value for name, value in evidence.complete_when)
