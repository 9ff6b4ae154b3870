"""Checks that the DDS settings keep video on this device."""

import ipaddress
import os
import shlex
from collections.abc import Iterator, Mapping
from socket import SOCK_STREAM

import psutil

from procagent_runtime.host.network import CYCLONE, SETTING, confine, exposure, middleware

from .findings import Finding

FIRST_DDS_PORT, PORTS_A_DOMAIN = 7400, 250


def addresses_of(pid: int) -> set[str]:
    """The addresses on which a process listens. DDS only sends from those UDP ports that are not its domain's."""
    first = FIRST_DDS_PORT + PORTS_A_DOMAIN * int(os.environ.get("ROS_DOMAIN_ID") or 0)
    # psutil.Process has no method for this with one name in all versions.
    bound = [(one.type, *one.laddr) for one in psutil.net_connections() if one.pid == pid and one.laddr]
    return {address for kind, address, port in bound if kind == SOCK_STREAM or 0 <= port - first < PORTS_A_DOMAIN}


def check_privacy(shell: Mapping[str, str], bound: set[str]) -> Iterator[Finding]:
    """Judges the shell's environment, and `bound`: the addresses on which a node with our settings listened."""
    exposed = sorted(address for address in bound if not ipaddress.ip_address(address).is_loopback)
    if shell.get(SETTING) == "lan":
        text = f"{SETTING} is lan, so any host on the network can see the video and give commands"
        yield Finding("dds", "warn", text, f"Unset {SETTING}, unless stations are meant to be joined.")
        return
    if cause := exposure(shell):
        yield Finding("dds", "warn", cause, "Unset RMW_IMPLEMENTATION, or keep this device off the network.")
        return
    if exposed and middleware(shell).startswith(CYCLONE):
        text = "nodes send on loopback only, so their video stays here, but Cyclone DDS opens its ports to all hosts"
        yield Finding("dds", "warn", text, "Close UDP ports from 7400 up in the firewall, or use Fast DDS.")
    elif exposed:
        mend = "Use Fast DDS (RMW_IMPLEMENTATION=rmw_fastrtps_cpp), whose loopback profile ProcAgent ships."
        yield Finding("dds", "fail", f"a node listens on {', '.join(exposed)}, where other hosts can reach it", mend)
    else:
        yield Finding("dds", "ok", "ProcAgent's nodes listen on loopback only, so their video stays on this device")
    confined = dict(shell)
    confine(confined)
    changes = [f"export {name}={shlex.quote(value)}" for name, value in confined.items() if shell.get(name) != value]
    changes += [f"unset {name}" for name in shell if name not in confined]
    if changes:
        text = "other ROS programs that are started from this shell, such as a camera driver, can reach other hosts"
        yield Finding("dds", "warn", text, f"Before starting them: {'; '.join(changes)}")
