# Something that happened in a run. Not latched.

std_msgs/Header header  # the newest frame behind the decision

uint8 STEP_BEGUN=0
uint8 STEP_DONE=1       # again, if the step is taken up again
uint8 STEP_WITHDRAWN=2  # it no longer counts
uint8 PHASE_ENTERED=3
uint8 ALARM=4           # question: did `step` really come before `missing`?
uint8 CHECK_IN=5        # question: nothing has changed for long; is the state still right?
uint8 REVIEW=6          # question: has repetition `number` of `step` been begun?
uint8 MISTAKE=7         # the person confirmed an alarm
uint8 DISMISSED=8       # the person denied it
uint8 PUT_RIGHT=9       # what a confirmed mistake left out has been done
uint8 CORRECTED=10      # the state is now as the person says
uint8 UNDONE=11
uint8 PAUSED=12
uint8 RESUMED=13
uint8 ENDED=14
uint8 STEP_SKIPPED=15   # the person chose to leave it out
uint8 RESTARTED=16
uint8 STEP_ENTERED=17   # its own evidence is being gathered; STEP_BEGUN and STEP_DONE follow once it is proven
uint8 NOTED=18          # the observer model changed the typed state, and has `text` to say of it
uint8 STEP_REJECTED=19  # it was seen against its guard, and the profile allows no question about that
uint8 CONFIRM=20        # question: the camera cannot follow `step`; has repetition `number` of it been done?
uint8 UNFAMILIAR=21     # the scene is unlike the takes, so it asks instead of counting. Once a run
uint8 kind

string step         # for ENDED, the step with evidence of its own whose completion or skip ended the run
uint32 number       # which repetition of the step, from 1
uint8 basis         # for STEP_BEGUN and STEP_DONE, one of StepRecord's constants
string[] missing    # steps that should have come first, once for each time; for ENDED, those that fell short
uint32 question_id  # for task/answer
StepRecord[] report # for ENDED
string text
TaskState state     # after the event
