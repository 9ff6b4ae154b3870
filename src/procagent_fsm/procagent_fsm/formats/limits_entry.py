"""`at_least` and `at_most` in task.yaml, and how they become `Bounds`."""

import math
from typing import Annotated

from pydantic import BeforeValidator

from procagent_fsm.model.values import Bounds, rounded
from procagent_fsm.text.quantities import Quantity, parse_quantity
from procagent_fsm.text.units import is_unit
from procagent_runtime.io.documents import Strict


def _limit(given: object) -> Quantity:
    if isinstance(given, float) and math.isfinite(given):
        return Quantity(given)  # as text, a small one would have an exponent
    return parse_quantity(str(given))


Limit = Annotated[Quantity | None, BeforeValidator(_limit)]


class LimitsEntry(Strict):
    """The limits of a number. Each may have a unit."""

    at_least: Limit = None
    at_most: Limit = None

    @property
    def has_limits(self) -> bool:
        return bool(self.at_least or self.at_most)

    def bounds(self, unit: str | None = None) -> Bounds:
        """The limits in this unit, which a bare one is taken to have; or else in their own. Raises ValueError."""
        limits = [limit for limit in (self.at_least, self.at_most) if limit]
        if unit is not None:
            self.require_known_units(unit)
        own = limits[0].unit if unit is None else unit
        amounts = []
        for limit in limits:
            amount = limit.amount if unit is not None and not limit.unit else limit.in_unit(own)
            if amount is None and unit is None:
                raise ValueError("'at_least' and 'at_most' measure different things")
            if amount is None:
                raise ValueError(f"a limit in {limit.unit} does not fit a number in {own or 'no unit'}")
            amounts.append(rounded(amount))
        bounds = Bounds(own, amounts[0] if self.at_least else -math.inf, amounts[-1] if self.at_most else math.inf)
        if bounds.least > bounds.most:
            raise ValueError("'at_least' is above 'at_most'")
        return bounds

    def require_known_units(self, unit: str = "") -> None:
        """Raises ValueError for what formats 1 and 2 let pass: an unknown unit, or an ambiguous comma."""
        limits = [limit for limit in (self.at_least, self.at_most) if limit]
        for name in (unit, *(limit.unit for limit in limits)):
            if name and not is_unit(name):
                raise ValueError(f"'{name[:40]}' is not a known unit; for a count or a bare number, give none")
        if any(limit.is_ambiguous for limit in limits):
            raise ValueError("a limit's comma could mark thousands or decimals; write it as 1250 or 1.25")
