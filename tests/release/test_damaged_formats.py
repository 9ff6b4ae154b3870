"""Seeded damage to a sample of every format: each loader gives a result or an InputError, and nothing else."""

import shutil
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from procagent_runtime.errors import InputError
from tests.release.test_formats import FORMATS, LOADERS

pytestmark = pytest.mark.patient
seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)
TOKENS = [
    *(text.encode() for text in ("null", "[]", "{}", "-1", "1e999", ".nan", "true", "9" * 5000, "\u201c", "../", "*a")),
    *(bytes([byte]) for byte in b"\0\xff\n\t\"':,;#&!-[{"),
]
edits = st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 4, 10**6]), st.sampled_from([b"", *TOKENS]))


@pytest.mark.parametrize("name", LOADERS)
def test_no_damage_gets_past_a_loader_as_another_error(tmp_path, name):
    folder = shutil.copytree(FORMATS, tmp_path / "formats")
    whole = (folder / name).read_bytes()

    @seeded
    @given(st.lists(edits, min_size=1, max_size=3))
    def check(changes):
        data = whole
        for share, length, token in changes:
            at = round(share * len(data))
            data = data[:at] + token + data[at + length :]
        (folder / name).write_bytes(data)
        with suppress(InputError):
            LOADERS[name](folder / name)

    check()
