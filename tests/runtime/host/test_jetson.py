"""Reading a Jetson's sensors."""

from procagent_runtime.host import jetson


def test_a_board_is_read_from_files_laid_out_as_an_orins(tmp_path):
    files = {
        "thermal/thermal_zone0": {"type": "cpu-thermal", "temp": 48250},
        "thermal/thermal_zone1": {"type": "cv0-thermal", "temp": -256000},
        "thermal/thermal_zone2": {"type": "cv1-thermal"},
        "thermal/thermal_zone8": {"type": "tj-thermal", "temp": 93000},
        "hwmon/hwmon1": {"in1_label": "VDD_GPU_SOC", "in1_input": 20000, "curr1_input": 500, "in2_label": "NC"},
        "devfreq/17000000.gpu/device": {"load": 735},
    }
    for folder, contents in files.items():
        (tmp_path / "class" / folder).mkdir(parents=True)
        for name, value in contents.items():
            (tmp_path / "class" / folder / name).write_text(f"{value}\n")
    values = jetson.read_board(tmp_path)
    expected = {"cpu_temperature_c": 48.25, "tj_temperature_c": 93, "vdd_gpu_soc_power_w": 10, "gpu_load_percent": 73.5}
    assert values == expected and "93 C" in jetson.overheating(values)
    assert jetson.read_board(tmp_path / "nothing") == {} and not jetson.overheating({})
