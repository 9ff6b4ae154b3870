"""How a take ends: its last words, and takes that are empty or that nobody stopped."""

import pytest

from .test_capture import START_S, Studio, verified

ENDINGS = {
    "button": lambda studio: studio.recorder.stop(),
    "typed": lambda studio: studio.say("stop capture"),
    "left": lambda studio: studio.recorder.leave(),
}


@pytest.fixture
def studio(tmp_path):
    made = Studio(tmp_path)
    made.recorder.note_microphone(True, False)
    return made.say("start capture").film(2)


def wait(studio, seconds):
    for _ in range(round(4 * seconds)):
        studio.film(0.25).recorder.settle()


def narration(folder):
    return [row.text for row in verified(folder).transcript.rows]


def errors(studio):
    return [row.message for row in verified(studio.folders[0]).errors.rows]


@pytest.mark.parametrize("ending", ENDINGS)
def test_words_on_their_way_reach_the_packet_and_later_pictures_do_not(studio, ending):
    ENDINGS[ending](studio)
    wait(studio, 0.5)
    studio.recorder.note_microphone(True, True)
    wait(studio, 6)
    studio.recorder.note_microphone(True, False)  # the status overtakes the utterance
    studio.recorder.settle()
    assert studio.said == ["Capture started."] and not studio.results
    studio.recorder.hear("The last one.", START_S + 2.4, spoken=True)
    wait(studio, 0.5)
    assert narration(studio.folders[0]) == ["The last one."] and studio.manifest["counts"]["frames"] == 4
    assert (studio.manifest["status"], studio.manifest["ended_at"]) == ("complete", "2027-01-15T08:00:02+00:00")
    assert [text.startswith("it was not stopped: ") for text in errors(studio)] == ([True] if ending == "left" else [])


def test_the_wait_is_bounded(studio):
    studio.recorder.note_microphone(True, True)
    studio.recorder.stop()
    wait(studio, 25)
    assert studio.manifest["status"] == "complete" and "not recognised in time" in errors(studio)[0]


def test_what_follows_the_stop_is_not_the_takes_and_may_be_the_next(studio):
    studio.say("stop capture", "An aside.", "start capture", "Typed.").film(3)
    studio.recorder.hear("Spoken.", studio.now_s, spoken=True)
    studio.recorder.hear("Stop capture.", studio.now_s, spoken=True)
    assert [narration(folder) for folder in studio.folders] == [[], ["Typed.", "Spoken."]]


def test_a_spoken_stop_may_follow_the_last_sentence_in_one_breath(studio):
    studio.say("Typed. Stop capture.")
    for text in ("Never stop capture.", "Turn it. That is all. Stop capture."):
        studio.recorder.hear(text, studio.now_s, spoken=True)
    assert narration(studio.folders[0]) == ["Typed. Stop capture.", "Never stop capture.", "Turn it. That is all."]
    assert studio.manifest["stop_command"]["text"] == "Stop capture."


@pytest.mark.parametrize(
    ("was_stopped", "has_played_out", "count"), [(False, False, 1), (False, True, 0), (True, False, 0)]
)
def test_shutting_down_marks_only_a_take_that_was_cut_short(studio, was_stopped, has_played_out, count):
    if was_stopped:
        studio.recorder.stop()
    studio.recorder.shut_down(has_played_out)
    assert errors(studio) == ["it was not stopped: the station was shut down"] * count
    assert studio.manifest["status"] == "complete"


def test_the_person_is_told_of_a_take_without_pictures_or_without_anything(tmp_path):
    studio = Studio(tmp_path)
    assert "is empty" in studio.say("start capture", "stop capture").said[-1]
    assert "no pictures" in studio.say("start capture", "Words.", "stop capture").said[-1]
    assert studio.say("start capture").film(1).say("stop capture").said[-1] == "Capture stopped."
    assert [(one.is_empty, one.problem) for one in studio.results] == [(True, ""), (False, ""), (False, "")]
