# What is said around answers that come from the notes, a guide or the picture (knowledge/).
not_in_notes: I do not know. My notes do not cover that.
not_in_guide: I do not know. The guide does not cover that.
quotation: "My notes say: {passage}"
unreadable_notes: I cannot use {problem}.
cannot_answer: "I cannot answer right now: {cause}."
cannot_look: "I cannot look right now: {cause}."
verifier_silent: the verifier does not answer
no_picture: The camera is off, so I cannot look.
not_in_picture: I cannot tell that from the picture.
unsure_of_picture: I cannot be sure from the picture.
takes: It takes {duration}.

# {text} is a sentence from the task file. It brings its own full stop.
check_that: Check that {text}
done_when: It is done when {text}
avoid: Avoid {text}
