"""Two hosts, which are network namespaces with a cable between them and no other way out."""

import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from procagent_runtime.host.network import OVERRIDES

from .support import new_namespace

ADDRESSES = ("192.0.2.1", "192.0.2.2")
OPEN = ["env", "-u", "FASTRTPS_DEFAULT_PROFILES_FILE", *(word for name in OVERRIDES for word in ("-u", name))]
# Real hosts share no memory, and Fast DDS would take that short cut.
OWN_MEMORY = ["sh", "-c", 'mount -t tmpfs tmpfs /dev/shm && exec "$@"', "sh"]
LAN = [*OPEN, "ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET", "PROCAGENT_NETWORK=lan"]


@contextmanager
def hosts():
    """For each, the words that run a command on it."""
    names = [new_namespace(), new_namespace()]

    def ip(*words):
        subprocess.run(["ip", *words], check=True)

    with ExitStack() as stack:
        for name in names:
            if subprocess.run(["ip", "netns", "add", name], capture_output=True).returncode:
                pytest.skip("making network namespaces needs root")
            stack.callback(ip, "netns", "delete", name)
        ip("-n", names[0], "link", "add", "cable", "type", "veth", "peer", "name", "cable", "netns", names[1])
        for name, address in zip(names, ADDRESSES, strict=True):
            ip("-n", name, "address", "add", f"{address}/24", "dev", "cable")
            for link in ("lo", "cable"):
                ip("-n", name, "link", "set", link, "up")
            ip("-n", name, "route", "add", "default", "dev", "cable")
        yield [["ip", "netns", "exec", name, *OWN_MEMORY] for name in names]
