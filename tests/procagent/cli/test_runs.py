"""`procagent runs`."""

import json
import resource
import shlex
import sys
from datetime import datetime
from types import SimpleNamespace

import pytest

from procagent.cli import main
from procagent.evaluation.benchmarks import records as benchmark
from procagent_fsm.records.store import RunFilter, StationRecords
from tests.helpers.records import add_run, mistake, question
from tests.helpers.support import json_lines


@pytest.fixture
def runs(tmp_path, monkeypatch, capsys):
    """Runs the verb in this process, which is quicker."""
    monkeypatch.setenv("PROCAGENT_RECORDS", str(tmp_path / "records"))
    monkeypatch.chdir(tmp_path)

    def run(words="", status=0):
        monkeypatch.setattr(sys, "argv", ["procagent", "runs", *shlex.split(words)])
        with pytest.raises(SystemExit) as end:
            main()
        printed = capsys.readouterr()
        assert end.value.code == status, printed.err
        return printed

    return run


@pytest.fixture
def station(runs):
    records = StationRecords()
    first, second, third = (datetime(2025, 3, day, 23, 30).timestamp() for day in (13, 14, 15))
    add_run(records, "aa11", mistake(), question("why\x1b[2J?"), at=first, operator="Op\x1b[31m", serial="001042")
    add_run(records, "aa22", at=second, operator="Op 7", played="take.mp4", station="bench 2")
    add_run(records, "bb33", at=third, outcome=None, task="other")
    records.database.close()
    return records


def ids(printed):
    return [json.loads(line)["id"] for line in printed.out.splitlines()]


def test_with_no_records_it_says_so_and_creates_nothing(runs, tmp_path):
    for words, status in {"": 0, "summary": 0, "show a": 2, "export --out a.csv": 2, "delete a": 2}.items():
        assert "no run has been recorded" in runs(words, status).err
    assert not list(tmp_path.iterdir())


def test_runs_are_filtered_and_paged(runs, station):
    found = {
        "--task other --outcome interrupted": ["bb33"],
        "--since 2025-03-14 --until 2025-03-14": ["aa22"],
        "--until '2025-03-14 23:00'": ["aa11"],
        "--operator 'op 7' --station 'bench 2'": ["aa22"],
        "--serial 001042": ["aa11"],
        "--serial 1042": [],
        "--limit 2 --after aa22": ["aa11"],
    }
    assert {words: ids(runs(f"{words} --json")) for words in found} == found
    assert "--after aa22" in runs("list --limit 2").err


def test_it_prints_for_people_with_no_escape_sequence(runs, station):
    wanted = {
        "": "completed, right first time (a recording)",
        "show aa1": "12.5 Nm",
        "show aa1 --entries": "Ended: completed",
        "summary": "Right first time: 1 of 2 (50%)",
    }
    for words, text in wanted.items():
        out = runs(words).out
        assert text in out and "\x1b" not in out
    assert json.loads(runs("summary --task sample --json").out)["steps"][0]["step"] == "bolt"


def test_bad_input_gets_one_line(runs, station, tmp_path):
    causes = {
        "--since yesterday": "write a date",
        "--since 2025-03-15 --until 2025-03-14": "must come before",
        "--outcome complete": "did you mean 'completed'",
        "show aa": "several runs",
        "show zz": "has no run",
        "amend aa11": "give --operator",
        "export --out runs.xlsx": "give --format",
        "export --out runs.html": "several match",
        "export --out absent/runs.csv": "absent/runs.csv: No such file",
        "delete --yes": "give the ids",
        "delete --task sample --serial '' --yes": "--serial is empty",
        "delete --task sample": "would delete 2 runs",
        "delete aa11 zz": "has no run",
        "--pool": "set PROCAGENT_POOL",
    }
    for words, cause in causes.items():
        [line] = runs(words, status=2).err.splitlines()
        assert cause in line
    assert len(station.ids(RunFilter())) == 3 and [path.name for path in tmp_path.iterdir()] == ["records"]


def test_export_overwrites_only_when_told_to(runs, station, tmp_path):
    assert json.loads(runs("export --out runs.csv --json").out) == {"out": "runs.csv", "format": "csv", "runs": 3}
    assert "already there" in runs("export --out runs.csv --steps", status=2).err
    runs("export aa1 --out runs.csv --steps --force")
    assert (tmp_path / "runs.csv").read_bytes().count(b"\r\n") == 3
    assert "serial number 001042" in runs("export --serial 001042 --format html").out
    assert len(json.loads(runs("export --format json").out)["runs"]) == 3


def test_amend_and_delete(runs, station):
    runs("amend aa1 --serial 001024 --note 'typed wrongly'")
    shown = runs("show aa1").out
    assert "001042" in shown and "Amended: serial number “001024”, note “typed wrongly”" in shown
    runs("delete aa1")
    assert "has been deleted" in runs("show aa11", status=2).err
    assert json.loads(runs("delete --until 2025-03-14 --yes --json").out) == {"deleted": ["aa22"]}
    assert ids(runs("--json")) == ["bb33"]


def test_records_can_be_read_when_nothing_can_be_written(station):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    assert [row["id"] for row in json_lines("runs", preexec_fn=fill_disk)] == ["bb33", "aa22", "aa11"]


def test_the_benchmark_times_both_jobs():
    rows = list(benchmark.measure(SimpleNamespace(repeats=1), many=300))
    assert [row.name for row in rows] == ["records_list", "records_start"] and all(row.ratio > 0 for row in rows)
