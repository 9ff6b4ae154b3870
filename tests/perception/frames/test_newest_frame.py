"""Which frames count as new."""

import numpy as np

from procagent_perception.frames import Frame, NewestFrame


def test_a_frame_is_new_unless_it_repeats_or_straggles_and_a_loop_starts_a_track():
    newest = NewestFrame()
    stamps = [5, 5, 6, 4, 6, 4, 6, 7, 7, 1, 2, 3, 1, 2]
    taken = [(newest.track, t_s) for t_s in stamps if newest.add(Frame(t_s, np.zeros(0)))]
    assert taken == [(0, 5), (0, 6), (0, 7), (1, 2), (1, 3), (2, 2)]
