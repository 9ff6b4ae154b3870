# Changes to any profile, chosen as in `--profile cpu+paper`. A to F and `paper` follow the ProcAgent paper's ablation.
format: 1
configurations:
  ours:
    about: ProcAgent as it ships
  paper:
    about: "The paper's full system: F, and it asks the person"
    proposer: {sees: frame, untrained: zero_shot}
    tracking: {tracker: vote}
    verifier: {consulted: always, clip_encoder: null, mosaic: false, reuse_still: false}
    agent: {routing: llm, answering: llm}
  F:
    about: E, and it looks in order to answer
    like: paper
    tracking: {confirmation: false}
  E:
    about: B with the task model and retrieval
    like: F
    agent: {grounding: false}
  D:
    about: B with retrieval
    like: E
    tracking: {guards: false}
  C:
    about: B with the task model
    like: E
    agent: {retrieval: false}
  B:
    about: A with the verifier
    like: C
    tracking: {guards: false}
  A:
    about: The proposer and the language model alone
    like: B
    verifier: {consulted: never}
  single-vlm:
    about: The vision model answers everything from the last five frames
    like: A
    verifier: {question_frames: 5}
    agent: {answering: vlm}
