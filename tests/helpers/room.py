"""A room without hardware: a private sound server whose one microphone hears all that is played in it."""

import os
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from procagent_agent.speech.audio import RATE, resample, to_pcm

FORMAT = ["--format=s16le", f"--rate={RATE}", "--channels=1", "--latency-msec=20"]


def spoken(voice, text):
    return 0.5 * resample(voice.say(text), voice.rate, RATE)


def noisy(samples, snr_db, seed=0):
    """With a workshop's hiss and hum."""
    noise = np.random.default_rng(seed).normal(size=len(samples)) + np.sin(
        np.arange(len(samples)) * 2 * np.pi * 100 / RATE
    )
    return (samples + noise * samples.std() / noise.std() / 10 ** (snr_db / 20)).astype(np.float32)


class Room:
    def __init__(self, folder, echo):
        self._folder, self._heard, self._server = folder, bytearray(), None
        alsa = Path(folder, "alsa.conf")
        alsa.write_text("pcm.default { type pulse }\nctl.default { type pulse }\n")
        self.env = os.environ | {"PULSE_SERVER": f"unix:{folder}/socket", "ALSA_CONFIG_PATH": str(alsa)}
        self.env |= {"PULSE_SOURCE": "room.monitor", "PULSE_SINK": "room" if echo else "cancelled"}

    def plug_in(self):
        socket = Path(self._folder, "socket")
        socket.unlink(missing_ok=True)
        own = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), self._folder)
        modules = [
            f"module-null-sink sink_name=room rate={RATE} channels=1 norewinds=1",
            f"module-null-sink sink_name=cancelled rate={RATE} channels=1 norewinds=1",
            f"module-native-protocol-unix socket={socket} auth-anonymous=1",
        ]
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--disable-shm", "--use-pid-file=no", "--realtime=no"]
        command += [f"--load={module}" for module in modules]
        self._server = subprocess.Popen(command, env=os.environ | own, stderr=subprocess.DEVNULL)
        while not socket.exists():
            assert self._server.poll() is None
            time.sleep(0.05)
        threading.Thread(target=self._record, daemon=True).start()

    def unplug(self):
        self._server.terminate()
        self._server.wait()

    @property
    def now(self):
        """In samples of the room's recording."""
        return len(self._heard) // 2

    def since(self, start):
        return np.frombuffer(self._heard[2 * start : 2 * self.now], "<i2").astype(np.float32) / 32768

    def play(self, samples):
        subprocess.run(["pacat", "--device=room", *FORMAT], input=to_pcm(samples), env=self.env, check=True)

    def _record(self):
        command = ["pacat", "--record", "--device=room.monitor", *FORMAT]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=self.env) as recorder:
            while data := recorder.stdout.read1(4096):
                self._heard += data


@contextmanager
def open_room(echo=True):
    """Without `echo`, the agent's own voice is kept from the microphone, as by a perfect echo canceller."""
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        room = Room(folder, echo)
        try:
            room.plug_in()
            yield room
        finally:
            room.unplug()
