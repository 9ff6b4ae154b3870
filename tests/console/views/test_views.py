"""What people are shown of a run, apart from ROS and the browser."""

import numpy as np

from procagent_console.nodes.markers import to_markers
from procagent_console.views import overlay
from procagent_console.views.diagram import HEIGHT, lay_out
from procagent_console.views.scene import Scene
from procagent_console.views.timeline import Timeline
from procagent_fsm.model.events import Kind
from tests.helpers.support import FLIP, LEG, Bench, chain, draw, make_task


def scene_of(bench, status="running"):
    scene = Scene()
    scene.begin(bench.procedure)
    scene.state, scene.status = bench.run.state(), status
    return scene


def marks(scene):
    return [row.mark for row in scene.rows()]


def test_the_headline_and_the_marks_follow_a_build():
    bench = Bench("lack_side_table")
    scene = scene_of(bench)
    assert (scene.headline().lead, scene.headline().title, scene.headline().count) == (
        "Next",
        "Pick up a leg",
        "1 of 4",
    )
    assert marks(scene) == ["allowed", "waiting", "waiting"]
    scene = scene_of(bench.show(*LEG * 2))
    assert (scene.headline().lead, scene.headline().title, scene.headline().count) == (
        "Now",
        "Screw in a leg",
        "2 of 4",
    )
    scene = scene_of(bench.show(*FLIP))
    assert marks(scene) == ["owed", "owed", "now"] and scene.upcoming().id == "pick_up_leg"
    assert scene_of(bench.do("pause")).headline().lead == "Paused"
    assert scene_of(bench.do("end"), "finished").headline().title == "Some steps were not done"


def test_each_thing_that_the_overlay_shows_changes_its_own_part_of_the_image():
    scene, frame = scene_of(Bench("lack_side_table")), draw("disc")

    def changed(change):
        before = overlay.draw_overlay(scene, frame)
        change()
        rows, columns = np.nonzero((overlay.draw_overlay(scene, frame) != before).any(axis=2))
        return rows.min(), columns.min()

    below = overlay.HEAD_H + overlay.PICTURE_H
    assert changed(lambda: scene.scores.update(flip_table=0.8))[1] > overlay.PICTURE_W
    assert changed(lambda: setattr(scene, "verdict", "flip_table, 80%"))[0] > below
    assert changed(lambda: scene.add("agent", "Tür\x1b[2J\n" * 900))[0] > below
    assert changed(lambda: setattr(scene, "state", Bench("lack_side_table").show(*LEG).run.state()))[0] < overlay.HEAD_H
    assert overlay.draw_overlay(scene, frame)[overlay.HEAD_H + 190, 320].argmax() == 0
    assert overlay.draw_overlay(Scene(), frame[:, :1]).shape == overlay.draw_overlay(Scene(), None).shape


def test_the_diagram_has_only_direct_links_and_puts_free_order_side_by_side():
    steps = [{"id": "a"}, {"id": "b", "after": ["a"]}, {"id": "c", "after": ["a"]}, {"id": "d", "after": list("abc")}]
    bench = Bench(make_task(*steps[:3], steps[3] | {"title": "Tür öffnen"}))
    diagram = lay_out(bench.procedure)
    assert sorted(diagram.links) == [(0, 1), (0, 2), (1, 3), (2, 3)]
    assert diagram.places[0][1] > diagram.places[1][1] == diagram.places[2][1] > diagram.places[3][1]
    markers = to_markers(scene_of(bench.show(("a", 5))), diagram).markers
    assert len({(marker.ns, marker.id) for marker in markers}) == len(markers) == 1 + 4 + 4 + 4
    assert [marker.text for marker in markers if marker.text][::3] == ["Do a\n0/1 now", "Tur offnen\n0/1 waiting"]
    long = lay_out(make_task(*chain(*(f"s{i}" for i in range(60)))).procedure)
    assert len(long.links) == 59 and max(abs(y) for _, y in long.places) < HEIGHT / 2


def test_the_report_has_a_frame_only_for_what_was_seen():
    bench = Bench("lack_side_table").show(*LEG, ("align_and_spin", 1), ("", 8), *FLIP).do("end")
    timeline = Timeline(bench.procedure)
    timeline.start(0.0)
    for t_s in range(int(bench.t_s)):
        timeline.add_frame(t_s, np.full((9, 16, 3), 5 * t_s, np.uint8))
    for event in bench.events:
        timeline.note(event, None)
    report = timeline.report(bench.of(Kind.ENDED)[0])
    frames = [repetition["frame"] for repetition in report["repetitions"] if repetition["basis"] == "seen"]
    assert len(set(frames)) == len(frames) == 3 and all(frames)
    assert {repetition["frame"] for repetition in report["repetitions"] if repetition["basis"] != "seen"} == {None}
    [alarm] = report["incidents"]
    assert alarm["frame"] and "Flip the table" in alarm["detail"] and "Screw in a leg" in report["missing"]
