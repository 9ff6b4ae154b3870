# Lines that are put together into a request to a model, to follow one of prompts/. The person never hears them.

# The session's summary
paused: Paused.
person_said: "Person said: {text}"
assistant_said: "Assistant said: {text}"
scene: "A person is working on: {task}."
scene_step: They are about to {step}, or are doing so.

# A question
notes: "Notes:"
question: "Question: {question}"

# A question, as the paper puts it
task: "Task: {task}."
step: "Step: {step}."
how: "How: {text}"
done_when: "Done when: {text}"
mistakes: "Avoid: {text}"
recovery: "Fix: {text}"
begun: "Begun so far: {counts}."
current: "Current step: {step}."
no_current: "Current step: none."
allowed: "Allowed next: {steps}."
none_allowed: "Allowed next: nothing."
camera: "The camera shows: {seen}"

# The observer
state: "State: {values}"
observation: "Observation: {observation}"
no_timer: no timer is running
no_view: unavailable

# Run once through the router and the voice, since the first call is the slowest
router_warm_up: Hello.
voice_warm_up: Ready.
