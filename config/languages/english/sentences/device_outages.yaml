# Said when the camera stops working, and when it, the microphone or the loudspeaker works again.
camera_lost: "I cannot see: {problem}."
camera_back: I can see now.
microphone_back: I can hear you now.
loudspeaker_back: I can speak now.
