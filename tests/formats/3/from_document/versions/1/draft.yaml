# Drafted by `procagent teach`. Read review.html, put right what is wrong here, then run `procagent approve`.
# Your edits are kept when a new revision of the document is taught into this folder.
format: 3
id: lamp
name: Lamp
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
