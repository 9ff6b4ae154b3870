"""The device name that the launchers and the camera, listener and speaker nodes share."""

BROWSER = "browser"  # in place of a camera, a microphone or a loudspeaker: that of a page of the web console
