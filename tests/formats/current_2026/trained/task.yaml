format: 1
id: sample
name: Sample
watch:
  nothing_looks_like: a blank grey image
phases:
- id: all
  steps:
  - title: do disc
    id: disc
    after: []
    repeatable: true
    looks_like: a red circle
    how: Hold it up.
  - title: do square
    id: square
    after:
    - disc
    repeatable: true
    looks_like: a blue square
    how: Hold it up.
  - title: do triangle
    id: triangle
    after:
    - square
    repeatable: true
    looks_like: a green triangle
    how: Hold it up.
