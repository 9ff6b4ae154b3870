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
uint8 TAKEN_BACK=22     # the person took `step` off again, by `basis` SEEN or TOLD. `missing` rested on it, and is reopened
uint8 REWORK=23         # question: `step` rested on that; has it been taken back too?
uint8 STEP_DECLINED=24  # an optional step, or one way of a choice, is not wanted
uint8 STEP_AHEAD=25     # a watched step with parts, tools or warnings may come next
uint8 ACKNOWLEDGE=26    # question: have the warnings of `step` been understood?
uint8 VALUE_TAKEN=27    # `text` is the value, with its unit, and `basis` where it came from
uint8 VALUE_REJECTED=28 # the same, for one that is not accepted
uint8 RETRY=29          # a loop goes round, for try `number` of `step`
uint8 OUT_OF_TRIES=30   # `step` has failed `number` times, and cannot be tried again
uint8 NO_SIGNAL=31      # `text` says why the topic of `step` gives nothing
uint8 TIMER_STARTED=32  # `number` is its seconds; with no `step`, the person asked for it
uint8 TIMER_UP=33       # one that they asked for, of `number` seconds. That of a step ends in STEP_DONE
uint8 TIMER_CANCELLED=34
uint8 DEADLINE_STARTED=35  # `step` must be done within `number` seconds
uint8 DEADLINE_NEAR=36     # the same, as a warning
uint8 DEADLINE_PASSED=37
uint8 STILL_OPEN=38     # nothing is due, but the run does not end by itself. `missing` and `report` are as for ENDED
uint8 FINISH=39         # question: every step counts as done; should the run end?
uint8 kind

string step         # for ENDED, the step with evidence of its own whose completion or skip ended the run
uint32 number       # which repetition of the step, from 1
uint8 basis         # for STEP_BEGUN and STEP_DONE, one of StepRecord's constants
string[] missing    # steps that should have come first, once for each time; for ENDED, those that fell short
uint32 question_id  # for task/answer
StepRecord[] report # for ENDED
string text         # for ENDED, if a row of `report` has a value: a JSON list of each row's
TaskState state     # after the event
