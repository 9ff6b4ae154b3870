format: 2
id: holes
name: Holes
phases:
  - id: work
    steps:
      - {id: aim, title: aim at the mark, count: 2, recurring: true}
      - {id: drill, title: drill the hole, count: 2, recurring: true, guard: drill < aim}
      - {id: close, title: close the case, after: [aim, drill]}
