"""One whole station, as `procagent console` starts it, seen from a browser and from ROS tools."""

import ast
import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import docx
import numpy as np
import pytest
import yaml
from diagnostic_msgs.msg import DiagnosticArray
from playwright.sync_api import expect
from rcl_interfaces.srv import DescribeParameters, ListParameters
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import Image
from visualization_msgs.msg import MarkerArray

from procagent.bringup.graph import STATION, GraphOptions, describe_graph
from procagent_agent.speech.audio import RATE, silence
from procagent_msgs.action import RunProcedure
from procagent_msgs.msg import CaptureStatus, TaskState
from procagent_msgs.srv import Control
from procagent_perception.capture import reader
from procagent_runtime.host.paths import config_dir
from procagent_runtime.ros import names, qos
from tests.helpers.browser import PHONE, check_screen, chromium, visit, write_mjpeg
from tests.helpers.guides import write_guide
from tests.helpers.peer import graph
from tests.helpers.room import spoken
from tests.helpers.support import Live, film, write_wav

pytestmark = pytest.mark.realtime
NODES = [spec.executable for spec in describe_graph(GraphOptions(mode=STATION))]
MARKUP = '<img src=x onerror="throw 1">'
# As in plugins_description.xml and each plugin.xml upstream, for Humble and Jazzy.
DISPLAYS = {"rviz_default_plugins/Image": Image, "rviz_default_plugins/MarkerArray": MarkerArray}
PLUGINS = {"rqt_image_view/ImageView", "rqt_runtime_monitor/RuntimeMonitor", "rqt_service_caller/ServiceCaller"}
COUNT_SOUNDS = """() => {
  const start = AudioBufferSourceNode.prototype.start;
  window.sounded = 0;
  AudioBufferSourceNode.prototype.start = function (at) { sounded += this.buffer.duration; start.call(this, at); };
}"""


@pytest.fixture(scope="module")
def station(tmp_path_factory, shapes, voices):
    folder = tmp_path_factory.mktemp("station")
    write_guide(
        folder / "lamp.guide.yaml", {"task.name": f"Lamp {MARKUP}", "steps.1.trigger.arguments.duration_s": 600}
    )
    video = write_mjpeg(folder / "v.mjpeg", film([("idle", 2), ("disc", 5), ("triangle", 60)]))
    words = np.concatenate([silence(RATE), spoken(voices[1], "How many steps are left?"), silence(RATE)])
    shutil.copytree(shapes.task, folder / "tasks/shapes")
    places = ("--tasks", folder / "tasks", "--guides", folder, "--output-root", folder, "--console", 0)
    with (
        Live("console", *places) as run,
        graph(namespace=run.namespace) as peer,
        chromium(video, write_wav(folder / "q.wav", words)) as browser,
    ):
        yield SimpleNamespace(run=run, url=run.url(), peer=peer, browser=browser)


def said(page, text):
    expect(page.get_by_role("log")).to_contain_text(text)


def end_run(page):
    page.get_by_role("button", name="End run").press("Enter")
    page.get_by_role("button", name="End it").press("Enter")
    expect(page.locator("#report")).to_be_visible()


def test_a_task_is_chosen_and_done_with_the_browsers_devices_and_the_keyboard(station):
    with visit(station.browser, station.url) as page:
        page.evaluate(COUNT_SOUNDS)
        expect(page.get_by_role("button", name="Start capture")).to_be_enabled(timeout=120_000)
        expect(page.locator("#status")).to_have_text("Ready")
        page.get_by_role("switch", name="Microphone").press("Space")
        said(page, "How many steps are left")
        page.get_by_role("switch", name="Microphone").press("Space")
        page.get_by_label("Your name or badge").fill("Shift B")
        page.get_by_role("button", name=re.compile(r"^Sample 3 steps . 3 by sight$")).press("Enter")
        expect(page.locator("#lend-camera select")).to_have_value("live")
        page.locator("#lend-camera select").select_option("off")  # so that its file plays from the start
        expect(page.locator("#title")).to_have_text("Do disc")
        expect(page.locator("#reference img")).to_have_js_property("naturalWidth", 320)

        page.get_by_role("switch", name="Speech").press("Space")
        page.locator("#lend-camera select").select_option("live")
        expect(page.locator("#picture")).to_have_js_property("naturalWidth", 320)
        expect(page.locator("#question")).to_contain_text("I have not seen you do square")
        expect(page.locator("#lead")).to_have_text("Too early?")
        page.keyboard.press("y")
        said(page, "You still need to do square")
        expect(page.locator("#advice")).to_contain_text("You still need to do square")
        expect(page.locator("#question")).to_be_hidden()
        expect(page.locator("#steps li").nth(1)).to_contain_text("Can begin")
        page.keyboard.press("p")
        expect(page.locator("#status")).to_have_text("Paused")
        page.wait_for_timeout(700)
        page.get_by_role("button", name="Resume").click()
        expect(page.locator("#status")).to_have_text("Watching")
        page.keyboard.press("/")
        page.keyboard.type("start capture\n")
        said(page, "I cannot capture while a task is running")
        page.wait_for_function("() => sounded > 1")
        page.reload()
        expect(page.locator("#status")).to_have_text("No picture")
        page.get_by_role("button", name="Switch it on").click()
        expect(page.locator("#status")).to_have_text("Watching")
        page.get_by_role("button", name="Help").click()
        expect(page.locator("#trouble")).to_contain_text("Someone is wanted here")
        page.get_by_role("button", name="I have seen this").click()
        said(page, "Someone has seen your call")
        expect(page.locator("#trouble")).to_be_hidden()

        end_run(page)
        expect(page.locator("#report")).to_contain_text("Not done: Do square")
        expect(page.locator("#report")).to_contain_text("By Shift B")
        check_screen(page, "run_report")
        expect(page.locator("#report .track rect.seen")).to_have_count(1)
        expect(page.locator("#report figure.alarm img")).to_have_js_property("naturalWidth", 320)
        with page.expect_download() as saving:
            page.get_by_role("button", name="Save report").click()
        assert saving.value.path().read_text().count("data:image/jpeg") == 2


def test_a_phone_captures_with_stills_and_closing_its_page_seals_the_packet(station):
    peer = station.peer
    statuses = peer.hear(CaptureStatus, names.CAPTURE_STATUS, qos.LATCHED)
    with visit(station.browser, station.url, **PHONE) as page:
        page.locator("#lend-camera select").select_option("stills")
        page.wait_for_timeout(1000)
        expect(page.locator("#picture")).to_be_hidden()
        page.get_by_role("button", name="Start capture").tap()
        expect(page.locator("#status")).to_have_text("Capturing")
        expect(page.locator("#picture")).to_be_visible()
        page.locator("#words").fill(f"What is next? {MARKUP}")
        page.get_by_role("button", name="Send").tap()
        said(page, MARKUP)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    peer.wait(lambda: any(status.status == status.RECORDING for status in statuses))
    peer.wait(lambda: statuses[-1].status == CaptureStatus.WAITING)
    reader.verify(packet := reader.read_packet(Path(statuses[-1].packet)))
    assert packet.manifest.status == "complete" and packet.counts.frames and MARKUP in packet.transcript.rows[0].text
    assert peer.speech[-1].text == "Capture started."  # the agent did not answer the narration


def test_a_guide_shows_its_timer_and_outlasts_a_closed_page(station):
    peer = station.peer
    with visit(station.browser, station.url, **PHONE) as page:
        page.get_by_role("button", name=f"Lamp {MARKUP}").tap()
        expect(page.locator("#title")).to_have_text("Light the lamp")
        said(page, "Switch the lamp on")
        page.get_by_role("button", name="Done").tap()
        said(page, "not complete")
        page.get_by_role("button", name="Skip").tap()
        expect(page.get_by_role("timer")).to_contain_text("9:5")
    peer.wait(lambda: peer.states[-1].paused)  # its camera has gone
    with visit(station.browser, station.url, **PHONE) as page:
        page.get_by_role("button", name="Resume").tap()
        expect(page.get_by_role("timer")).to_contain_text("9:4")
        for button in page.locator("#controls button").all():
            expect(button).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name="Undo").tap()
        expect(page.locator("#title")).to_have_text("Light the lamp")
        end_run(page)
    peer.wait(lambda: peer.states[-1].status == TaskState.FINISHED)


def test_from_a_word_file_to_a_finished_run_in_the_history(station, tmp_path):
    word = docx.Document()
    word.add_heading("Desk lamp")
    for text in ("Fit the bulb.", "Tighten the screw to between 2 and 3 Nm."):
        word.add_paragraph(text, style="List Number")
    word.save(tmp_path / "lamp.docx")
    with visit(station.browser, station.url) as page:
        page.get_by_role("link", name="Tasks").click()
        page.get_by_role("textbox", name="Name of the task").fill("Desk lamp")
        page.get_by_role("button", name="Create task").click()
        page.get_by_label("Add files").set_input_files(tmp_path / "lamp.docx")
        for name in ("Teach", "Approve", "Approve it"):
            page.get_by_role("button", name=name, exact=True).click(timeout=120_000)
        page.get_by_role("link", name="Go to Run").click(timeout=120_000)
        page.get_by_label("Serial number", exact=True).fill("L-0042")
        page.get_by_role("button", name="Desk lamp").click()
        said(page, "Desk lamp: tell me as you go.")
        page.get_by_role("button", name="Done").dblclick()
        page.get_by_label("Value: from 2 Nm to 3 Nm").fill("2.5")
        page.keyboard.press("Enter")
        expect(page.locator("#report")).to_contain_text("Every step was done")
        page.get_by_role("link", name="History").click()
        row = page.locator("table.runs tbody tr", has_text="L-0042")
        expect(row).to_contain_text("right first time")
        row.get_by_role("link").click()
        expect(page.locator("#place")).to_contain_text("2.5 Nm")


def test_the_shipped_rviz_and_rqt_files_name_topics_that_deliver(station):
    peer, folder = station.peer, config_dir() / "viewers"
    manager = yaml.safe_load((folder / "procagent.rviz").read_text())["Visualization Manager"]
    heard = {}
    for display in manager["Displays"]:
        durability = DurabilityPolicy[display["Topic"]["Durability Policy"].upper().replace(" ", "_")]
        wanted = QoSProfile(depth=display["Topic"]["Depth"], durability=durability)
        heard[display["Topic"]["Value"]] = peer.hear(DISPLAYS[display["Class"]], display["Topic"]["Value"], wanted)
    peer.result(peer.runs.send_goal_async(RunProcedure.Goal(task="lamp-check")))
    peer.wait(lambda: heard[names.OVERLAY] and any("now" in m.text for one in heard[names.GRAPH] for m in one.markers))
    assert {m.header.frame_id for m in heard[names.GRAPH][-1].markers[1:]} == {manager["Global Options"]["Fixed Frame"]}
    assert heard[names.OVERLAY][0].encoding == "rgb8"

    plugins = json.loads((folder / "procagent.perspective").read_text())["groups"]["pluginmanager"]
    assert ast.literal_eval(plugins["keys"]["running-plugins"]["repr"]).keys() == PLUGINS
    topic = plugins["groups"]["plugin__rqt_image_view__ImageView__1"]["groups"]["plugin"]["keys"]["topic"]
    assert heard[ast.literal_eval(topic["repr"])]


def test_every_node_reports_diagnostics_and_describes_its_parameters(station):
    peer, values = station.peer, {}
    arrays = peer.hear(DiagnosticArray, names.DIAGNOSTICS)

    def all_have_reported():
        ours = (
            status for array in arrays for status in array.status if status.hardware_id == peer.node.get_namespace()
        )
        values.update({s.name.rpartition("/")[2]: {v.key: float(v.value) for v in s.values} for s in ours})
        return values.keys() >= set(NODES)

    peer.wait(all_have_reported)
    assert all(values[node]["memory_mb"] > 20 for node in NODES)
    assert {"model_queue", "router_queue"} <= values["agent"].keys() and "encoder_queue" in values["proposer"]
    for node in NODES:
        own = peer.call(ListParameters, f"{node}/list_parameters").result.names
        own = [name for name in own if name not in ("use_sim_time", "start_type_description_service")]
        for one in peer.call(DescribeParameters, f"{node}/describe_parameters", names=own).descriptors:
            assert one.description and (one.additional_constraints or one.floating_point_range), (node, one.name)


def test_tasks_are_offered_again_when_the_task_model_comes_back_with_no_run(station):
    peer = station.peer
    peer.call(Control, names.STOP)
    station.run.kill("task_model")
    peer.wait(lambda: peer.states[-1].status == TaskState.IDLE)
    with visit(station.browser, station.url) as page:
        expect(page.get_by_role("button", name=f"Lamp {MARKUP}")).to_be_enabled()
