import codecs

import pytest

from procagent_fsm.formats.fit import Fit, Tally, VerifierRecord
from procagent_fsm.formats.task_lookup import load_task, shipped_tasks
from procagent_runtime.errors import InputError
from tests.helpers.support import ROOT

TEXT = """\
format: 1
id: toast
name: Toast “maison”
phases:
  - id: make
    steps:
      - id: slice
        title: cut a slice
        count: 2
      - id: grill
        title: grill them
        after: [slice]
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("count: 2", "cuont: 2", "line 9: unknown key 'cuont'; did you mean 'count'?"),
        ("count: 2", "count: 0", "line 9: 'count': input should be greater than or equal to 1"),
        ("count: 2", "count: 2\n        count: 3", "line 10: 'count' is given twice"),
        ("title: cut a slice", "title: NO", "line 8: 'title' must be text, but YAML reads it as False"),
        ("title: cut a slice", "title: Note: cut it", "line 8: a colon where none can be"),
        ("        title: grill them\n", "", "line 10: 'title' is missing"),
        ("        count", "\tcount", "line 9: YAML does not allow tabs"),
        ("[slice]", "[slise]", "line 12: no step is called 'slise'; did you mean 'slice'?"),
        ("after: [slice]", "guard: slice >= 3", "line 10: 'grill' can never begin"),
        ("after: [slice]", "guard: slice => 2", "line 12: in `slice => 2`"),
        ("count: 2", "after: [grill]", "line 7: 'slice' can never begin"),
        ("count: 2", "aliases: [Grill]", "line 10: 'grill' already names the step 'slice'"),
        ("id: slice", "id: Cut slice", "line 7: 'id': 'Cut slice' must be lower-case"),
        ("format: 1", "format: '1'", "line 1: 'format' is a whole number without quotes"),
        ("format: 1", "format: 4", "line 1: format 4 is unknown"),
        ("format: 1\n", "", "line 1: 'format' is missing"),
        (TEXT, "", "line 1: expected lines of `key: value`"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(tmp_path, old, new, message):
    (tmp_path / "task.yaml").write_text(TEXT.replace(old, new))
    with pytest.raises(InputError) as caught:
        load_task(tmp_path)
    assert str(caught.value).startswith(f"{tmp_path / 'task.yaml'}, {message}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_any_editor_reads_the_same(tmp_path, encoding):
    (tmp_path / "task.yaml").write_bytes(codecs.encode(TEXT.replace("\n", "\r\n"), encoding))
    procedure = load_task(tmp_path).procedure
    assert (procedure.name, procedure.ids) == ("Toast “maison”", ("slice", "grill"))


def test_an_unknown_task_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'handwash'"):
        load_task("handwsh")


@pytest.mark.parametrize("name", ["handwash", "lack_side_table", "lack_coffee_table", "lack_tv_bench"])
def test_shipped_steps_have_their_knowledge_and_stay_out_of_the_source(name):
    assert name in shipped_tasks()
    task, source = load_task(name), "".join(path.read_text() for path in ROOT.glob("src/**/*.py"))
    assert "procagent train" in task.advice and "procagent" not in task.warning
    for step in task.procedure.steps:
        assert all((vars(step.knowledge) | {"source": name}).values()) and step.id not in source


def test_the_demo_is_the_shipped_side_table_and_owns_up_to_being_rendered():
    demo = load_task(ROOT / "config/demo/task")
    assert demo.source == load_task("lack_side_table").source
    assert "rendered" in demo.warning


def test_the_verifier_earns_trust_only_by_its_own_record():
    records = {
        "good": Tally(shown=6, confirmed=6, absent=12, rejected=12),
        "lucky": Tally(shown=1, confirmed=1, absent=1, rejected=1),
        "yes_man": Tally(shown=6, confirmed=6, absent=12, rejected=0),
        "coin": Tally(shown=6, confirmed=4, absent=12, rejected=6),
    }
    fit = Fit(verifier=VerifierRecord(model="small", steps=records))
    assert [round(fit.trust(step, "small", 0.3), 1) for step in [*records, "unmeasured"]] == [0.8, 0, 0, 0, 0.3]
    assert fit.trust("good", "another", 0.3) == 0.3
