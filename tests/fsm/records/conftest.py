import pytest

from procagent_fsm.records.store import StationRecords


@pytest.fixture
def station(tmp_path):
    records = StationRecords(tmp_path / "records")
    yield records
    records.database.close()
