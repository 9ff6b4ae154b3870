# Written by `procagent train`.
format: 1
footage: real
durations:
  disc: {median_s: 4.47, spread: 0.41}
  square: {median_s: 4.47, spread: 0.41}
  triangle: {median_s: 4.47, spread: 0.41}
tempo_spread: 0.26
pause: {median_s: 2.0, spread: 1.1}
pause_share: 0.2
confusions:
  proposer:
    steps:
      disc:
        onset: {disc: 1.0}
        body: {disc: 1.0}
      square:
        onset: {square: 1.0}
        body: {square: 1.0}
      triangle:
        onset: {triangle: 1.0}
        body: {triangle: 1.0}
    nothing: {}
verifier:
  model: smolvlm-256m
  steps:
    disc: {shown: 1, confirmed: 1, absent: 2, rejected: 2}
    square: {shown: 1, confirmed: 1, absent: 2, rejected: 2}
    triangle: {shown: 1, confirmed: 1, absent: 2, rejected: 2}
