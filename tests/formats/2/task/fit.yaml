# Written by `procagent train`.
format: 2
footage: rendered
durations:
  aim: {median_s: 4.0, spread: 0.65}
tempo_spread: 0.3
pause: {median_s: 2.0, spread: 1.1}
pause_share: 0.5
confusions:
  proposer:
    steps:
      aim:
        onset: {aim: 0.7}
        body: {aim: 0.7}
    graded: true
verifier:
  model: vjepa2-vitl
  steps:
    aim: {shown: 20, confirmed: 16, absent: 40, rejected: 34}
  fitted: true
sequences:
- [aim, drill, aim, drill, close]
by_results: true
sight:
  aim: {verdict: sight, done: 6, found: 6, reported: 6, advice: ''}
  close: {verdict: word, done: 3, found: 0, reported: 2, advice: Record another take.}
