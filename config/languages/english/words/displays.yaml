# Regular expressions for the labels on a display, in lower case: of a number that is set, and of one that is measured.
setting: '(?<![a-z])(?:target|set|setting|setpoint|preset|goal|desired|hold|keep.?warm|heating to|limit|max[a-z]*|min(?:imum)?(?=\W*\d))(?![a-z])'
measured: '(?<![a-z])(?:current|actual|now|measured)(?![a-z])'
