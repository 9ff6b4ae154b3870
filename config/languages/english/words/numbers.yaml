# Numbers in words: those that are understood, and the ordinals that are spoken.
values: {zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10,
  eleven: 11, twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17, eighteen: 18,
  nineteen: 19, twenty: 20, once: 1, twice: 2, both: 2}
ordinals: [first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth]

# Higher ordinals are digits with an ending: that of the last two digits, or else of the last one, or else `other`.
ordinal_endings: {1: st, 2: nd, 3: rd, 11: th, 12: th, 13: th, other: th}

# For measured values and timers, text2num turns words into digits. These patterns are replaced before it, and after it.
language: {code: en, and: and}
before_digits:
  '\bsecond\b': seconds
  '\ban? (?=(?:hundred|thousand)\b)': 'one '
  '\ban? (?=(?:hour|minute)s? and\b)': 'one '
  '\b(?:a )?quarter of an? ': '0.25 '
  '\bhalf an? ': '0.5 '
after_digits:
  '\b(?:minus|negative) (?=\d)': '-'
  '\bpoint (?:oh|o) (?=\d)': point 0
  '(?<=\d) point (?=\d)': .
  '(?<=\bpoint )(\d) (\d) (\d)\b': \1\2\3
  '(?<=\bpoint )(\d) (\d)\b': \1\2
  '\bpoint (?=\d)': '0.'
  '(?<![.,\d])(\d+) and a half\b': \1.5
  '(?<![.,\d])(\d+) ([a-z]+) and a half\b': \1.5 \2
