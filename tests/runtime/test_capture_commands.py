"""The spoken commands of capture."""

from procagent_runtime.capture_commands import capture_command


def test_only_a_whole_utterance_is_a_command():
    texts = ("Start capture.", "STOP  capture !", "now start capture", "stop capturing")
    assert [capture_command(text) for text in texts] == ["start", "stop", None, None]
