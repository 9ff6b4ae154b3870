# An invented bench procedure with variants, a choice, values, tools, timers, a loop and rework.
# Try it with `procagent run pump_cover --camera off`. For the camera to follow its cover, train it on your own takes.
format: 3
id: pump_cover
name: Pump cover
watch:
  nothing_looks_like: a workbench with a pump housing on it
phases:
  - id: prepare
    steps:
      - id: serial
        title: identify the pump
        evidence: {serial: 'P-\d{4}', scan: true}
        how: The label is on the inlet.
      - id: seal_kind
        title: choose the seal
        after: [serial]
        evidence: {choice: [gasket, sealant]}

  - id: seal
    steps:
      - id: seat_gasket
        title: seat the gasket
        when: {seal_kind: gasket}
        parts: [a new gasket]
        evidence: {word: true}
        how: Press it into the groove all the way round.
      - id: apply_sealant
        title: apply the sealant
        when: {seal_kind: sealant}
        parts: [flange sealant]
        warnings: [The sealant irritates skin. Wear gloves.]
        acknowledge: true
        evidence: {word: true}
        how: Lay one unbroken bead round the flange.
      - id: fit_cover
        title: fit the cover
        after: [seat_gasket, apply_sealant]
        deadline: {after: apply_sealant, within_s: 300}
        parts: [the cover]
        looks_like: hands lowering a round cover onto a pump housing
        how: Line its notch up with the pin.
      - id: remove_cover
        title: take the cover off
        undoes: fit_cover
        looks_like: hands lifting a round cover off a pump housing
      - id: tighten_bolt
        title: tighten a bolt
        count: 4
        after: [fit_cover]
        parts: [four M6 bolts]
        tools: [the torque driver]
        picture: bolt_order.png
        evidence: {number: Nm, at_least: 9, at_most: 11, topic: driver/torque, field: data, settle_s: 0}
        how: Go crosswise, in the order of the picture.
        recovery: Back that bolt off, and tighten it again.

  - id: finish
    one_of: [stick_label, tie_tag]
    steps:
      - id: settle
        title: let the seal settle
        evidence: {timer_s: 60}
      - id: fill_oil
        title: fill in the oil
        evidence: {number: g, at_least: 240, at_most: 260, read: the scale's display}
        how: Weigh it as you pour.
      - id: stick_label
        title: stick on the label
        evidence: {word: true}
      - id: tie_tag
        title: tie on a tag
        evidence: {word: true}
      - id: wipe
        title: wipe the housing
        optional: true
        evidence: {word: true}

  - id: test
    steps:
      - id: pressurize
        title: put it under pressure
        warnings: [Stand clear of the cover.]
        evidence: {topic: foot_switch, field: data, equals: true}
        how: Press the foot switch.
      - id: leak_test
        title: look for leaks
        after: [pressurize]
        evidence: {choice: [tight, leaks], accept: [tight]}
        retry: {tries: 3, repair: [reseat], redo: [pressurize], otherwise: [quarantine]}
      - id: reseat
        title: vent it and reseat the seal
        evidence: {word: true}
      - id: quarantine
        title: put the pump on the red shelf
        evidence: {word: true}
