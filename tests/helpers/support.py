"""What several test files share."""

import json
import os
import subprocess
import sys
import uuid
import wave
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import psutil
import yaml

from procagent.datasets.step_files import Span
from procagent.offline.inputs import observe_spans
from procagent_agent.speech.audio import RATE, resample, to_pcm
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.fit import Fit
from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task import Task
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Kind
from procagent_fsm.model.observations import Observation, Vote

ROOT = Path(__file__).parents[2]
PROCAGENT = Path(sys.prefix, "bin/procagent")
LEG = [("pick_up_leg", 2), ("align_and_spin", 17)]
FLIP = [("flip_table", 7)]


def procagent(*args, **options):
    return subprocess.run([PROCAGENT, *map(str, args)], capture_output=True, text=True, **options)


def json_lines(*args, **options):
    done = procagent(*args, "--json", **options)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def new_namespace():
    return f"t{uuid.uuid4().hex[:8]}"


def unexpected(errors):
    """Standard error, less the lines that every run prints."""
    return [line for line in errors.splitlines() if not line.startswith(("loading the models", "console: "))]


class Live:
    def __init__(self, *args, prefix=(), namespace=None):
        self.namespace = namespace or new_namespace()
        command = [*prefix, PROCAGENT, *map(str, args), "--json", "--namespace", self.namespace]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(command, text=True, preexec_fn=os.setpgrp, **pipes)
        self.lines = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if not self.process.stdout.closed:
            self.process.terminate()
            self.process.communicate(timeout=30)

    def until(self, kind, text=""):
        for raw in self.process.stdout:
            self.lines.append(line := json.loads(raw))
            if line["kind"] == kind and text in line.get("text", ""):
                return line
        raise AssertionError(f"no {kind} {text!r} in {self.lines}: {self.process.stderr.read()}")

    def url(self):
        return next(line.split()[1] for line in self.process.stderr if line.startswith("console: http"))

    def nodes(self, *names):
        children = psutil.Process(self.process.pid).children()
        return [
            child for child in children if any(f".nodes.{name} " in f"{' '.join(child.cmdline())} " for name in names)
        ]

    def kill(self, *names):
        for child in self.nodes(*names):
            child.kill()

    def type(self, text):
        print(text, file=self.process.stdin, flush=True)


def task_text(*steps, **top):
    entries = [{"title": f"do {step['id']}", **step} for step in steps]
    document = {"format": 1, "id": "sample", "name": "Sample", **top, "phases": [{"id": "all", "steps": entries}]}
    return yaml.safe_dump(document, sort_keys=False)


def make_task(*steps, fit=None, **top):
    text = task_text(*steps, **top)
    return Task(Path("task.yaml"), text, "", parse_procedure(text), fit or Fit(), None)


def chain(*names, **extra):
    return [{"id": name, "after": list(names[i - 1 : i] if i else ()), **extra} for i, name in enumerate(names)]


def observations(procedure, script, start_s=0.0):
    """A flawless recognizer watching (label, seconds) pairs."""
    spans, t_s = [], 0.0
    for label, seconds in script:
        spans.append(Span(t_s, t_s + seconds, label))
        t_s += seconds
    for seen in observe_spans(procedure, spans):
        vote = seen.vote and Vote(seen.vote.step, seen.vote.share, seen.vote.window_start_s + start_s)
        yield Observation(seen.t_s + start_s, seen.scores, vote)


class Bench:
    """A run whose clock is ticked by hand."""

    def __init__(self, task, tracker="belief", strictness=0.5, trust=0.0, verifier=None):
        task = load_task(task) if isinstance(task, str) else task
        self.procedure, self.verifier = task.procedure, verifier
        self.run = Run(task, Tracking(tracker, strictness), (trust,) * len(task.procedure.steps))
        self.events, self.checks, self.t_s = [], [], 0.0

    def show(self, *script):
        for observation in observations(self.procedure, script, self.t_s):
            self.events += self.run.observe(observation)
            while self.verifier and (check := self.run.check):
                self.checks.append(check)
                self.events += self.run.verdict(self.verifier(self.procedure.ids[check.step]))
        self.t_s += sum(seconds for _, seconds in script)
        return self

    def do(self, control, *args):
        self.events += getattr(self.run, control)(*args)
        return self

    def of(self, *kinds):
        return [event for event in self.events if event.kind in kinds]

    @property
    def alarms(self):
        return [(event.step, event.missing) for event in self.of(Kind.ALARM)]

    @property
    def counts(self):
        return {step.id: step.begun for step in self.run.state().steps if step.begun}

    def report(self):
        self.do("end")
        return [(record.step, record.basis.name) for record in self.run.outcome.report]


def draw(shape, t_s=0.0):
    """A red disc, a blue square or a green triangle that drifts a little; anything else is an empty desk."""
    pixels = np.full((180, 320, 3), 225, np.uint8)
    x, y = 160 + int(25 * np.sin(3 * t_s)), 90 + int(10 * np.cos(2 * t_s))
    if shape == "disc":
        cv2.circle(pixels, (x, y), 60, (220, 20, 20), -1)
    elif shape == "square":
        cv2.rectangle(pixels, (x - 55, y - 55), (x + 55, y + 55), (20, 20, 220), -1)
    elif shape == "triangle":
        cv2.fillPoly(pixels, [np.array([(x, y - 60), (x - 65, y + 55), (x + 65, y + 55)])], (20, 170, 20))
    return pixels


def noisy(pixels):
    """As a sensor would give it."""
    return np.clip(pixels + np.random.default_rng().normal(0, 2, pixels.shape), 0, 255).astype(np.uint8)


def write_video(path, frames, rotation=0):
    """From (seconds, pixels) pairs, at any times."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=10, options={"bf": "0"})
        stream.height, stream.width = frames[0][1].shape[:2]
        stream.codec_context.time_base = Fraction(1, 1000)
        if rotation:
            stream.set_display_rotation(rotation)
        for t_s, pixels in frames:
            frame = av.VideoFrame.from_ndarray(pixels, format="rgb24")
            frame.pts, frame.time_base = round(t_s * 1000), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def write_wav(path, samples, rate=RATE, channels=1):
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(to_pcm(np.repeat(resample(samples, RATE, rate), channels)))
    return path


def film(script):
    shapes = [shape for shape, seconds in script for _ in range(10 * seconds)]
    return [(i / 10, draw(shape, i / 10)) for i, shape in enumerate(shapes)]


def write_take(path, script):
    """A drawn video and its step file."""
    rows, t_s = ["start_s,end_s,step"], 0
    for shape, seconds in script:
        rows.append(f"{t_s},{t_s + seconds},{shape}")
        t_s += seconds
    path.with_suffix(".csv").write_text("\n".join(rows))
    return write_video(path, film(script))


def write_dataset(root, subsets, leg_s=3):
    """IKEA ASM's layout, with drawn videos. `subsets` maps each build's name to training or testing."""
    script = [*[("disc", "pick up leg", 1), ("square", "spin leg", leg_s)] * 4, ("triangle", "flip table", 3)]
    rows, frame = [], 0
    for _, label, seconds in script:
        rows.append({"segment": [frame, frame + 25 * seconds - 1], "label": label})
        frame += 25 * seconds
    for name in subsets:
        (root / name / "dev3/images").mkdir(parents=True)
        video = write_video(root / "video.mp4", film([(shape, seconds) for shape, _, seconds in script]))
        video.rename(root / name / "dev3/images/scan_video.avi")
    database = {name: {"subset": subset, "annotation": rows} for name, subset in subsets.items()}
    (root / "gt_segments.json").write_text(json.dumps({"database": database}))
    return root


def write_shapes_task(folder):
    looks = {"disc": "a red circle", "square": "a blue square", "triangle": "a green triangle"}
    steps = [step | {"looks_like": looks[step["id"]], "how": "Hold it up."} for step in chain(*looks, repeatable=True)]
    folder.mkdir(exist_ok=True)
    (folder / "task.yaml").write_text(task_text(*steps, watch={"nothing_looks_like": "a blank grey image"}))
    return folder


def write_bag(path, topics, storage="SQLITE3", start_s=1_700_000_000):
    """`topics` maps each name to (seconds, pixels) pairs. A name that ends in `compressed` gets JPEG."""
    from rosbags.rosbag2 import StoragePlugin, Writer
    from rosbags.typesys import Stores, get_typestore

    store = get_typestore(Stores.ROS2_HUMBLE)
    with Writer(path, version=9, storage_plugin=StoragePlugin[storage]) as writer:
        for topic, frames in topics.items():
            kind = "sensor_msgs/msg/CompressedImage" if topic.endswith("compressed") else "sensor_msgs/msg/Image"
            connection = writer.add_connection(topic, kind, typestore=store)
            for t_s, pixels in frames:
                ns = start_s * 10**9 + round(t_s * 1e9)
                stamp = store.types["builtin_interfaces/msg/Time"](*divmod(ns, 10**9))
                header = store.types["std_msgs/msg/Header"](stamp, "camera")
                bgr, (height, width) = np.ascontiguousarray(pixels[..., ::-1]), pixels.shape[:2]
                if topic.endswith("compressed"):
                    message = store.types[kind](header, "jpeg", cv2.imencode(".jpg", bgr)[1].ravel())
                else:
                    message = store.types[kind](header, height, width, "bgr8", 0, width * 3, bgr.ravel())
                # Recorded a little after capture, as by a real recorder.
                writer.write(connection, ns + 40_000_000, store.serialize_cdr(message, kind))
    return path
