# What the assistant says while demonstrations are captured.
ready: "Ready. Say start capture, show and tell, then say stop capture."
started: "Capture started."
stopped: "Capture stopped."
recovered: "I was interrupted, and am still capturing. Please repeat your last few seconds."
task_is_running: "I cannot capture while a task is running. End that first."
cannot_save: "Capture has stopped, because I cannot save it: {cause}."
