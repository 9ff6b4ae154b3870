# Why the assistant cannot hear or speak (speech/).
cannot_hear: "{cause}, so type instead."
cannot_speak: "{cause}, so I will only write."

# {cause} is one of these, with one of the first two as its {device}.
microphone: microphone
loudspeaker: loudspeaker
absent: There is no {device}
no_match: There is no {device} that '{name}' alone matches
with_choices: "{problem}; the choices are {choices}"
needs_portaudio: The {device} needs PortAudio (apt install libportaudio2)
broken: The {device} does not work ({error})
microphone_stopped: The microphone has stopped
unwritable: The speech cannot be written ({error})
