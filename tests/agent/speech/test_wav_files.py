"""Sound files as they really come."""

from itertools import islice

import numpy as np
import pytest

from procagent_agent.speech.audio import RATE
from procagent_agent.speech.sound_files import WavSource
from tests.helpers.support import write_wav


@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (44100, 2), (96000, 6)])
def test_sound_at_any_rate_and_channel_count(tmp_path, rate, channels):
    tone = 0.3 * np.sin(np.arange(RATE // 2) * 2 * np.pi * 500 / RATE).astype(np.float32)
    source = WavSource(write_wav(tmp_path / "a.wav", tone, rate, channels))
    heard = np.concatenate([frame for _, frame in islice(source.frames(), 10)])
    assert np.abs(np.fft.rfft(heard)).argmax() * RATE / len(heard) == 500
