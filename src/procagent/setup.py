from pathlib import Path

from setuptools import find_packages, setup

NAME = "procagent"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(include=[f"{NAME}*"]),
    package_data={NAME: ["py.typed", "teaching/*.html", "evaluation/study/*.html"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        *((f"share/{NAME}/{path.parent}", [str(path)]) for path in Path("launch").glob("*.launch.py")),
    ],
    entry_points={"console_scripts": ["procagent = procagent.__main__:main"]},
)
