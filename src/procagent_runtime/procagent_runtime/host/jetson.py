"""A Jetson's temperatures, power and GPU load, from sysfs. What a board does not offer is left out."""

import re
from pathlib import Path

HOT_C = 90.0


def read_board(sysfs: Path = Path("/sys")) -> dict[str, float]:
    """The board's sensor readings, by their keys on /diagnostics."""
    values: dict[str, float] = {}
    for zone in sorted(sysfs.glob("class/thermal/thermal_zone*")):
        # A sensor that is powered down fails to read, or gives -256.
        if (milli := _number(zone / "temp")) is not None and milli > -100_000:
            values[f"{_name(zone / 'type').removesuffix('_thermal')}_temperature_c"] = milli / 1000
    for label in sorted(sysfs.glob("class/hwmon/hwmon*/in*_label")):
        rail, channel = _name(label), label.name.removeprefix("in").removesuffix("_label")
        millivolts, milliamps = (_number(label.with_name(f"{kind}{channel}_input")) for kind in ("in", "curr"))
        if millivolts is not None and milliamps is not None and rail not in ("nc", "sum_of_shunt_voltages"):
            values[f"{rail}_power_w"] = millivolts * milliamps / 1e6
    for load in sysfs.glob("class/devfreq/*.gpu/device/load"):
        if (per_mille := _number(load)) is not None:
            values["gpu_load_percent"] = per_mille / 10
    return values


def overheating(values: dict[str, float]) -> str:
    """A warning if the hottest sensor is close to throttling, or else ""."""
    hottest = max((value for name, value in values.items() if name.endswith("_temperature_c")), default=0.0)
    return f"at {hottest:.0f} C it is close to throttling; check the fan" if hottest >= HOT_C else ""


def _text(path: Path) -> str:
    try:
        with path.open("rb", buffering=0) as file:
            return (file.read(256) or b"").decode(errors="replace").strip()
    except OSError:
        return ""


def _name(path: Path) -> str:
    return re.sub(r"\W+", "_", _text(path)).lower()


def _number(path: Path) -> int | None:
    return int(text) if re.fullmatch(r"-?\d+", text := _text(path)) else None
