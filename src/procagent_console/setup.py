from setuptools import find_packages, setup

NAME = "procagent_console"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(include=[f"{NAME}*"]),
    package_data={NAME: ["py.typed", "web/static/*", "web/static/*/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    entry_points={
        "console_scripts": [
            f"{node} = {NAME}.nodes.{node}:main" for node in ("archive", "console", "recorder", "terminal", "viewer")
        ]
    },
)
