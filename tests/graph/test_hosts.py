"""Stations on two hosts."""

import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from procagent_runtime.models import store
from tests.conftest import serving
from tests.helpers.guides import write_guide
from tests.helpers.hosts import ADDRESSES, LAN, OPEN, hosts
from tests.helpers.support import Live, film, write_video


@pytest.mark.long
def test_joined_stations_share_a_model_server_and_by_default_no_image_leaves_a_host(tmp_path, profile):
    guide = write_guide(tmp_path / "lamp.guide.yaml", {"steps.0.evidence.consecutive": 1})
    video, spec = write_video(tmp_path / "v.mp4", film([("disc", 150)])), profile.verifier.model
    with hosts() as (here, there), ExitStack() as stack:
        projector = store.ensure(spec) / spec.gguf.projector
        url = stack.enter_context(serving(spec, "--mmproj", projector, host=ADDRESSES[0], prefix=here))
        shared = {"url": url, "model": spec.name}
        (tmp_path / "p.yaml").write_text(json.dumps({"format": 1, "base": "test", "verifier": shared, "agent": shared}))
        common = ("--video", video, "--microphone", "off", "--loudspeaker", "off", "--profile", tmp_path / "p.yaml")
        cache = f"PROCAGENT_CACHE={tmp_path}", f"PROCAGENT_MODELS={store.folder_of(spec).parent}"
        near = stack.enter_context(Live("run", guide, *common, "--console", "lan", prefix=[*here, *LAN, *cache]))
        far = stack.enter_context(Live("run", guide, *common, "--console", "off", prefix=[*there, *LAN]))
        for station in (near, far):
            station.until("agent", "It is lit")
        far.type("next")
        far.until("agent", "Wait for it")
        near.type("status")
        near.until("agent", "current step: Light the lamp")

        private = Live("capture", *common, "--output-root", tmp_path, "--console", "off", prefix=[*here, *OPEN])
        stack.enter_context(private).until("agent", "Capture started")
        onlooker = [
            sys.executable,
            Path(__file__).parents[1] / "helpers/onlooker.py",
            near.url(),
            next(tmp_path.glob("console/*")),
        ]
        command = [*there, *LAN, f"ROS_STATIC_PEERS={ADDRESSES[0]}", *onlooker, near.namespace, private.namespace]
        seen = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=90).stdout)
        assert seen["images"][near.namespace] >= 20 and seen["images"][private.namespace] == 0
        assert seen["url"].startswith(f"https://{ADDRESSES[0]}:") and "<title>ProcAgent" in seen["page"]
        assert list(tmp_path.glob("sessions/*/frames/*.jpg"))
