"""The shipped bench procedure through the live graph, with real publishers as its tools."""

import numpy as np
import pytest
import zxingcpp
from geometry_msgs.msg import WrenchStamped
from sensor_msgs.msg import Image
from std_msgs.msg import Bool, Float32

from procagent_fsm.nodes.convert import to_event
from procagent_msgs.action import RunProcedure
from procagent_msgs.msg import Gate, TaskEvent, Timers
from procagent_msgs.srv import Answer, Control, GiveValue
from procagent_runtime.host.paths import config_dir
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.frames import to_image
from procagent_runtime.ros.stamps import to_stamp
from tests.helpers.desk import task_of
from tests.helpers.peer import graph
from tests.helpers.support import FLIP, LEG, Live, json_lines

SETTLE_S = 8


@pytest.fixture
def pump(tmp_path):
    """The shipped task, with a wait that a test can afford."""
    text = (config_dir() / "tasks/pump_cover/task.yaml").read_text()
    (tmp_path / "task.yaml").write_text(text.replace("timer_s: 60", f"timer_s: {SETTLE_S}"))
    return str(tmp_path)


def label(text):
    code = np.array(zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode).to_image(scale=6))
    pixels = np.full((360, 640, 3), 200, np.uint8)
    pixels[40 : 40 + len(code), 200 : 200 + len(code)] = code[..., None]
    return pixels


def test_a_pump_is_built_with_a_scanner_a_driver_a_foot_switch_and_rework(pump):
    with graph(task_model={}, agent={"autostart": "false"}, scanner={}) as peer:
        gates, timers = peer.hear(Gate, names.GATE, qos.NEWEST), peer.hear(Timers, names.TIMERS, qos.LATCHED)
        camera = peer.node.create_publisher(Image, names.IMAGE, qos.FRAMES_OUT)
        driver = peer.node.create_publisher(Float32, "driver/torque", qos.LATCHED)
        switch = peer.node.create_publisher(Bool, "foot_switch", qos.FRAMES_IN)
        driver.publish(Float32(data=10.0))  # the last pump's, which is still latched

        def tighten(torque, reply):
            peer.wait(lambda: "the torque driver" in gates[-1].tools)
            driver.publish(Float32(data=torque))
            peer.heard(reply)

        def press():
            peer.wait(lambda: list(gates[-1].steps) == ["pressurize"])
            switch.publish(Bool(data=False))
            switch.publish(Bool(data=True))
            peer.heard("Now look for leaks")

        goal = peer.start(pump)
        peer.heard("Hold its code up")
        film = peer.node.create_timer(
            0.2,
            lambda: camera.publish(to_image(label("P-1042"), peer.node.get_clock().now().nanoseconds / 1e9, "camera")),
        )
        peer.heard("Recorded P-1042")
        film.cancel()
        peer.say("sealant", "Wear gloves. Do you understand?")
        assert not gates[-1].steps
        peer.say("understood", "Now apply the sealant")
        peer.say("next", "5 minutes to fit the cover")
        peer.wait(
            lambda: [one.step for one in timers[-1].countdowns] == ["fit_cover"] and driver.get_subscription_count()
        )
        assert not gates[-1].tools
        peer.show(("fit_cover", 8), ("", 4))
        peer.heard("between 9 and 11 newton metres")
        tighten(6.0, "6 newton metres is out of range")
        tighten(9.5, "Recorded 9.5")
        peer.show(("remove_cover", 4), ("", 2))
        peer.heard("taken back the step to fit the cover")
        peer.wait(lambda: not gates[-1].tools)
        peer.show(("fit_cover", 8), ("", 4))
        for torque in (10.1, 9.4, 10.6, 9.9):
            tighten(torque, f"Recorded {torque}")
        peer.heard("Now fill in the oil")
        assert peer.call(GiveValue, names.GIVE_VALUE, value="0,250 l").code == GiveValue.Response.REFUSED
        peer.say("8.8 oz", "Now stick on the label")
        peer.say("skip", "Now tie on a tag")
        peer.say("next", "optional")
        peer.say("skip", "Stand clear")
        press()
        peer.say("leaks", "Now vent it")
        peer.say("next", "Stand clear")
        press()
        peer.say("tight", "all done")
        result = peer.result(goal.get_result_async()).result
        assert result.code == RunProcedure.Result.COMPLETED and not result.out_of_order
        assert result.done.count("tighten_bolt") == 4 and result.done.count("fit_cover") == 1
        end = to_event(peer.wait(lambda: [event for event in peer.events if event.kind == TaskEvent.ENDED])[0])
        bolts = [(row.basis.name, row.value) for row in end.report if row.step == "tighten_bolt"]
        assert bolts[:3] == [("REJECTED", "6 Nm"), ("TAKEN_BACK", "9.5 Nm"), ("SIGNALLED", "10.1 Nm")]
        peer.wait(lambda: not gates[-1].run_id)


def test_a_stamped_message_counts_only_while_fresh_and_a_wrong_field_is_named(tmp_path):
    steps = [
        {"id": "push", "evidence": {"topic": "load", "field": "wrench.force.z", "at_least": 50, "settle_s": 0}},
        {"id": "pull", "evidence": {"topic": "load", "field": "wrench.forse.z", "at_most": -50}},
        {"id": "ring", "evidence": {"topic": "bell"}},
    ]
    (tmp_path / "task.yaml").write_text(task_of(*steps).source)
    with graph(task_model={}) as peer:
        load = peer.node.create_publisher(WrenchStamped, "load", 10)
        peer.send(str(tmp_path))
        peer.wait(lambda: peer.states[-1].in_hand == "push" and load.get_subscription_count())
        for age_s, force in ((30, 60.0), (0, 10.0), (0, 70.0)):
            message = WrenchStamped()
            message.header.stamp = to_stamp(peer.node.get_clock().now().nanoseconds / 1e9 - age_s)
            message.wrench.force.z = force
            load.publish(message)
        peer.wait(lambda: "wrench.forse.z" in "".join(one.problem for one in peer.states[-1].checking))
        assert peer.states[-1].values == '{"push": 70.0}'
        peer.call(Control, names.SKIP)
        peer.wait(lambda: "Nothing is publishing on bell" in "".join(one.problem for one in peer.states[-1].checking))


def test_an_alarm_waits_for_an_agent_that_is_not_there():
    with graph(task_model={}) as peer:
        peer.start("lack_side_table")
        peer.show(*LEG * 2, *FLIP, ("", 70))
        peer.wait(lambda: peer.states[-1].question_id)
        assert peer.call(Answer, names.ANSWER, yes=True).code == Answer.Response.OK


def test_with_the_camera_off_no_perception_runs_and_the_person_gives_their_word():
    [plan] = json_lines(
        "run", "pump_cover", "--camera", "off", "--dry-run", "--microphone", "off", "--loudspeaker", "off"
    )
    assert set(plan["nodes"]) == {"task_model", "agent", "viewer", "console", "archive"}
    silent = ("--microphone", "off", "--loudspeaker", "off", "--console", "off")
    with Live("run", "pump_cover", "--camera", "off", "--variant", "gasket", *silent) as live:
        for heard, typed in (
            ("serial number", "P-1042"),
            ("seat the gasket", "next"),
            ("fit the cover", "next"),
            ("newton", "6 Nm"),
        ):
            live.until("agent", heard)
            live.type(typed)
        assert live.until("value_rejected")["value"] == "6 Nm"
        live.type("how do I tighten the bolts?")
        assert live.until("agent", "crosswise")["source"] == "task.yaml, tighten_bolt"
        live.type("stop the run")
        end = live.until("end")
        errors = live.process.communicate(timeout=60)[1]
    assert (
        "tighten_bolt" in end["missing"] and {"step": "serial", "value": "P-1042"}.items() <= end["report"][0].items()
    )
    assert not [line for line in live.lines if "camera" in line.get("text", "")] and "frame" not in errors
