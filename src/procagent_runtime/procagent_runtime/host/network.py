"""Keeps ROS traffic on this device unless the user has chosen otherwise."""

from collections.abc import MutableMapping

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


def confine(env: MutableMapping[str, str]) -> None:
    """Changes an environment so that a ROS process started in it talks on loopback and shared memory only."""
    choice = env.get(SETTING) or "loopback"
    if choice == "lan":
        if not (env.get("FASTDDS_DEFAULT_PROFILES_FILE") or env.get("FASTDDS_BUILTIN_TRANSPORTS")):
            env.setdefault("FASTRTPS_DEFAULT_PROFILES_FILE", str(config_dir() / "dds/lan.xml"))
        return
    if choice != "loopback":
        raise InputError(f"{SETTING} is '{choice}'; the choices are loopback or lan")
    for name in OVERRIDES:
        env.pop(name, None)
    # The discovery range alone still serves a remote host that names this one as a static peer.
    env["FASTRTPS_DEFAULT_PROFILES_FILE"] = str(config_dir() / "dds/loopback.xml")
    if env.get("ROS_DISTRO") == "humble":
        env["ROS_LOCALHOST_ONLY"] = "1"
    else:
        # With LOCALHOST, Fast DDS gets a second transport beside the profile's, with sockets on every interface.
        fast_dds = "fastrtps" in (env.get("RMW_IMPLEMENTATION") or "rmw_fastrtps_cpp")
        env["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SYSTEM_DEFAULT" if fast_dds else "LOCALHOST"
