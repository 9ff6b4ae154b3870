"""Runs `procagent` commands in forks of one process, which saves their imports, and kills each at a given moment.

It reads a JSON line for each: the words, a folder, and at which of its changes to that folder it is to be killed. It
answers with the exit status and the number of changes.
"""

import importlib
import json
import os
import signal
import sys

from procagent import cli

CHANGES = ("open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "shutil.rmtree")


def run(words, folder, moment, counter):
    changes = []

    def watch(event, arguments):
        is_read = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if event in CHANGES and not is_read and str(arguments[0]).startswith(folder):
            changes.append(os.write(counter, b"."))
            if len(changes) == moment:
                os.kill(os.getpid(), signal.SIGKILL)

    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.addaudithook(watch)
    sys.argv = ["procagent", *words]
    try:
        cli.main()
    except SystemExit as end:
        os._exit(end.code or 0)
    finally:
        os._exit(1)


if __name__ == "__main__":
    for name in ("datasets.bag_conversion", "teaching.added_takes", "teaching.takes", "teaching.export"):
        importlib.import_module(f"procagent.{name}")
    for line in sys.stdin:
        reading, writing = os.pipe()
        if not (pid := os.fork()):
            run(*json.loads(line), writing)
        os.close(writing)
        with os.fdopen(reading, "rb") as counter:
            print(json.dumps([os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), len(counter.read())]), flush=True)
