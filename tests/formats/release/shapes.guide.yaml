schema_version: 1
task:
  id: sample
  name: Sample
  version: 1
  status: draft
  start_step: s1_disc
  foreground_prompt: 'The person is working on: Sample.'
  complete_message: 'Sample: all done.'
state:
  s1_disc_done:
    type: boolean
    description: 'Done: Do disc.'
    initial: false
  s2_square_done:
    type: boolean
    description: 'Done: Do square.'
    initial: false
  s3_triangle_done:
    type: boolean
    description: 'Done: Do triangle.'
    initial: false
steps:
- id: s1_disc
  title: Do disc
  reads: []
  writes:
  - s1_disc_done
  trigger:
    function: current_view
    interval_s: 3
    arguments:
      question: 'Does the picture show that this holds: the step to do disc is finished? Answer only ready, not ready or unclear.'
  evidence:
    pattern: (?i)ready
    consecutive: 2
    commit:
      s1_disc_done: true
  voice:
    prompt: Hold it up.
    tools:
    - current_view
  complete_when:
    s1_disc_done: true
  next: s2_square
  messages:
    enter: Do disc. Hold it up.
    complete: That is done. Say next.
    skip: That step is skipped.
- id: s2_square
  title: Do square
  reads: []
  writes:
  - s2_square_done
  trigger:
    function: current_view
    interval_s: 3
    arguments:
      question: 'Does the picture show that this holds: the step to do square is finished? Answer only ready, not ready or
        unclear.'
  evidence:
    pattern: (?i)ready
    consecutive: 2
    commit:
      s2_square_done: true
  voice:
    prompt: Hold it up.
    tools:
    - current_view
  complete_when:
    s2_square_done: true
  next: s3_triangle
  messages:
    enter: Do square. Hold it up.
    complete: That is done. Say next.
    skip: That step is skipped.
- id: s3_triangle
  title: Do triangle
  reads: []
  writes:
  - s3_triangle_done
  trigger:
    function: current_view
    interval_s: 3
    arguments:
      question: 'Does the picture show that this holds: the step to do triangle is finished? Answer only ready, not ready
        or unclear.'
  evidence:
    pattern: (?i)ready
    consecutive: 2
    commit:
      s3_triangle_done: true
  voice:
    prompt: Hold it up.
    tools:
    - current_view
  complete_when:
    s3_triangle_done: true
  next: null
  messages:
    enter: Do triangle. Hold it up.
    complete: That is done. Say next.
    skip: That step is skipped.
