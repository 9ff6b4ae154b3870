"""Capture through the installed nodes and the command."""

import json
import signal
from pathlib import Path

import numpy as np
import pytest
from sensor_msgs.msg import Image
from std_msgs.msg import Empty

from procagent_agent.speech.audio import RATE, silence, to_pcm
from procagent_msgs.msg import CaptureStatus, ListenerStatus, Sound, Utterance
from procagent_msgs.srv import Control
from procagent_perception.capture import reader
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.frames import to_image
from procagent_runtime.ros.sounds import to_sound
from tests.helpers.peer import graph
from tests.helpers.room import spoken
from tests.helpers.support import Live, draw, film, json_lines, procagent, write_video, write_wav


def verified(folder):
    reader.verify(packet := reader.read_packet(Path(folder)))
    return packet


def test_stills_on_demand_are_captioned_and_leaving_seals_the_packet(tmp_path):
    with graph(capture={"output_root": tmp_path}) as peer:
        statuses = peer.hear(CaptureStatus, names.CAPTURE_STATUS, qos.TRANSCRIPT)
        camera = peer.node.create_publisher(Image, names.IMAGE, qos.FRAMES_OUT)
        left = peer.node.create_publisher(Empty, names.LEFT, 1)

        def on_wanted(_):
            camera.publish(to_image(draw("disc"), peer.node.get_clock().now().nanoseconds / 1e9, "phone"))

        peer.node.create_subscription(Empty, names.STILL_WANTED, on_wanted, 1)
        peer.heard("Say start capture")
        peer.say("Start capture.", "Capture started.")
        folder = Path(peer.wait(lambda: statuses[-1].packet))
        peer.utterances.publish(Utterance(text="Thanks for watching!", spoken=True, indistinct=True))
        peer.wait((folder / "captions.jsonl").exists)
        left.publish(Empty())
        peer.wait(lambda: statuses[-1].status == CaptureStatus.WAITING)
        packet = verified(folder)
        assert "red" in packet.captions.rows[0].caption and not packet.transcript.rows and not peer.speech
        assert packet.errors.rows[-1].message.startswith("it was not stopped: ") and not statuses[-1].problem
        assert packet.manifest.participant_id == peer.node.get_namespace()[1:]

        peer.call(Control, names.CAPTURE_START)
        peer.heard("Capture started.")
        peer.call(Control, names.CAPTURE_STOP)
        peer.heard("Capture stopped.")
    assert [verified(path).manifest.status for path in tmp_path.glob("sessions/*")] == ["complete"] * 2


def test_it_goes_on_without_a_camera_and_ctrl_c_seals_the_packet(tmp_path):
    if Path("/dev/video0").exists():
        pytest.skip("this machine has a camera")
    with Live("capture", "--output-root", tmp_path, "--microphone", "off", "--loudspeaker", "off") as run:
        for text in ("start capture", "One.", "stop capture", "start capture"):
            run.type(text)
        first = run.until("packet")
        while [line.get("text") for line in run.lines].count("Capture started.") < 2:
            run.until("agent")
        run.process.send_signal(signal.SIGINT)
        output, errors = run.process.communicate(timeout=30)
    last = json.loads(output.splitlines()[-1])
    assert run.process.returncode == 130 and "going on without pictures" in errors
    assert [verified(line["path"]).counts.transcripts for line in (first, last)] == [1, 0]
    assert (last["status"], verified(last["path"]).manifest.stop_command) == ("complete", None)
    assert verified(last["path"]).errors.rows[-1].message == "it was not stopped: the station was shut down"


@pytest.mark.realtime
def test_a_take_with_spoken_narration_gives_a_valid_packet(tmp_path, voices):
    lines = ("Start capture.", "First I hold up the red disc.", "Stop capture.")
    sound = np.concatenate([part for text in lines for part in (spoken(voices[1], text), silence(2 * RATE))])
    video, narration = (
        write_video(tmp_path / "v.mp4", film([("disc", 10)])),
        write_wav(tmp_path / "n.wav", sound, RATE, 1),
    )
    devices = ("--video", video, "--microphone", narration, "--loudspeaker", "off")
    printed = json_lines("capture", "--output-root", tmp_path, *devices, input="")
    [packet] = [verified(line["path"]) for line in printed if line["kind"] == "packet"]
    assert packet.manifest.status == "complete" and packet.manifest.stop_command and packet.counts.frames >= 8
    [said] = packet.transcript.rows
    assert (
        "hold up" in said.text
        and packet.frames.rows[0].timestamp_us - 2e6 < said.timestamp_us < packet.frames.rows[-1].timestamp_us
    )


def test_a_folder_that_cannot_be_written_is_refused_before_anything_is_recorded(tmp_path):
    (tmp_path / "file").touch()
    done = procagent("capture", "--output-root", tmp_path / "file")
    assert done.returncode == 2 and "cannot write to" in done.stderr


@pytest.mark.realtime
def test_a_sentence_that_is_still_on_its_way_from_the_browser_at_stop_reaches_the_packet(tmp_path, voices):
    pcm = to_pcm(spoken(voices[1], "Last of all, I hold up the red disc."))
    with graph(capture={"output_root": tmp_path}, listener={"microphone": "browser"}) as peer:
        statuses = peer.hear(CaptureStatus, names.CAPTURE_STATUS, qos.TRANSCRIPT)
        listener = peer.hear(ListenerStatus, names.LISTENER_STATUS, qos.LATCHED)
        browser = peer.node.create_publisher(Sound, names.BROWSER_SOUND, qos.EVENTS)
        peer.wait(lambda: listener and listener[-1].status == ListenerStatus.LISTENING)
        peer.heard("Say start capture")
        peer.say("Start capture.", "Capture started.")
        peer.call(Control, names.CAPTURE_STOP)
        browser.publish(to_sound(pcm, RATE))  # and then no more, as when the microphone is switched off
        peer.heard("Capture stopped.")
        peer.wait(lambda: statuses[-1].status == CaptureStatus.WAITING)
    assert ["hold up" in row.text for row in verified(statuses[-1].packet).transcript.rows] == [True]


def test_a_take_that_ends_with_its_sound_file_is_not_marked_as_unstopped(tmp_path):
    devices = ("--camera", "off", "--microphone", write_wav(tmp_path / "n.wav", silence(RATE)), "--loudspeaker", "off")
    printed = json_lines("capture", "--output-root", tmp_path, "--autostart", "--console", "off", *devices, input="")
    [packet] = [verified(line["path"]) for line in printed if line["kind"] == "packet"]
    assert packet.manifest.status == "complete" and "capture_error" not in [row.kind for row in packet.errors.rows]
