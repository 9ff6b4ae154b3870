"""Loading profiles."""

import pytest

from procagent_runtime.errors import InputError
from procagent_runtime.models import profiles
from procagent_runtime.models.profiles import load_profile, shipped_profiles


def test_every_shipped_profile_loads_and_a_users_own_builds_on_one(tmp_path):
    assert {load_profile(name).format for name in shipped_profiles()} == {1}
    path = tmp_path / "mine.yaml"
    path.write_text("format: 1\nbase: test\nverifier:\n  trust: 0.9\n")
    assert (load_profile(str(path)).verifier.trust, load_profile(str(path)).proposer.few_shot.name) == (0.9, "resnet18")
    path.write_text("format: 1\nbase: test\nverifier:\n  model: smollm2-135m\n")
    with pytest.raises(InputError, match="line 4: smollm2-135m cannot see images"):
        load_profile(str(path))


@pytest.mark.parametrize(
    ("is_jetson", "memory_gb", "name"),
    [(True, 7.9, "orin-nano"), (True, 16.4, "orin-nano"), (True, 32.1, "jetson"), (False, 7.9, "cpu")],
)
def test_a_jetson_gets_a_profile_that_fits_its_memory(monkeypatch, is_jetson, memory_gb, name):
    monkeypatch.delenv("PROCAGENT_PROFILE")
    monkeypatch.setattr(profiles, "on_jetson", lambda: is_jetson)
    monkeypatch.setattr(profiles, "total_gb", lambda: memory_gb)
    assert profiles.default_profile() == name
