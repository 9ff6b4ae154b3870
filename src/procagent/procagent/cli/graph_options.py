"""The options of the verbs that start the ROS graph: demo, run, console and capture."""

from typing import Annotated

import typer

Camera = Annotated[str, typer.Option(help="A number, a device, csi:N, rtsp://..., browser or off. Default: 0.")]
Video = Annotated[str, typer.Option(help="A video file, played in real time.")]
Bag = Annotated[str, typer.Option(help="A rosbag, played in real time.")]
Topic = Annotated[str, typer.Option(help="Another driver's image topic, or with --bag the topic to read.")]
Microphone = Annotated[str, typer.Option(help="A device's number or name, a WAV file, browser or off.")]
Loudspeaker = Annotated[str, typer.Option(help="A device's number or name, a new WAV file, browser or off.")]
Namespace = Annotated[str, typer.Option(help="The ROS namespace of this workstation.")]
Console = Annotated[str, typer.Option(help="The web console: PORT, lan[:PORT] with TLS, or off. Default: loopback.")]
Record = Annotated[bool, typer.Option("--record", help="Write the graph's topics to a rosbag in this folder.")]
RecordTo = Annotated[str, typer.Option(help="Record, to this new folder.")]
OutputRoot = Annotated[str, typer.Option(help="Packets go to its sessions/ folder. Default: ./artifacts.")]
AllowDraft = Annotated[bool, typer.Option("--allow-draft", help="Run tasks and guides that are not approved.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Check the files and devices, fetch missing models, and stop.")]
Operator = Annotated[str, typer.Option(help="Who does the work, for its record.")]
Keep = Annotated[str, typer.Option(help="pictures, sound or pictures,sound: keep those of each run. Default: neither.")]
