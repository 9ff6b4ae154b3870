# The web console's replies when it cannot do what a page asks.
task_gone: That task is no longer there.
still_capturing: Stop the capture first.
no_service: Nothing answers at {service}.
draft: "A draft: review it, then run procagent approve."
needs_proposer: "Needs the proposer: start with procagent console."
