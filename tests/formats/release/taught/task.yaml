# Drafted by `procagent teach`. Read review.html, put right what is wrong here, then run `procagent approve`.
# The trained proposer knows the steps by their ids: change any text, but keep those.
format: 1
id: shapes
name: Shapes
status: draft
watch: {window_s: 3, patience_s: 2}
phases:
  - id: phase_1
    steps:
      - id: disc  # in 2 of 2 takes, for about 4 s
        title: disc
        aliases: [disc]
        repeatable: true

      - id: square  # in 2 of 2 takes, for about 4 s
        title: square
        aliases: [square]
        repeatable: true
        after: [disc]

      - id: triangle  # in 2 of 2 takes, for about 4 s
        title: triangle
        aliases: [triangle]
        repeatable: true
        after: [square]
