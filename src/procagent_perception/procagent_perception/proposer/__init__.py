"""The proposer, the cheap and always-on first stage, in which a frame becomes a candidate.

`proposer.Proposer` does it, in this order:
    motion measures the optical flow;
    scorers encodes the frame and scores each step, from features and the trained head, or from results/;
    vote takes the majority of a window of frames.

nodes/proposer.py publishes the result as Candidates. The heads are fitted by motion_head, frame_head and finetuning,
with regression.
"""
