# Replies to a request for help: in general, and about one command.
general: >-
  Ask me about the steps, or about what I can see. You can say next, skip, undo, pause, resume, repeat,
  restart or stop. If my count is off, say: that's wrong.
guide: >-
  You can say start replay, next, skip, undo, status or stop replay, or ask about this step.
  I cannot record or change guides during a replay.
next: Next tells me that this step is done.
skip: Skip leaves a step out, and the report says so.
undo: Undo takes back the last step, skip, restart or correction.
pause: Pause stops me watching and keeps your place.
resume: Resume goes on after a pause.
restart: Restart clears your progress.
stop: Stop ends the run for good.
repeat: Repeat says my last words again.
