"""Opens a video or a sound file with PyAV."""

from pathlib import Path
from typing import Any

import av

from procagent_runtime.errors import InputError

# Before release 19, PyAV refuses tags that are not UTF-8 unless it is told otherwise.
LENIENT: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.partition(".")[0]) < 19 else {}


def open_media(path: Path, if_unreadable: str) -> av.container.InputContainer:
    """Opens a local file. `if_unreadable` is the cause that the InputError gives if it is not media."""
    try:
        # An absolute path is never taken for a URL, and a playlist inside the file may not name one either.
        container: av.container.InputContainer = av.open(
            str(path.absolute()), "r", options={"protocol_whitelist": "file"}, **LENIENT
        )
    except av.InvalidDataError:
        raise InputError(f"{path}: {if_unreadable}") from None
    except (av.FFmpegError, OSError) as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return container
