"""From pixels to steps with the real encoders: motion, results, the second look, and no invented progress."""

import shutil
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from procagent.offline.inputs import proposer_task_of
from procagent.offline.models import Models
from procagent.offline.playback import Playback, Replayer
from procagent_fsm.engine.run import Tracking
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Kind
from procagent_fsm.model.observations import Check
from procagent_perception.proposer.proposer import load_head
from procagent_perception.sources.source import Source
from procagent_runtime.host.paths import config_dir
from procagent_runtime.models.profiles import load_profile
from tests.helpers.support import chain, draw, film, json_lines, task_text, write_video
from tools.render import bricks

DIRECTIONS = {"leftward": (-1, 0), "rightward": (1, 0), "downward": (0, 1), "upward": (0, -1), "idle": (0, 0)}
STEPS = ["leftward", "rightward", "downward"]


def write_sliding(path, seconds, seed, steps=STEPS):
    """A cloth slides under a fixed window. Any one frame could be of any step."""
    cloth = cv2.resize(np.random.default_rng(0).integers(0, 255, (12, 16, 3), np.uint8), (320, 240))
    place, frames, rows = np.random.default_rng(seed).integers(0, 200, 2), [], ["start_s,end_s,step"]
    for step, length_s in [("idle", 2), *((step, seconds) for step in steps), ("idle", 4)]:
        rows.append(f"{len(frames) / 10},{len(frames) / 10 + length_s},{step}")
        for _ in range(10 * length_s):
            place = place + 5 * np.array(DIRECTIONS[step])
            picture = cloth[::-1].copy()
            picture[60:180, 80:240] = np.roll(cloth, place, axis=(1, 0))[60:180, 80:240]
            frames.append((len(frames) / 10, picture))
    path.with_suffix(".csv").write_text("\n".join(rows))
    return write_video(path, frames)


def followed(task, video, profile):
    return list(Replayer(load_task(task), profile, Tracking(), verify=False).replay(video))


def begun(events):
    return [event.step for event in events if event.kind is Kind.STEP_BEGUN]


@pytest.fixture(scope="module")
def sliding(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sliding")
    (folder / "task.yaml").write_text(task_text(*chain(*STEPS), {"id": "never_filmed", "optional": True}))
    for seed in range(3):
        write_sliding(folder / f"{seed}.mp4", 4 + seed, seed)
    return folder


@pytest.fixture(scope="module")
def trained(sliding):
    takes = [sliding / "0.mp4", sliding / "2.mp4"]
    return SimpleNamespace(**json_lines("train", sliding, *takes, "--out", sliding / "trained", "--no-verify")[0])


def test_steps_that_differ_only_in_their_motion_are_followed_and_each_gets_a_verdict(sliding, trained, profile):
    verdicts = {step: sight["verdict"] for step, sight in trained.sight.items()}
    assert verdicts == dict.fromkeys(STEPS, "sight") | {"never_filmed": "word"}
    assert begun(followed(trained.out, sliding / "1.mp4", profile)) == STEPS


def test_other_work_at_the_same_bench_counts_nothing(sliding, trained, profile, tmp_path):
    video = write_sliding(tmp_path / "other.mp4", 5, 3, ["upward"] * 4)
    assert begun(followed(trained.out, video, profile)) == []


def test_steps_that_look_and_move_alike_need_the_persons_word(tmp_path):
    for name in "abc":
        write_video(tmp_path / f"{name}.mp4", film([("disc", 12)]))
        order = ["oil", "grease"] if name != "b" else ["grease", "oil"]
        (tmp_path / f"{name}.csv").write_text(f"start_s,end_s,step\n0,6,{order[0]}\n6,12,{order[1]}\n")
    [taught] = json_lines("teach", *tmp_path.glob("*.mp4"), "--out", tmp_path / "task", "--no-verify")
    assert {sight["verdict"] for sight in taught["sight"].values()} == {"word"}
    assert "move the camera closer" in (tmp_path / "task/review.html").read_text()


def test_a_take_of_an_assembly_is_followed_by_its_results_and_not_past_where_it_stops(tmp_path, profile):
    taught, unseen = (bricks.BrickTake(seed, design=2, steps=4, head_worn=bool(seed)) for seed in (0, 1))
    bricks.write_take(taught, tmp_path / "taught.mp4")
    json_lines("teach", tmp_path / "taught.mp4", "--out", tmp_path / "task", "--no-verify")
    ids, stop_s = load_task(tmp_path / "task").procedure.ids, unseen.spans[2][1] + 0.5
    frames = [(t_s, unseen.draw(t_s)) for t_s in np.arange(0, stop_s, 1 / 9)]
    # Then something passes in front of the work, and leaves it as it was.
    frames += [(stop_s + i / 9, unseen.draw(stop_s) // (8 if 18 < i < 36 else 1)) for i in range(1, 90)]
    events = followed(tmp_path / "task", write_video(tmp_path / "unseen.mp4", frames), profile)
    assert begun(events) == list(ids[:3]) and events[-1].missing == ids[3:]
    for event, (start_s, end_s) in zip((e for e in events if e.kind is Kind.STEP_BEGUN), unseen.spans, strict=False):
        assert start_s <= event.state.t_s <= end_s + 3


@pytest.mark.patient
def test_the_clip_verifier_earns_trust_and_answers_in_the_other_models_place(sliding, tmp_path):
    model = (config_dir() / "models/vjepa2-vitl.yaml").read_text()
    (tmp_path / "shallow.yaml").write_text(model.replace("layers: 12", "layers: 6"))
    (chosen := tmp_path / "profile.yaml").write_text("format: 1\nbase: test\nverifier: {clip_encoder: shallow.yaml}\n")
    takes = [sliding / "0.mp4", sliding / "2.mp4"]
    [summary] = json_lines("train", sliding, *takes, "--out", tmp_path / "task", "--profile", chosen)
    assert min(summary["verifier_trust"].values()) > 0.1
    models = Models(load_task(tmp_path / "task"), load_profile(str(chosen)))
    playback = Playback(models, Tracking(), Source(video=str(sliding / "1.mp4")))
    list(playback.observations())
    leftward, rightward, downward = (playback._look(Check(0, step, 15, 16)) for step in range(3))
    assert max(leftward, rightward) < 0.5 < downward and "verifier" not in vars(models)


def noisy(pixels, seconds):
    """As a cheap camera on a wobbly stand shows a still scene: with noise, flicker and shake."""
    random = np.random.default_rng(0)
    shaken = (np.roll(pixels, random.integers(-4, 5, 2), axis=(0, 1)) for _ in range(5 * seconds))
    lit = (frame * random.uniform(0.96, 1.04) + random.normal(0, 4, pixels.shape) for frame in shaken)
    return [(i / 5, np.clip(frame, 0, 255).astype(np.uint8)) for i, frame in enumerate(lit)]


@pytest.fixture(scope="module")
def single_frame(shapes, tmp_path_factory):
    out, chosen = tmp_path_factory.mktemp("single") / "task", tmp_path_factory.mktemp("profile") / "p.yaml"
    chosen.write_text("format: 1\nbase: test\nproposer: {sees: frame}\n")
    json_lines("train", shapes.untrained, *shapes.takes, "--out", out, "--shots", 8, "--no-verify", "--profile", chosen)
    return out


def test_the_single_frame_proposer_can_be_chosen(single_frame, shapes, profile):
    assert load_head(proposer_task_of(load_task(single_frame))).info.sees == "frame"
    assert begun(followed(single_frame, shapes.skipping, profile)) == ["disc", "triangle"]


@pytest.mark.parametrize("shown", ["disc", "idle"])
def test_a_still_picture_counts_nothing_even_of_a_step(shapes, single_frame, profile, tmp_path, shown):
    picture = draw(shown)
    picture[15:25, 15:25] = picture[-25:-15, -25:-15] = 90  # on a blank ground, shake is the same as a moving disc
    video = write_video(tmp_path / "still.mp4", noisy(picture, 15))
    assert begun(followed(shapes.task, video, profile)) == begun(followed(single_frame, video, profile)) == []


def test_another_activity_counts_nothing_and_is_said_once(shapes, sliding, profile):
    events = followed(shapes.task, sliding / "0.mp4", profile)
    assert not begun(events) and [event.kind for event in events].count(Kind.UNFAMILIAR) == 1


def test_an_untrained_task_counts_nothing_and_asks(shapes, profile, tmp_path):
    video = write_video(tmp_path / "long.mp4", film([("disc", 12), ("square", 12)]))
    kinds = [event.kind for event in followed(shapes.untrained, video, profile)]
    assert kinds == [Kind.CONFIRM, Kind.ENDED]


def test_training_again_from_step_files_keeps_the_weights_and_the_verdicts(shapes, tmp_path):
    shutil.copy(shapes.takes[0].with_suffix(".csv"), tmp_path)
    json_lines("train", shapes.task, tmp_path / "a.csv", "--out", tmp_path / "again")
    again = load_task(tmp_path / "again")
    assert again.fit.sight == load_task(shapes.task).fit.sight != {} and again.weights
