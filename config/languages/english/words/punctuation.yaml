# Regular expressions that split text into sentences.
# A full stop after a lone number may open a list, and one after these abbreviations does not end a sentence.
sentence_end: '(?<!^\d)(?<!\s\d)(?<!e\.g)(?<!i\.e)(?<!approx)(?<![Mm]ax)(?<![Ff]ig)[.!?]["'')]?(?=\s)(?!(?<=[Mm]in\.) \d)|\n'
text_end: '[.!?]["'')]?$'
