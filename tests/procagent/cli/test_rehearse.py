"""`procagent rehearse`, as a process."""

import json

from tests.helpers.support import json_lines, procagent


def test_each_line_is_a_turn_and_a_new_run_remembers_nothing():
    script = ["[do pick_up_leg]", "[do align_and_spin]", "how many legs are left?", "[hear I cut my hand]", "[new]"]
    lines = json_lines("rehearse", "lack_coffee_table", input="\r\n".join([*script, "how many legs are left?"]))
    said = {line["turn"]: line["text"] for line in lines if line["kind"] == "agent"}
    assert set(said) == {0, 3, 4, 5, 6} and "3 more times" in said[3] and "4 more times" in said[6]
    assert [(line["kind"], line.get("urgent")) for line in lines if line["turn"] == 4 and line["kind"] != "agent"] == [
        ("person", None),
        ("trouble", True),
        ("paused", None),
    ]


def test_the_clock_moves_only_when_told_and_a_bad_direction_is_named_without_ending_the_rest():
    script = "set a timer for two minutes\n[do no_such_step]\n[wait soon]\n[wait 119]\n[wait 2]\n"
    done = procagent("rehearse", "pump_cover", "--camera", "off", "--json", input=script)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["turn"] for line in lines if line["kind"] == "timer_up"] == [5]
    assert done.returncode == 2 and [line[:14] for line in done.stderr.splitlines()] == [
        "error: line 2:",
        "error: line 3:",
    ]
