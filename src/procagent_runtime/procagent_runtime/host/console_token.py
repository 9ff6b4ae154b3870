"""The token that opens the web console. It is never a ROS parameter, which anyone on the graph could read."""

import hmac
import os
import re
import secrets

from procagent_runtime.errors import InputError

SETTING = "PROCAGENT_CONSOLE_TOKEN"


def choose() -> str:
    """The token from the environment, or else a new random one."""
    token = os.environ.get(SETTING) or secrets.token_urlsafe(18)
    if not re.fullmatch(r"[A-Za-z0-9_-]{16,}", token):
        raise InputError(f"{SETTING} must be at least 16 letters, digits, hyphens and underscores")
    return token


def for_operators(token: str) -> str:
    """The token of the address that only runs tasks. It lasts as long as the other, and gives nothing of that away."""
    return "run-" + hmac.new(token.encode(), b"operators", "sha256").hexdigest()[:24]
