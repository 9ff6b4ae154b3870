"""The routes of the Tasks place: edits, approval and uploads."""

import http.client
import json
import shutil
import time
from dataclasses import replace
from urllib.parse import quote, urlsplit

import pytest

from procagent_console.web.jobs import Job, Jobs
from procagent_console.web.tasks import uploads
from procagent_fsm.formats.review import Label, Review
from procagent_fsm.formats.task import read_task
from tests.helpers.console import console
from tests.helpers.support import chain, film, json_lines, task_text, write_video

WORD = {"evidence": {"word": True}}


class HeldJobs(Jobs):
    """No command is run, and a job stays under way."""

    def start(self, key, title, words, then=None):
        self.words, self._jobs[key] = words, Job(title)

    def cancel(self, key):
        self._jobs.pop(key, None)


class Client:
    def __init__(self, at):
        self.station, self.tasks, self.url = at.station, at.station.tasks, urlsplit(at.url)

    def connect(self):
        return http.client.HTTPConnection(self.url.hostname, self.url.port, timeout=120)

    def call(self, method, path, body=None, place="tasks"):
        connection = self.connect()
        connection.request(
            method, f"{self.url.path}api/{place}/{path}", json.dumps(body) if isinstance(body, dict) else body
        )
        response = connection.getresponse()
        return response.status, json.load(response)

    def install(self, text):
        (self.tasks / "lid").mkdir()
        (self.tasks / "lid/task.yaml").write_text(text)

    def refusal(self, edit, **keys):
        return self.call("POST", "lid/edits", {"edit": edit, **keys})[1].get("error", "")

    def edit(self, edit, **keys):
        assert self.refusal(edit, **keys) == ""

    def fields(self):
        return {step["id"]: step["fields"] for step in self.call("GET", "lid")[1]["steps"]}

    def words(self, step):
        return {key: self.fields()[step][key] for key in ("title", "how")}

    def takes(self):
        return {take["name"]: take["side_files"] for take in self.call("GET", "lid/sources")[1]["takes"]}

    def order(self):
        return [(name, *fields["after"]) for name, fields in self.fields().items()]

    def set(self, step, **values):
        changes = {key: {"was": self.fields()[step][key], "now": now} for key, now in values.items()}
        return self.refusal("fields", step=step, changes=changes)

    def approve(self):
        return self.call("POST", "lid/approval", {"stamp": self.call("GET", "lid")[1]["stamp"]})[1].get("error", "")

    def upload(self, name, data):
        return self.call("PUT", f"lid/sources?name={quote(name, safe='')}", data)[1]


@pytest.fixture
def running():
    return []


@pytest.fixture
def client(tmp_path, running):
    with console(tmp_path, running_task=lambda: next(iter(running), None), jobs=HeldJobs()) as at:
        yield Client(at)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("video") / "v.mp4", film([("disc", 1)])).read_bytes()


def test_steps_are_moved_added_split_merged_and_deleted_with_their_order_and_labels(client):
    client.install("# Checked by QA.\n" + task_text(*chain("a", "b", "c", how="Do it.", mistakes=["Haste."], **WORD)))
    labels = [Label(start_s=2 * i, end_s=2 * i + 2, step=name) for i, name in enumerate("abc")]
    Review(takes={"v.mp4": labels}).write(client.tasks / "lid")
    client.edit("swap", step="a", next="b", moved="b")
    assert client.order() == [("b",), ("a", "b"), ("c", "a")]
    client.edit("swap", step="b", next="a", moved="b")
    client.edit("add", step="a", title="No")
    assert client.order() == [("a",), ("step_no", "a"), ("b", "step_no"), ("c", "b")]
    client.edit("delete", step="step_no", was=client.fields()["step_no"])
    client.edit("split", step="a", was=client.words("a"), titles=["lift", "turn"], hows=["Lift it.", "yes"])
    client.edit("merge", step="turn", next="b")
    assert client.order() == [("a",), ("turn", "a"), ("c", "turn")]
    task = read_task(client.tasks / "drafts/lid/task.yaml")
    merged = task.procedure.step("turn")
    assert (merged.title, merged.knowledge.how, merged.knowledge.mistakes) == (
        "turn and do b",
        "yes Do it.",
        ("Haste.",),
    )
    assert task.procedure.labelled("b") == 1 and task.source.startswith("# Checked by QA.")
    labels = Review.read(task.path.parent).takes["v.mp4"]
    assert [(one.start_s, one.end_s, one.step) for one in labels] == [(0, 1, "a"), (1, 4, "turn"), (4, 6, "c")]


def test_steps_that_take_turns_stay_sound(client):
    client.call("POST", "", {"name": "Lid", "copy_of": "lack_side_table"})
    assert client.set("pick_up_leg", count=3) == ""
    assert client.fields()["align_and_spin"]["count"] == 3
    assert "further rule" in client.refusal("swap", step="pick_up_leg", next="align_and_spin", moved="pick_up_leg")
    client.edit(
        "split",
        step="align_and_spin",
        was=client.words("align_and_spin"),
        titles=["a", "spin"],
        hows=["", ""],
    )
    assert client.fields()["spin"]["guard"] == "spin < align_and_spin"
    client.edit("merge", step="pick_up_leg", next="align_and_spin")
    assert client.fields()["spin"]["guard"] == "spin < pick_up_leg"
    client.edit("delete", step="spin", was=client.fields()["spin"])
    assert client.fields()["pick_up_leg"]["guard"] == ""


def test_a_bad_or_overtaken_edit_is_refused_and_begins_no_draft(client):
    client.install(task_text(*chain("a", "b", **WORD)))
    assert client.set("a", title="") == "That cannot be saved: “Name” is empty."
    assert "“Times”" in client.set("a", count=0)
    assert "not a known unit" in client.set("a", evidence={"number": "blorps"})
    assert "“do a” can never begin" in client.set("a", after=["b"])
    assert "just changed that step" in client.refusal("delete", step="a", was=client.fields()["a"] | {"how": "Old."})
    assert "changed the order" in client.refusal("merge", step="b", next="a")
    assert "deleted that step" in client.refusal("add", step="gone", title="x")
    assert not (client.tasks / "drafts").exists()


def test_approval_waits_for_a_run_keeps_the_earlier_version_and_undoes_no_other_change(client, running):
    client.install(first := task_text(*chain("a", "b", **WORD)))
    path = client.tasks / "lid/task.yaml"
    client.set("a", title="open it")
    assert "just changed this draft" in client.call("POST", "lid/approval", {"stamp": "old"})[1]["error"]
    running.append(path)
    assert "running this task now" in client.approve() and path.read_text() == first
    running.clear()
    assert client.approve() == ""
    assert (read_task(path).procedure.version, read_task(path).procedure.steps[0].title) == (2, "open it")
    assert (path.parent / "versions/1/task.yaml").read_text() == first
    client.set("a", title="shut it")
    path.write_text(path.read_text() + "# Mended by hand.\n")
    assert "has changed since this draft began" in client.approve()


def test_weights_that_no_longer_fit_are_not_approved(client, shapes):
    shutil.copytree(shapes.task, client.tasks / "lid")
    client.edit("merge", step="disc", next="square")
    assert "Fit it again" in client.approve()
    assert [step["sight"]["verdict"] for step in client.call("GET", "lid")[1]["steps"]] == ["stale", "stale"]
    client.call("DELETE", "lid/fit")
    assert client.approve() == ""
    assert read_task(client.tasks / "lid/task.yaml").weights is None
    assert (client.tasks / "lid/versions/1/proposer.safetensors").exists()


@pytest.mark.patient
def test_takes_give_sight_to_the_steps_that_a_task_has(client, shapes):
    client.install(task_text(*chain("disc", "square", "triangle", **WORD)))
    json_lines("teach", shapes.takes[0], "--keep-steps", "--no-verify", "--out", client.tasks / "lid")
    task = read_task(client.tasks / "lid/task.yaml")
    assert task.weights and not task.procedure.approved
    assert task.procedure.steps[0].title == "do disc" and task.procedure.steps[0].is_watched
    assert [label.step for label in Review.read(task.path.parent).takes["a.mp4"]] == ["disc", "square", "triangle"]


def test_an_uploads_name_stays_in_its_folder(client, tmp_path):
    client.call("POST", "", {"name": "Lid"})
    names = ["../../a.csv", "..\\A.tsv", "/a.csv", ".csv.csv", "-\0<b>.srt", f"{'é' * 300}.vtt"]
    kept = [client.upload(name, b"x")["name"] for name in names]
    assert kept == ["a.csv", "A.tsv", "a.csv", "csv.csv", "__b_.srt", f"{'é' * 75}.vtt"]
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} == {client.tasks / "sources/lid"}
    assert client.call("GET", "%2E%2E/sources")[0] == client.call("DELETE", "lid/sources/%2E%2E")[0] == 404


def test_an_upload_beyond_the_limits_is_refused_and_leaves_nothing(client, monkeypatch):
    client.call("POST", "", {"name": "Lid"})
    folder = client.tasks / "sources/lid"
    assert "of a kind that can be read" in client.upload("run.exe", b"x")["error"]
    assert "empty" in client.upload("a.txt", b"")["error"]
    assert "not a video" in client.upload("a.mp4", b"words")["error"]
    assert "at most 2,000 MB" in client.call("POST", "lid/sources", {"name": "a.mp4", "size": 3 * 10**9})[1]["error"]
    with monkeypatch.context() as patch:
        patch.setattr(uploads, "KINDS", (replace(uploads.STEP_FILE, most_bytes=5),))
        assert "too large" in client.upload("a.csv", iter([b"123456"]))["error"]  # it does not say its length
    for limit, value, words in (("MOST_FILES", 0, "at most 0 files"), ("FREE_BYTES", 10**18, "too full")):
        with monkeypatch.context() as patch:
            patch.setattr(uploads, limit, value)
            assert words in client.upload("a.csv", b"x")["error"]
    cut = client.connect()
    cut.request("PUT", f"{client.url.path}api/tasks/lid/sources?name=a.txt", b"half", {"content-length": "100"})
    wait_until(lambda: any(folder.glob(".upload-*")))
    cut.close()
    wait_until(lambda: [path.name for path in folder.iterdir()] == [".about.json"])


def test_a_video_that_a_browser_cannot_play_is_served_as_a_preview_with_ranges(client, tmp_path):
    client.call("POST", "", {"name": "Lid"})
    client.upload("v.mkv", write_video(tmp_path / "v.mkv", film([("disc", 1)])).read_bytes())
    connection = client.connect()
    connection.request("GET", f"{client.url.path}api/tasks/lid/videos/v.mkv", headers={"range": "bytes=4-7"})
    response = connection.getresponse()
    assert (response.status, response.read()) == (206, b"ftyp")


def test_a_merge_keeps_the_shorter_deadline_and_names_what_it_drops(client):
    steps = chain("a", "b", "c", "d", "e", **WORD)
    for step, (after, within_s) in zip(steps[2:], (("a", 600), ("a", 30), ("b", 60)), strict=True):
        step.update(deadline={"after": after, "within_s": within_s}, optional=step["id"] == "e")
    client.install(task_text(*steps, format=3))
    client.edit("merge", step="c", next="d")
    assert client.fields()["c"]["deadline"] == {"after": "a", "within_s": 30}
    assert "count from different steps" in client.refusal("merge", step="c", next="e")
    client.set("e", deadline={"after": "c", "within_s": 60})
    client.edit("merge", step="c", next="e")
    deadline, optional = client.call("GET", "lid")[1]["changes"][-2:]
    assert "Dropped the deadline of “do e”" in deadline and "may be left out" in optional


def test_a_split_or_a_discard_undoes_no_change_that_was_not_seen(client):
    client.install(task_text(*chain("a", "b", **WORD)))
    was, seen = client.words("a"), client.call("GET", "lid")[1]["stamp"]
    rename = {"edit": "fields", "step": "a", "changes": {"title": {"was": "do a", "now": "open it"}}}
    edited = client.call("POST", "lid/edits", rename)[1]
    assert edited["stamp_before"] == seen
    assert "“Name” to “open it”" in client.refusal("split", step="a", was=was, titles=["x", "y"], hows=["", ""])
    assert client.call("DELETE", "lid/draft", {"stamp": seen})[0] == 409
    assert client.call("DELETE", "lid/draft", {"stamp": edited["stamp"]})[0] == 200


def test_a_side_file_belongs_to_one_video(client, video):
    client.call("POST", "", {"name": "Lid"})
    for name in ("take.mp4", "take.2.mp4", "take.2.csv", "take.en.srt", "take.mp4.eaf"):
        client.upload(name, video)
    assert client.takes() == {"take.mp4": ["take.en.srt", "take.mp4.eaf"], "take.2.mp4": ["take.2.csv"]}
    client.call("DELETE", "lid/sources/take.mp4")
    for name in ("take.2.mp4", "take.2.csv", "take.2.xlsx"):
        client.upload(name, video)
    assert client.takes() == {"take.2.mp4": ["take.2.csv"], "take.2_2.mp4": ["take.2_2.xlsx"]}
    assert "Label Studio" in client.upload("take.2.json", b"{}")["error"]


def test_a_timeline_is_neither_inherited_nor_dropped_unasked_and_gives_way_to_a_new_step_file(client, video):
    client.install(task_text(*chain("a", "b", **WORD)))
    names = [client.upload(name, video)["name"] for name in ("u.mp4", "v.mp4", "w.mp4")]
    Review(takes={name: [Label(start_s=0, end_s=1, step="a")] for name in names}).write(client.tasks / "lid")
    client.call("DELETE", "lid/sources/v.mp4")
    assert [client.upload(name, video)["name"] for name in ("v.csv", "v.mp4", "u.csv")] == ["v.csv", "v_2.mp4", "u.csv"]
    assert client.takes()["v_2.mp4"] == ["v_2.csv"]
    assert [take["name"] for take in client.call("GET", "lid")[1]["takes"]] == ["u.mp4", "w.mp4"]
    client.set("a", title="open it")
    assert "timeline of w.mp4" in client.call("POST", "lid/teaching", {"takes": ["u.mp4"]})[1]["error"]
    assert client.call("POST", "lid/teaching", {"takes": ["u.mp4"], "dropped": ["w.mp4"]})[0] == 200
    assert not any(".labels" in word for word in client.station.jobs.words)


def test_a_fit_is_not_changed_under_a_draft(client):
    client.install(task_text(*chain("a", "b", **WORD)))
    path = "learning/" + client.call("GET", "learning", place="history")[1]["tasks"][0]["key"]
    assert client.call("POST", f"{path}/go-back", place="history")[0] == 200
    assert "accepted or put back" in client.set("a", title="open it")
    client.station.jobs.cancel(path)
    client.set("a", title="open it")
    assert "approve or discard it first" in client.call("POST", f"{path}/go-back", place="history")[1]["error"]


def test_a_packet_names_the_other_tasks_that_use_it_and_stays_while_one_is_taught(client):
    (packet := client.station.captures / "p").mkdir(parents=True)
    (packet / "packet.json").write_text('{"status": "complete"}')
    client.install(task_text(*chain("a", "b", **WORD)))
    Review(takes={"p": []}).write(client.tasks / "lid")
    for name in ("Box", "Cup"):
        client.call("POST", "", {"name": name})
    client.call("POST", "box/teaching", {"takes": ["p"]})
    users = client.call("GET", "cup/sources")[1]["takes"][0]["used_by"]
    assert users == ["Box", client.call("GET", "lid")[1]["name"]]
    assert "“Box” uses that take" in client.call("DELETE", "cup/sources/p")[1]["error"] and packet.exists()
    client.call("DELETE", "box/job")
    assert client.call("DELETE", "cup/sources/p")[0] == 200


def wait_until(holds):
    until_s = time.monotonic() + 10
    while not holds():
        assert time.monotonic() < until_s
        time.sleep(0.02)
