"""Configurations, which change any profile."""

import pytest

from procagent_runtime.errors import InputError
from procagent_runtime.models.profiles import load_profile


def test_a_configuration_changes_any_profile(tmp_path):
    (tmp_path / "a+b.yaml").write_text("format: 1\nbase: test\nagent: {threads: 7}")
    own = load_profile(f"{tmp_path}/a+b.yaml+d")
    assert (own.agent.threads, own.agent.retrieval, own.agent.grounding, own.tracking.guards) == (7, True, False, False)
    assert load_profile("+ours") == load_profile("test")
    with pytest.raises(InputError, match="did you mean 'paper'"):
        load_profile("test+papr")
