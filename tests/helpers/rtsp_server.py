"""GStreamer's RTSP server on loopback, as a network camera that plays an H.264 file and wants a password.

As a program, it needs the system's Python, which has GStreamer's bindings.
"""

import subprocess
import sys
from contextlib import contextmanager

USER, PASSWORD = "admin", "s3cr@t"


@contextmanager
def network_camera(video, port):
    """Yields the server's process. The stream is at /live."""
    with subprocess.Popen(["/usr/bin/python3", "-I", __file__, video, str(port)], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout.readline() == b"ready\n"
            yield server
        finally:
            server.kill()


def serve(video, port):
    import gi

    gi.require_versions({"Gst": "1.0", "GstRtsp": "1.0", "GstRtspServer": "1.0"})
    from gi.repository import GLib, Gst, GstRtsp, GstRtspServer

    Gst.init(None)
    factory = GstRtspServer.RTSPMediaFactory()
    factory.set_launch(f'( filesrc location="{video}" ! qtdemux ! rtph264pay name=pay0 pt=96 )')
    factory.set_protocols(GstRtsp.RTSPLowerTrans.TCP)
    role = "viewer, media.factory.access=(boolean)true, media.factory.construct=(boolean)true"
    factory.add_role_from_structure(Gst.Structure.new_from_string(role))
    token, auth = GstRtspServer.RTSPToken(), GstRtspServer.RTSPAuth()
    token.set_string("media.factory.role", "viewer")
    auth.add_basic(auth.make_basic(USER, PASSWORD), token)
    server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
    server.set_auth(auth)
    server.get_mount_points().add_factory("/live", factory)
    assert server.attach(None)
    print("ready", flush=True)
    GLib.MainLoop().run()


if __name__ == "__main__":
    serve(*sys.argv[1:])
