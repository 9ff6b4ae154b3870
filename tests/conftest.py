import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock

from procagent_agent.models.embedding import Embedder
from procagent_agent.routing.router import Router
from procagent_agent.speech.voices import open_voice
from procagent_runtime.host.network import confine
from procagent_runtime.models import store
from procagent_runtime.models.catalog import load_model_spec
from procagent_runtime.models.profiles import load_profile

from .helpers.support import film, json_lines, write_shapes_task, write_take, write_video

IS_UP = "import sys, urllib.request as u; u.build_opener(u.ProxyHandler({})).open(sys.argv[1] + '/health', timeout=5)"


@pytest.fixture(scope="session", autouse=True)
def private_ros(tmp_path_factory):
    os.environ.pop("PROCAGENT_NETWORK", None)
    os.environ.pop("PROCAGENT_POOL", None)
    confine(os.environ)
    no_devices = tmp_path_factory.mktemp("alsa") / "empty.conf"
    no_devices.write_text("pcm.unused { type empty }\n")  # PortAudio aborts if there is no pcm at all
    os.environ.update(
        ALSA_CONFIG_PATH=str(no_devices),  # so that no test uses this machine's own microphone or loudspeaker
        PULSE_SERVER=f"unix:{no_devices}",
        PROCAGENT_JOURNALS=str(tmp_path_factory.mktemp("journals")),
        PROCAGENT_PROFILE="test",
        PROCAGENT_RECORDS=str(tmp_path_factory.mktemp("records")),
        ROS_DOMAIN_ID=str(20 + os.getpid() % 60),
        ROS_LOG_DIR=str(tmp_path_factory.mktemp("ros_log")),
        ROS_PYTHON_CHECK_FIELDS="1",  # as Humble always does
    )


@pytest.fixture(scope="session")
def profile():
    return load_profile("test")


@pytest.fixture(scope="session")
def data():
    """Public data sets, which are not part of the project."""
    folder = Path(os.environ.get("PROCAGENT_TEST_DATA") or Path(__file__).parents[2] / "shared/data")
    if not folder.is_dir():
        pytest.skip("the hand-wash and IKEA ASM data are absent; PROCAGENT_TEST_DATA names their folder")
    return folder


@pytest.fixture(scope="session")
def llama_server(profile):
    """The URL of a real llama-server that holds the test profile's vision model."""
    spec = profile.verifier.model
    with serving(spec, "--mmproj", store.ensure(spec) / spec.gguf.projector) as url:
        yield url


@contextmanager
def serving(spec, *extra, host="127.0.0.1", prefix=()):
    port = free_port()
    command = [*prefix, Path(sys.prefix, "bin/llama-server"), "-m", store.ensure(spec) / spec.gguf.weights, *extra]
    options = ["--host", host, "--port", str(port), "-c", "2048", "-np", "1", "--no-warmup", "--offline"]
    url = f"http://{host}:{port}"
    with subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while subprocess.run([*prefix, sys.executable, "-S", "-c", IS_UP, url], capture_output=True).returncode:
                assert server.poll() is None
                time.sleep(0.2)
            yield url
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def embedder(profile):
    return Embedder(profile.agent.embedder)


@pytest.fixture(scope="session")
def router(embedder):
    return Router(embedder)


@pytest.fixture(scope="session")
def voices():
    voices = [open_voice(load_model_spec(f"piper-{name}")) for name in ("ljspeech", "john", "cori")]
    for voice in voices:
        voice._voice.config.noise_scale = voice._voice.config.noise_w_scale = 0  # the same sound every time
    return voices


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="session")
def shapes(tmp_path_factory, private_ros):
    """A three-step task, trained by the real command on two drawn takes, in a folder with an awkward name."""
    folder = Path(os.environ.get("PROCAGENT_TEST_SHARED") or tmp_path_factory.mktemp("shapes")) / "my täsk: 1"
    folder.mkdir(parents=True, exist_ok=True)
    takes, summary = [folder / "a.mp4", folder / "b.mp4"], folder / "summary.json"
    task, untrained, skipping = folder / "task", folder / "untrained", folder / "skips.mp4"
    with FileLock(folder.with_name("lock")):
        if not summary.exists():
            script = [("idle", 2), ("disc", 4), ("square", 4), ("triangle", 4), ("idle", 2)]
            for longer_s, take in enumerate(takes):
                write_take(take, [(shape, seconds + longer_s) for shape, seconds in script])
            write_video(skipping, film([("idle", 2), ("disc", 4), ("triangle", 6), ("idle", 6)]))
            [line] = json_lines("train", write_shapes_task(untrained), *takes, "--out", task, "--clips", 3)
            summary.write_text(json.dumps(line))
    return SimpleNamespace(
        task=task, untrained=untrained, takes=takes, skipping=skipping, summary=json.loads(summary.read_text())
    )
