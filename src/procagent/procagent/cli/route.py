"""`procagent route`: shows how utterances would be understood."""

import json

from procagent_runtime.io.text import printable

from .options import Json, ProfileName, TaskName, load


def route(task: TaskName, profile: ProfileName = "", as_json: Json = False) -> None:
    """Say how each line of standard input would be understood in the middle of a run."""
    from procagent.offline.routing import route_lines

    loaded, settings = load(task, profile)
    for text, found in route_lines(loaded, settings):
        row = {"text": text, "vision": found.vision, "control": found.control, "confirm": found.confirm}
        print(json.dumps(row) if as_json else printable(f"{found.intent.name.lower():<10} {text}"), flush=True)
