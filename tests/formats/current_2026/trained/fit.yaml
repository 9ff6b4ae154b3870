# Written by `procagent train`.
format: 2
footage: real
durations:
  disc: {median_s: 4.47, spread: 0.41}
  square: {median_s: 4.47, spread: 0.41}
  triangle: {median_s: 4.47, spread: 0.41}
tempo_spread: 0.26
pause: {median_s: 2.0, spread: 1.1}
pause_share: 0.2
confusions: {}
sight:
  disc: {verdict: unsure, done: 0, found: 0, reported: 0, advice: 'Only one take shows it, so it could not be tried: record
      another.'}
  square: {verdict: unsure, done: 0, found: 0, reported: 0, advice: 'Only one take shows it, so it could not be tried: record
      another.'}
  triangle: {verdict: unsure, done: 0, found: 0, reported: 0, advice: 'Only one take shows it, so it could not be tried: record
      another.'}
