"""The events, and all that they have in common.

An event turns its section of a pack into a deal, plays that deal in a room, and marks the
transcript. `interface` defines those stages, `registry` finds the installed events, and `marking`
is the one way in which their marks are made. The roll call and the notices of a tournament in two
sittings are played like events, but earn no marks.

Each shipped event is a package, and they know nothing of each other. Its `__init__` holds the
`Event` class, `deal` the pack's section and what is dealt from it, `marks` the marking, and
`masters` the form that the event takes in two sittings. What several of them use is in `shared`.
"""
