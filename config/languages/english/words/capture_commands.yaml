# Regular expressions for the two commands of capture. Each must match a whole utterance.
start: '(?i)start\s+capture\s*[.!?]*'
stop: '(?i)stop\s+capture\s*[.!?]*'
