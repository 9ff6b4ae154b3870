"""What the doctor says of where the video can go."""

import os
import socket
from pathlib import Path

from procagent.doctor.privacy import addresses_of, check_privacy
from procagent_runtime.host.network import confine, exposure


def statuses(shell, *bound):
    return [finding.status for finding in check_privacy(shell, set(bound))]


def test_a_processs_own_sockets_are_found():
    with socket.create_server(("127.0.0.77", 0)):
        assert "127.0.0.77" in addresses_of(os.getpid()) - addresses_of(os.getppid())


def test_only_a_confined_shell_and_node_get_no_warning():
    confine(confined := {})
    assert statuses(confined, "127.0.0.1") == ["ok"] and statuses({}, "127.0.0.1") == ["ok", "warn"]
    assert statuses(confined, "127.0.0.1", "0.0.0.0") == ["fail"]
    assert statuses({"PROCAGENT_NETWORK": "lan"}, "0.0.0.0") == ["warn"]


def test_cyclone_gets_its_own_profile_in_place_of_the_users_and_its_open_ports_are_mentioned():
    confine(shell := {"RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp", "CYCLONEDDS_URI": "mine.xml", "ROS_DISTRO": "humble"})
    assert "127.0.0.1" in Path(shell["CYCLONEDDS_URI"].removeprefix("file://")).read_text()
    assert "ROS_LOCALHOST_ONLY" not in shell  # Cyclone refuses an interface that is named twice
    assert statuses(shell, "0.0.0.0") == ["warn"]


def test_zenoh_is_never_called_private():
    confine(shell := {"RMW_IMPLEMENTATION": "rmw_zenoh_cpp"})
    [finding] = check_privacy(shell, {"127.0.0.1"})
    assert finding.status == "warn" and "not private" in finding.text and finding.text == exposure(shell)
    assert not exposure({}) and not exposure({"RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp"})
