# The question that awaits an answer.

uint8 kind  # one of TaskEvent's questions, whose fields these are
string step
uint32 number
string[] missing
