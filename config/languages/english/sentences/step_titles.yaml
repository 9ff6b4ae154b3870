# Titles that `procagent teach` makes for a step from the narrator's words.
on_side: "{step} on the {side}"
later_part: "{title}, part {number}"
by_number: do step {number}
check_that: "Check: {text}"
quantity: "{thing} (quantity {quantity})"
limits: Limits
range: between {least} and {most}
