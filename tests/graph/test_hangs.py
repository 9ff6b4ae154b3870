"""A node that hangs, and a second command in a station's namespace."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from procagent_runtime.host import heartbeat
from tests.helpers.support import Live, procagent

BEATS_THEN_HANGS = """
import time
from procagent_runtime.host.heartbeat import Heartbeat
heart = Heartbeat()
for _ in range(30):
    heart.beat()
    time.sleep(0.05)
print("hanging", flush=True)
time.sleep(60)
"""


def test_a_process_that_lives_and_does_nothing_is_ended_and_says_where_it_was(monkeypatch):
    monkeypatch.setenv(heartbeat.SETTING, heartbeat.Watchdog(stopped_s=0.5, silent_s=1).address)
    done = subprocess.run([sys.executable, "-c", BEATS_THEN_HANGS], capture_output=True, text=True, timeout=50)
    assert (done.returncode, done.stdout) == (-heartbeat.HUNG, "hanging\n") and "line 9" in done.stderr


@pytest.mark.patient
def test_a_stopped_node_is_announced_and_started_again_and_a_second_run_is_refused(shapes):
    command = ("run", shapes.untrained, "--topic", "none", "--microphone", "off", "--loudspeaker", "off")
    with Live(*command, "--console", "off") as run:
        run.until("agent", "watching")
        second = procagent(*command, "--namespace", run.namespace)
        assert second.returncode == 2 and "already following a task" in second.stderr
        [proposer] = run.nodes("proposer")
        proposer.send_signal(signal.SIGSTOP)
        stopped_s = time.monotonic()
        run.until("agent", "I have stopped seeing")
        run.until("agent", "I am back")
        assert not psutil.pid_exists(proposer.pid) and time.monotonic() - stopped_s >= 8
