# Said when the camera stops working, and when it, the microphone or the loudspeaker works again.
camera_lost: "I cannot see: {problem}."
camera_back: I can see now.
microphone_back: I can hear you now.
loudspeaker_back: I can speak now.
sight_hung: I have stopped seeing, and am trying to mend that.
sight_back: I am back. Tell me if you did a step meanwhile.
hearing_hung: I have stopped hearing, and am trying to mend that.
hearing_back: I am listening again.
