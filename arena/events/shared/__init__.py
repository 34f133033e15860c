"""What more than one event uses.

`sections` has the kinds of field that a pack's sections are made of, among them texts with gaps.
`specifics` deals names and numbers into those gaps, and works out the keys. `quiz` deals short,
easy questions. `asking` posts background, and asks questions that end in an answer line. `marks`
builds marks and their levels.
"""
