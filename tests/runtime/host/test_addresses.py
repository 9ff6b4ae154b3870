"""Addresses as they are shown."""

import pytest

from procagent.bringup.graph import GraphOptions, describe_graph
from procagent_runtime.host.addresses import CAMERA_ADDRESS, without_secrets, without_secrets_in


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("rtsp://me:hunter2@cam:554/live", "rtsp://cam:554"),
        ("rtsp://me:hun@ter 2@[::1]/live", "rtsp://[::1]"),
        ("rtsps://cam:7441/hunter2", "rtsps://cam:7441"),
        ("rtsp://cam/user=me&password=hunter2&stream=0.sdp", "rtsp://cam"),
        ("rtsp://cam/live?user=me@example.org&password=hunter2", "rtsp://..."),
        ("rtsp://me:hunter/2@cam/live", "rtsp://..."),
    ],
)
def test_only_the_host_is_shown(address, shown):
    assert without_secrets(address) == shown


def test_a_text_keeps_all_but_its_addresses_secrets():
    text = "no answer from http://me:hunter2@box:80/v1 (refused); see file:///etc/dds.xml"
    assert without_secrets_in(text) == "no answer from http://box:80 (refused); see file:///etc/dds.xml"


def test_a_cameras_password_is_in_no_parameter():
    address = "rtsp://me:hunter2@cam/live"
    specs = describe_graph(GraphOptions("handwash", camera=address))
    assert not [spec for spec in specs if "hunter2" in str(spec.parameters)]
    assert [spec.executable for spec in specs if spec.environment.get(CAMERA_ADDRESS) == address] == ["camera"]
