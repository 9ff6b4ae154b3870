# Short replies that keep a conversation going, whatever it is about.
acknowledged: All right.
welcome: You are welcome.
sympathy: Take your time. Say pause if you want a break.
not_followed: Sorry, I did not follow that, so nothing has changed.
listening: I am listening.
nothing_changed: All right, nothing has changed.
hold_on: Hold on.
hold_on_to_look: Hold on, let me look.
moved_on: You have moved on since you asked. {position}
too_long: Please keep it under {count} characters.
flooded: That is too much at once, so I have missed some.
