"""What the JSON routes of the Tasks and History places share."""

import json
from collections.abc import Awaitable, Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import Response

from procagent_runtime.errors import InputError

LARGEST_BODY = 2_000_000
Body = TypeVar("Body", bound=BaseModel)


class NotFound(InputError):
    """What a page has asked for is no longer there."""


class Conflict(InputError):
    """Someone else has changed it meanwhile."""


def reply(content: object, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


async def body_of(request: Request, model: type[Body]) -> Body:
    """A request's JSON, validated."""
    data = b""
    async for chunk in request.stream():
        if len(data := data + chunk) > LARGEST_BODY:
            raise InputError(f"a request may have at most {LARGEST_BODY:,} bytes")
    try:
        return model.model_validate_json(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{' '.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")) from None


async def _refusal(_: Request, error: Exception) -> Response:
    status = 404 if isinstance(error, NotFound) else 409 if isinstance(error, Conflict) else 400
    return reply({"error": (error.strerror if isinstance(error, OSError) else None) or str(error)}, status)


REFUSALS: dict[type[Exception], Callable[[Request, Exception], Awaitable[Response]]] = {
    InputError: _refusal,
    OSError: _refusal,
}
