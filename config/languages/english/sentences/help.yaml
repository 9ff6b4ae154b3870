# Replies to a request for help: in general, and about one command.
general: >-
  Ask me about the steps, or tell me what you have done. You can say next, skip, undo, pause, repeat or stop.
  You can also ask me to tell you each step, to be quiet, or to call someone.
guide: >-
  You can say start replay, next, skip, undo, status or stop replay, or ask about this step.
  I cannot record or change guides during a replay.
next: Next tells me that this step is done.
skip: Skip leaves a step out, and the report says so.
undo: Undo takes back the last step, skip, restart or correction.
pause: Pause stops me watching and keeps your place.
resume: Resume goes on after a pause.
restart: Restart clears your progress and begins again. Undo brings it back.
stop: Stop ends the run for good.
repeat: Repeat says my last words again.
