"""The entry point. It is apart from the verbs so that Ctrl-C during their imports is silent too."""

import os
import sys

from procagent_runtime.host.threads import share_the_cores


def main() -> None:
    share_the_cores()
    # It would print its own warnings ahead of our error about a camera. No one call for this is in every version.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    try:
        from .cli import main as verbs

        verbs()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
