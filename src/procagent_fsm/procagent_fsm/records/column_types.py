"""Column types that take any value, and store what both SQLite and PostgreSQL can hold.

One value that a database refuses would otherwise hold up every record behind it.
"""

import math
import re
from typing import Any

import sqlalchemy as sa

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
LONGEST_LABEL = 500  # characters. An entry of a PostgreSQL index holds about 2,700 bytes


def storable(value: Any) -> Any:
    """The value with U+FFFD for each NUL or lone surrogate, and None for each number that JSON lacks."""
    if isinstance(value, str):
        return UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, dict):
        return {storable(key): storable(one) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return [storable(one) for one in value]
    return value


class Text(sa.TypeDecorator[str]):
    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> Any:
        return storable(value)


class Label(sa.TypeDecorator[str]):
    """Text that is indexed. The entry that gave it keeps all of a longer one."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> Any:
        return value and storable(value[:LONGEST_LABEL])


class Json(sa.TypeDecorator[Any]):
    impl = sa.JSON
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> Any:
        return storable(value)
