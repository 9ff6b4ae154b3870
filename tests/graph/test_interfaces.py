"""The installed nodes as another ROS program sees them."""

from array import array

import cv2
import pytest
from action_msgs.msg import GoalStatus
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image

from procagent_msgs.action import RunProcedure
from procagent_msgs.msg import (
    Candidates,
    Scene,
    StepRecord,
    TaskEvent,
    Utterance,
    Verdict,
    Vote,
)
from procagent_msgs.srv import Answer, Control, Correct, Describe, Tell, Verify
from procagent_runtime.io.images import decode_image
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.stamps import to_seconds, to_stamp
from tests.helpers.peer import graph
from tests.helpers.support import FLIP, LEG, draw, write_shapes_task

Result = RunProcedure.Result


def test_the_action_gives_feedback_refuses_a_second_goal_and_reports_a_cancelled_run():
    with graph(task_model={}) as peer:
        failed = peer.result(peer.send("no_such_task").get_result_async())
        assert (failed.status, failed.result.code) == (GoalStatus.STATUS_ABORTED, Result.FAILED)
        assert peer.call(Control, names.UNDO).code == Control.Response.NO_RUN

        goal = peer.start("lack_coffee_table")
        peer.show(*LEG * 2, *FLIP)
        peer.wait(lambda: peer.states[-1].question_id)
        assert peer.result(peer.send("handwash").get_result_async()).result.code == Result.BUSY
        assert peer.call(Answer, names.ANSWER, question_id=99).code == Answer.Response.REFUSED
        peer.wait(lambda: (peer.feedback[-1].feedback.done, peer.feedback[-1].feedback.required) == (4, 11))
        peer.result(goal.cancel_goal_async())
        ended = peer.result(goal.get_result_async())
        assert (ended.status, ended.result.code) == (GoalStatus.STATUS_CANCELED, Result.CANCELLED)
        assert ended.result.done == ["pick_up_leg", "align_and_spin"] * 2
        assert ended.result.out_of_order == ["flip_table"] and "attach_shelf" in ended.result.missed
        assert [row.basis for row in ended.result.report[4:]] == [StepRecord.UNFINISHED] + [StepRecord.SKIPPED] * 4 + [
            StepRecord.MISSING
        ] * 2

        goal = peer.start("lack_side_table")
        assert peer.call(Correct, names.CORRECT, step="align_and_spin", count=4).code == Correct.Response.OK
        peer.show(*FLIP, ("", 25))
        assert peer.result(goal.get_result_async()).result.code == Result.COMPLETED


def test_every_dialogue_through_the_live_agent():
    with graph(task_model={}, agent={"autostart": "false"}) as peer:
        peer.say("hello", "No task is running")
        peer.start("lack_coffee_table")
        peer.heard("has not been trained")
        peer.show(*LEG * 2, *FLIP)
        peer.heard("started to flip the table, but I have only seen you screw in a leg 2 of 4 times")
        peer.say("no", "Carry on")
        peer.say("I've done three legs", "pick up a leg (4 of 4)")
        peer.say("undo", "pick up a leg (3 of 4)")

        peer.say("pause", "Paused")
        peer.say("pause", "already paused")
        assert peer.call(Control, names.RESUME).code == Control.Response.OK
        peer.heard("watching again")

        peer.show(("", 60))
        peer.heard("no change for a while")
        said = peer.say("no", "Did you start to")
        while "Thank you" not in said:
            said = peer.say("yes" if "screw in a leg yet" in said else "no", "")
        peer.wait(lambda: peer.count("align_and_spin") == 1)
        peer.say("that's wrong", "Did you start to")
        peer.say("I have done all four legs", "The next step is to flip the table")
        peer.say("What colour is this?", "I cannot look right now")

        peer.say("Can I fit the shelf yet?", "you still need to flip the table")
        peer.say("Could we skip this one?", "I have skipped the step to flip the table")
        peer.say("Let's start all over again", "pick up a leg (1 of 4)")
        peer.say("undo", "The next step is to pick up the shelf")
        peer.say("next", "I have not seen you attach the shelf. Have you done it?")
        peer.say("yes", "No step is left")
        peer.say("stop", "the run is over, but I have not seen you flip the table")
        ended = peer.run_id
        peer.utterances.publish(Utterance(text="restart"))
        assert peer.wait(lambda: [p for p in peer.procedures if p.run_id != ended])[0].id == "lack_coffee_table"


def test_a_line_can_be_told_and_the_strictness_set_during_a_run():
    with graph(task_model={"strictness": 1.0}, agent={"autostart": "false"}) as peer:

        def set_strictness(value):
            parameters = [Parameter("strictness", value=value).to_parameter_msg()]
            return peer.call(SetParameters, "task_model/set_parameters", parameters=parameters).results[0].successful

        def alarms_for_a_brief_early_flip():
            peer.events.clear()
            peer.show(*LEG * 2, ("flip_table", 3))
            peer.call(Control, names.STOP)
            peer.wait(lambda: peer.events and peer.events[-1].kind == TaskEvent.ENDED)
            return [event for event in peer.events if event.kind == TaskEvent.ALARM]

        peer.start("lack_coffee_table")
        peer.heard("has not been trained")
        assert peer.call(Tell, names.TELL, text=" ").code == Tell.Response.BAD_REQUEST
        assert peer.call(Tell, names.TELL, text="What is next?").code == Tell.Response.OK
        peer.heard("pick up a leg (1 of 4)")
        assert alarms_for_a_brief_early_flip()
        peer.start("lack_coffee_table")
        assert set_strictness(0.0) and not set_strictness(1.5)
        assert not alarms_for_a_brief_early_flip()


def test_a_scene_that_the_proposer_does_not_know_is_said_and_the_steps_are_asked(shapes):
    with graph(task_model={}, agent={"autostart": "false"}) as peer:
        scenes = peer.node.create_publisher(Scene, names.SCENE, qos.LATCHED)
        peer.start(str(shapes.task))
        peer.heard("I am watching")  # or the seconds below, which pass at once, are over before the agent has joined
        peer.wait(scenes.get_subscription_count)
        scenes.publish(Scene(run_id=peer.run_id, familiar=False))
        # The scene and the candidates come by two topics, so either may be read first.
        peer.wait(lambda: peer.show(("", 2)) or any("ask you instead" in message.text for message in peer.speech))
        peer.show(("", 15))
        peer.heard("I cannot see this step: do disc")
        peer.say("yes", "The next step is to do square")


@pytest.mark.parametrize("compressed", [False, True])
def test_another_drivers_topic_is_scaled_and_keeps_its_stamps(compressed):
    with graph(camera={"topic": "driver/image"}) as peer:
        images = peer.hear(Image, names.IMAGE, qos.FRAMES_IN)
        bgr = cv2.resize(draw("disc")[..., ::-1], (1280, 720))
        if compressed:
            message = CompressedImage(format="jpeg", data=array("B", cv2.imencode(".jpg", bgr)[1].tobytes()))
        else:
            planes = cv2.cvtColor(bgr, cv2.COLOR_BGR2YUV_I420)
            nv12 = array("B", planes[:720].tobytes() + planes[720:].reshape(2, -1).T.tobytes())
            message = Image(width=1280, height=720, step=1280, encoding="nv12", data=nv12)
        driver = peer.node.create_publisher(type(message), "driver/image", qos_profile_sensor_data)

        def publish():
            message.header.stamp.sec += 1
            driver.publish(message)

        peer.node.create_timer(0.1, publish)
        image = peer.wait(lambda: images)[0]
        assert (image.width, image.height, image.encoding) == (640, 360, "rgb8")
        assert 0 < to_seconds(image.header.stamp) < 1000 and decode_image(image)[190, 320].argmax() == 0


def test_the_task_model_has_a_step_verified_and_the_verdict_goes_out(tmp_path):
    profile = tmp_path / "p.yaml"
    profile.write_text("format: 1\nbase: test\nverifier: {trust: 0.9}\n")
    with graph(verifier={}, task_model={"tracker": "vote", "profile": profile}) as peer:
        verdicts = peer.hear(Verdict, names.VERDICTS)
        assert peer.call(Describe, names.DESCRIBE, question="What is this?").code == Describe.Response.NO_FRAME
        assert peer.call(Verify, names.VERIFY, step="unknown").code == Verify.Response.BAD_REQUEST
        peer.start(str(write_shapes_task(tmp_path)))
        camera = peer.node.create_publisher(Image, names.IMAGE, qos.FRAMES_OUT)
        image = Image(width=320, height=180, step=960, encoding="rgb8", data=array("B", draw("disc").tobytes()))
        image.header.stamp = to_stamp(1001)
        peer.node.create_timer(0.1, lambda: camera.publish(image))
        window = {"window_start": to_stamp(1000), "window_end": to_stamp(1001)}
        peer.wait(lambda: peer.call(Verify, names.VERIFY, step="disc", **window).code == Verify.Response.OK)

        vote = Vote(window_start=to_stamp(1000), step="disc", share=0.8)
        candidates = Candidates(header=image.header, run_id=peer.run_id, steps=["disc"], scores=[1.0], vote=[vote])
        peer.candidates.publish(candidates)
        event = peer.wait(lambda: peer.events)[0]
        assert (event.kind, event.step, event.basis) == (TaskEvent.STEP_BEGUN, "disc", StepRecord.VERIFIED)
        [verdict] = peer.wait(lambda: [verdict for verdict in verdicts if verdict.run_id == peer.run_id])
        assert verdict.step == "disc" and verdict.probability > 0.5
