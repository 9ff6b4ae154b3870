"""Loading profiles."""

import pytest

from procagent_runtime.errors import InputError
from procagent_runtime.models.profiles import load_profile, shipped_profiles


def test_every_shipped_profile_loads_and_a_users_own_builds_on_one(tmp_path):
    assert {load_profile(name).format for name in shipped_profiles()} == {1}
    path = tmp_path / "mine.yaml"
    path.write_text("format: 1\nbase: test\nverifier:\n  trust: 0.9\n")
    assert (load_profile(str(path)).verifier.trust, load_profile(str(path)).proposer.few_shot.name) == (0.9, "resnet18")
    path.write_text("format: 1\nbase: test\nverifier:\n  model: smollm2-135m\n")
    with pytest.raises(InputError, match="line 4: smollm2-135m cannot see images"):
        load_profile(str(path))
