# Numbers in words: those that are understood, and the ordinals that are spoken.
values: {zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10,
  eleven: 11, twelve: 12, once: 1, twice: 2, both: 2}
ordinals: [first, second, third, fourth, fifth, sixth, seventh]

# Higher ordinals are digits with an ending: that of the last two digits, or else of the last one, or else `other`.
ordinal_endings: {1: st, 2: nd, 3: rd, 11: th, 12: th, 13: th, other: th}
