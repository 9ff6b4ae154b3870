from setuptools import find_packages, setup

NAME = "procagent_perception"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(include=[f"{NAME}*"]),
    package_data={NAME: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    entry_points={
        "console_scripts": [
            "camera = procagent_perception.nodes.camera:main",
            "capture = procagent_perception.nodes.capture:main",
            "proposer = procagent_perception.nodes.proposer:main",
            "scanner = procagent_perception.nodes.scanner:main",
            "verifier = procagent_perception.nodes.verifier:main",
        ]
    },
)
