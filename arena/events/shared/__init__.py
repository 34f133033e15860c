"""What more than one event uses.

`asking` posts background, and asks questions that end in an answer line. `specifics` deals names
and numbers into a pack's prose, and works out the keys. `quiz` deals short, easy questions.
"""
