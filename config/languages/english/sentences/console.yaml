# The web console's replies when it cannot do what a page asks.
task_gone: That task is no longer there.
still_capturing: Stop the capture first.
no_service: The station did not answer. Try again in a moment.
draft: "A draft: approve it under Tasks."
needs_proposer: "This station was started without the camera that it needs."
operators_only: This address only runs tasks.
busy: "The station is busy: {job}. Wait for that, or cancel it."
job_failed: "It stopped unexpectedly: {cause}"
question_gone: That question is no longer open.
# What each button says to the agent.
says_yes: "Yes"
says_no: "No"
says_done: Done
says_skip: Skip this step
says_undo: Undo
says_pause: Pause
says_resume: Resume
says_help: Please get my supervisor
# The parts of the station, for a line about a problem.
not_answering: not answering
part_camera: Camera
part_hearing: Microphone
part_voice: Speech
part_assistant: Assistant
part_sight: Sight
part_progress: Progress
part_records: Records
