"""Network addresses, any part of which but the host may hold a password."""

import re

RTSP_SCHEMES = ("rtsp://", "rtsps://")
CAMERA_ADDRESS = "_PROCAGENT_CAMERA_ADDRESS"  # gives the camera node the whole address, since parameters are public
ADDRESS = re.compile(r"\b(?!file:)([a-z]+://)(\S*)", re.IGNORECASE)
HOST = re.compile(r"(?:[^/?]*@)?([\w.\[\]:-]*)(?:[/?][^@]*)?")


def is_rtsp(camera: str) -> bool:
    return camera.lower().startswith(RTSP_SCHEMES)


def without_secrets(address: str) -> str:
    """The address as it may be shown: its scheme, host and port. Where an @ leaves the host in doubt, not even that."""
    scheme, _, rest = address.partition("://")
    host = HOST.fullmatch(rest)
    return f"{scheme}://{host[1].rstrip(':') if host else '...'}"


def without_secrets_in(text: str) -> str:
    return ADDRESS.sub(lambda found: without_secrets(found[0]), text)
