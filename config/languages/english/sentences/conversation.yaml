# Short replies that keep a conversation going, whatever it is about.
acknowledged: All right.
hold_on: Hold on.
hold_on_to_look: Hold on, let me look.
moved_on: You have moved on since you asked. {position}
too_long: Please keep it under {count} characters.
flooded: That is too much at once, so I have missed some.
