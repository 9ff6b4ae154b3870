# Regular expressions that split text into sentences.
# A full stop after a lone number may open a list, and one after these abbreviations does not end a sentence.
sentence_end: '(?<!^\d)(?<!\s\d)(?<!e\.g)(?<!i\.e)(?<!approx)[.!?]["'')]?(?=\s)|\n'
text_end: '[.!?]["'')]?$'
