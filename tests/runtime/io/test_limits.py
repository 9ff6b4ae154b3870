"""Past each limit comes a quick refusal, under a cap on memory and time."""

import pickle
import resource
import struct
import zlib

import pytest

from procagent_fsm.formats.parsing import parse_procedure
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import read_image
from tests.helpers.guides import guide_text
from tests.helpers.support import procagent, task_text

LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}]\n" for i in range(40))
MERGES = "a0: &a0 {k: 1}\n" + "".join(f"a{i + 1}: &a{i + 1} {{<<: [*a{i}, *a{i}, *a{i}]}}\n" for i in range(20))
STAIRS = "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(500))
FILES = {
    "larger than 1,000,000 bytes": "#" * 1_000_001,
    "line 1: this is nested more than 50 deep": "a: " + "[" * 100_000,
    "nested more than 50 deep": STAIRS,
    "more than 500,000 values": LAUGHS,
    "spelt out": MERGES,
    "inside itself": "a: &a [*a]",
    "at most 300 steps": task_text(*({"id": f"s{i}"} for i in range(301))),
    "at most 2000 characters": task_text({"id": "a", "guard": "a < 1 and " * 300}),
    "counted repeats": guide_text({"steps.0.evidence.pattern": "x|((a{999}){999}){999}"}),
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
    resource.setrlimit(resource.RLIMIT_CPU, (15, 15))


def refusal(*args):
    done = procagent(*args, preexec_fn=capped)
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


@pytest.mark.parametrize("cause", FILES)
def test_a_task_past_a_limit_is_refused(tmp_path, cause):
    (tmp_path / "task.yaml").write_text(FILES[cause])
    assert cause in refusal("check", tmp_path)


def test_an_endless_file_is_refused(tmp_path):
    (tmp_path / "take.csv").symlink_to("/dev/zero")
    assert "larger than 10,000,000 bytes" in refusal("track", "handwash", tmp_path / "take.csv")


def test_weights_that_are_a_pickle_are_not_run(tmp_path):
    class Payload:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    (tmp_path / "task.yaml").write_text(task_text({"id": "a"}))
    (tmp_path / "proposer.safetensors").write_bytes(pickle.dumps(Payload()))
    assert "not a trained proposer" in refusal("check", tmp_path) and not (tmp_path / "ran").exists()
    with pytest.raises(InputError, match="could not determine a constructor"):
        parse_procedure(f"format: !!python/object/apply:open ['{tmp_path}/ran', w]")


@pytest.mark.filterwarnings("ignore:Image size")
@pytest.mark.parametrize("side", [9000, 12000, 30000])
def test_a_huge_picture_is_refused_by_its_header(tmp_path, side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT") + chunk(b"IEND"))
    with pytest.raises(InputError, match="more than 70 million pixels"):
        read_image(tmp_path / "a.png")
