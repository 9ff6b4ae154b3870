"""What the entries of task.yaml share."""

from typing import Annotated

from pydantic import BeforeValidator, Field, field_validator

from procagent_runtime.io.documents import Strict

Text = Annotated[str, Field(min_length=1)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]


class Named(Strict):
    """An entry whose id can stand in a guard."""

    id: str

    @field_validator("id")
    @classmethod
    def _is_identifier(cls, name: str) -> str:
        if not name.isidentifier() or name != name.lower() or name in ("and", "or", "not"):
            raise ValueError(f"'{name}' must be lower-case letters, digits and underscores, and start with a letter")
        return name
