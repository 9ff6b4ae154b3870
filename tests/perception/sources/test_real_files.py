"""Recordings and files as they really come, and downloads and setups that are cut off or run at once."""

import io
import shutil
import sqlite3
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import av
import numpy as np
import pytest
import zstandard

from procagent_agent.speech.audio import RATE, WavSource
from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task_lookup import load_task
from procagent_perception.frames import as_published
from procagent_perception.sources.source import Source
from procagent_perception.sources.webcam import through_replugging
from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.models import store
from procagent_runtime.models.catalog import load_model_spec
from procagent_runtime.models.chat.model import Turn
from procagent_runtime.models.chat.server import ServerChat
from tests.helpers.guides import guide_text
from tests.helpers.server import moody_server
from tests.helpers.support import ROOT, draw, film, procagent, task_text, write_bag, write_wav

FRAMES = film([("disc", 4)])


def times_in(path):
    return [round(t_s % 1000, 2) for t_s, decode in Source.recording(path).read(640) if decode().shape]


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
@pytest.mark.parametrize("metadata", [True, False])
def test_a_bag_that_was_cut_short_gives_what_is_whole_and_says_so(tmp_path, caplog, storage, metadata):
    bag = write_bag(tmp_path / "my bag", {"/cam": FRAMES}, storage)
    whole, [file] = times_in(bag), bag.glob("my bag*")
    if not metadata:
        (bag / "metadata.yaml").unlink()
        assert times_in(bag) == whole
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    left = times_in(bag)
    assert 20 <= len(left) < 40 and left == whole[: len(left)] and "what is whole" in caplog.text
    file.write_bytes(file.read_bytes()[:20])
    with pytest.raises(InputError, match="not readable as a rosbag"):
        times_in(bag)


def test_the_pieces_of_a_bag_without_metadata_are_read_in_order_compressed_or_not(tmp_path):
    (bag := tmp_path / "bag").mkdir()
    for number, frames in ((2, FRAMES[:10]), (10, FRAMES[10:20])):
        [piece] = write_bag(tmp_path / str(number), {"/cam": frames}, "MCAP").glob("*.mcap")
        data = zstandard.compress(piece.read_bytes()) if number == 2 else piece.read_bytes()
        (bag / f"bag_{number}.mcap{'.zstd' * (number == 2)}").write_bytes(data)
    assert times_in(bag) == [round(t_s, 2) for t_s, _ in FRAMES[:20]]


def test_what_a_killed_recorder_left_in_its_write_ahead_log_is_read(tmp_path):
    [file] = write_bag(tmp_path / "bag", {"/cam": FRAMES[:5]}).glob("*.db3")
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        database.execute(
            "INSERT INTO messages (topic_id, timestamp, data) SELECT topic_id, timestamp, data FROM messages"
        )
        shutil.copytree(file.parent, tmp_path / "killed", ignore=shutil.ignore_patterns("metadata.yaml"))
    assert len(times_in(tmp_path / "killed")) == 10


def test_a_bag_with_no_images_and_a_folder_with_no_bag_are_named(tmp_path):
    with pytest.raises(InputError, match="has no image topic"):
        times_in(write_bag(tmp_path / "bag", {}))
    with pytest.raises(InputError, match="not readable as a rosbag"):
        times_in(tmp_path)


def test_corrupt_frames_are_left_out_unless_all_are(profile, caplog):
    def torn():
        raise InputError("torn")

    raw = [(float(i), torn if i % 2 == 0 else lambda: draw("disc")) for i in range(6)]
    assert [frame.t_s for frame in as_published(raw, profile.camera)] == [1, 3, 5] and "3 such frames" in caplog.text
    with pytest.raises(InputError, match="torn"):
        list(as_published(raw[::2], profile.camera))


def test_a_webcam_is_opened_again_until_it_is_back():
    lives = iter([[1, 2], [], [], [3, 4]])

    def read():
        yield from next(lives)
        raise InputError("unplugged")

    assert list(islice(through_replugging(read, retry_s=0), 4)) == [1, 2, 3, 4]


@pytest.mark.parametrize(("name", "codec", "size"), [("v.mov", "libx265", (320, 180)), ("v.mkv", "mjpeg", (321, 181))])
def test_other_codecs_and_odd_sizes(tmp_path, name, codec, size):
    with av.open(str(tmp_path / name), "w") as container:
        stream = container.add_stream(codec, rate=10, options={"x265-params": "log-level=none"})
        (stream.width, stream.height), stream.pix_fmt = size, "yuvj420p" if codec == "mjpeg" else "yuv420p10le"
        for _, pixels in FRAMES:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        container.mux(stream.encode())
    frames = list(Source.recording(tmp_path / name).read(640))
    assert len(frames) == 40 and frames[0][1]().shape == (*size[::-1], 3) and frames[0][1]()[95, 160].argmax() == 0
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[: (tmp_path / name).stat().st_size // 2])
    if codec == "mjpeg":
        assert 15 < len(times_in(tmp_path / name)) < 25
    else:
        with pytest.raises(InputError, match="cut off before its index"):
            times_in(tmp_path / name)


@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (44100, 2), (96000, 6)])
def test_sound_at_any_rate_and_channel_count(tmp_path, rate, channels):
    tone = 0.3 * np.sin(np.arange(RATE // 2) * 2 * np.pi * 500 / RATE).astype(np.float32)
    source = WavSource(write_wav(tmp_path / "a.wav", tone, rate, channels))
    heard = np.concatenate([frame for _, frame in islice(source.frames(), 10)])
    assert np.abs(np.fft.rfft(heard)).argmax() * RATE / len(heard) == 500


def test_curly_quotes_work_like_straight_ones_or_are_named():
    text = guide_text().replace("pattern: RED", "pattern: \u201cRED\u201d").replace("'true'", "\u2018true\u2019")
    assert [step.evidence.pattern for step in parse_procedure(text).steps] == ["RED", "true"]
    for typed in ("title: \u201cMind: hot\u201d", "title: a\n    aliases: [\u201cb, c\u201d]"):
        with pytest.raises(InputError, match=r"line \d+: YAML does not know curly quotes"):
            parse_procedure(task_text({"id": "a"}).replace("title: do a", typed))
    said = "Say \u201cl\u2019\u00e9t\u00e9\u201d \u7d44\u7acb"
    assert parse_procedure(task_text({"id": "a"}).replace("do a", said)).steps[0].title == said


def test_check_finds_a_count_that_cannot_be_reached_and_a_phase_that_cannot_end(tmp_path):
    (tmp_path / "a.yaml").write_text(task_text({"id": "a", "count": 3, "guard": "a < 2"}))
    (tmp_path / "b.yaml").write_text(task_text({"id": "a"}).replace("- id: all", "- id: all\n  until: a >= 2"))
    assert "never let 'a' reach its count of 3" in procagent("check", tmp_path / "a.yaml").stderr
    assert "'all' does not end" in procagent("check", tmp_path / "b.yaml").stderr


@pytest.mark.parametrize(
    "choice",
    [
        {"delta": "text", "logprobs": {"content": [{"top_logprobs": [{"token": 1, "logprob": 0}]}]}},
        {"delta": {"content": []}, "logprobs": {"content": [{"top_logprobs": [{"token": "Yes", "logprob": 1e9}]}]}},
        {"logprobs": {"content": [{"top_logprobs": [{"token": "Yes", "logprob": float("nan")}]}]}},
    ],
)
def test_a_servers_nonsense_is_a_model_error(profile, choice):
    with moody_server() as server:
        model, server.choice = ServerChat(profile.agent.model_copy(update={"url": server.url})), choice
        with pytest.raises(ModelError):
            model.choose([Turn("user", "?")], ["Yes", "No"])
        with pytest.raises(ModelError):
            list(model.stream([Turn("user", "?")], 5))


def test_a_download_that_is_cut_off_leaves_no_model_and_two_at_once_fetch_it_once(tmp_path, monkeypatch):
    spec, archive, requests = load_model_spec("vosk-small-en"), io.BytesIO(), []
    with zipfile.ZipFile(archive, "w") as packed:
        for name in spec.files:
            packed.writestr(f"model/{name}", name)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200)
            self.send_header("Content-Length", str(len(archive.getvalue())))
            self.end_headers()
            self.wfile.write(archive.getvalue()[: 50 if len(requests) == 1 else None])

    monkeypatch.setenv("PROCAGENT_MODELS", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        spec = spec.model_copy(update={"url": f"http://127.0.0.1:{server.server_port}/model.zip"})
        with pytest.raises(InputError, match="cannot be downloaded"):
            store.ensure(spec)
        assert not store.is_ready(spec)
        folders = set(ThreadPoolExecutor(2).map(store.ensure, [spec, spec]))
        server.shutdown()
    assert len(requests) == 2 and [(folder / spec.files[0]).read_text() for folder in folders] == [spec.files[0]]


def test_a_second_setup_waits_for_the_first(tmp_path):
    script = f"from tools.setup import shell; shell.ROOT = {str(tmp_path)!r}; shell.wait_for_others(); print(); input()"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-uc", script], cwd=ROOT, text=True, **pipes) as first:
        first.stdout.readline()
        with subprocess.Popen(first.args, cwd=ROOT, text=True, **pipes) as second:
            assert "waiting for another setup" in second.stderr.readline()
            first.communicate("\n")
            assert second.communicate("\n") == ("\n", "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_little_chinese_among_english_is_read_as_it_was_written(tmp_path, encoding):
    title = "\u5175\u895f\u8bb2\u72c8" * 10
    (tmp_path / "task.yaml").write_text(task_text({"id": "a", "title": "TITLE"}).replace("TITLE", title), encoding)
    assert load_task(str(tmp_path)).procedure.steps[0].title == title
