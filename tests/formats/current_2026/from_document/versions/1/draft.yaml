# Drafted by `procagent teach`. Read review.html, put right what is wrong here, then run `procagent approve`.
# Your edits are kept when a new revision of the document is taught into this folder.
format: 3
id: desk_lamp
name: Desk lamp
document: lamp.md
version: 1
status: draft
phases:
  - id: method
    title: Method
    steps:
      - id: fit_shade
        title: fit the shade
        source: 'step 1, line 5'
        evidence: {word: true}
        how: Fit the shade.
      - id: tighten_ring
        title: tighten the ring
        source: 'step 2, line 6'
        after: [fit_shade]
        evidence: {at_least: 1, at_most: 2, number: Nm}
        how: Tighten the ring to between 1 and 2 Nm.
      - id: wait_seconds
        title: wait 30 seconds
        source: 'step 3, line 7'
        after: [tighten_ring]
        evidence: {timer_s: 30}
        how: Wait 30 seconds.
      - id: screw_bulb
        title: screw in the bulb
        source: 'step 4, line 8'
        after: [wait_seconds]
        evidence: {word: true}
        how: Screw in the bulb.
