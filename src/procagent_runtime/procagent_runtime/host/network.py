"""Keeps ROS traffic on this device unless the user has chosen otherwise."""

from collections.abc import Mapping, MutableMapping
from pathlib import Path

from procagent_runtime.errors import InputError

from .paths import config_dir

SETTING = "PROCAGENT_NETWORK"
OVERRIDES = (
    "ROS_LOCALHOST_ONLY",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "CYCLONEDDS_URI",
    "FASTDDS_BUILTIN_TRANSPORTS",
)
FAST_DDS, CYCLONE = "rmw_fastrtps", "rmw_cyclonedds"
RECEIVE_BUFFER_LIMIT = Path("/proc/sys/net/core/rmem_max")
ROOM_FOR_A_FRAME = 4 * 2**20
ENLARGE_BUFFERS = "sudo sysctl -w net.core.rmem_max=16777216"


def middleware(env: Mapping[str, str]) -> str:
    """The ROS middleware that a process started in this environment uses."""
    return env.get("RMW_IMPLEMENTATION") or "rmw_fastrtps_cpp"


def confine(env: MutableMapping[str, str], reads_drivers: bool = False) -> None:
    """Changes an environment so that a ROS process started in it talks on loopback and shared memory only.

    A process that `reads_drivers` takes in frames from programs that have DDS settings of their own.
    """
    choice = env.get(SETTING) or "loopback"
    if choice == "lan":
        if not (env.get("FASTDDS_DEFAULT_PROFILES_FILE") or env.get("FASTDDS_BUILTIN_TRANSPORTS")):
            env.setdefault("FASTRTPS_DEFAULT_PROFILES_FILE", str(config_dir() / "dds/lan.xml"))
        return
    if choice != "loopback":
        raise InputError(f"{SETTING} is '{choice}'; the choices are loopback or lan")
    for name in OVERRIDES:
        env.pop(name, None)
    profile = "loopback_from_drivers.xml" if reads_drivers and sockets_hold_a_frame() else "loopback.xml"
    folder = "dds/humble" if env.get("ROS_DISTRO") == "humble" else "dds"
    env["FASTRTPS_DEFAULT_PROFILES_FILE"] = str(config_dir() / folder / profile)
    if middleware(env).startswith(CYCLONE):
        env["CYCLONEDDS_URI"] = f"file://{config_dir() / 'dds/cyclone_loopback.xml'}"
    # ROS's own settings for localhost would add a transport beside the profile's, with sockets on every interface.
    if has_profile(env):
        env["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SYSTEM_DEFAULT"
    elif env.get("ROS_DISTRO") == "humble":
        env["ROS_LOCALHOST_ONLY"] = "1"
    else:
        env["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"


def has_profile(env: Mapping[str, str]) -> bool:
    """Whether one of the shipped profiles confines this environment's middleware."""
    return middleware(env).startswith((FAST_DDS, CYCLONE))


def exposure(env: Mapping[str, str]) -> str:
    """Why other hosts may reach the graph although the user has not asked for that, or else ""."""
    if has_profile(env) or env.get(SETTING) == "lan":
        return ""
    cause = "its router listens on every interface" if "zenoh" in middleware(env) else "ProcAgent cannot confine it"
    return f"under {middleware(env)} the video is not private: {cause}, so other hosts can see it and give commands"


def sockets_hold_a_frame() -> bool:
    """Whether Linux lets a socket buffer a whole large frame, which a best-effort driver sends only once."""
    return RECEIVE_BUFFER_LIMIT.exists() and int(RECEIVE_BUFFER_LIMIT.read_text()) >= ROOM_FOR_A_FRAME
