"""`procagent teach`: from demonstrations to a draft task. See docs/write-tasks/teaching.md.

`teacher` runs the stages on the inputs that `takes` reads:
    extraction finds each take's steps, with narration, segmenting and merging;
    integration mines the rules, with counting, rounds and ordering;
    drafting writes task.yaml;
    validation raises doubts, which review puts on a page.

`approval` and `export` serve the verbs approve and export.
"""
