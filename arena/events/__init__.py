"""The events, and all that they have in common.

An event turns its section of a pack into a deal, plays that deal in a room, and marks the
transcript. `interface` defines those stages, `registry` finds the installed events, and `marking`
is the one way in which their marks are made. `faults` reports an error in an event's own code. The
roll call and the notices of a tournament in two sittings are played like events, but earn no marks.

Each shipped event is a package, and they know nothing of each other. They all have the same layout:

- `__init__` holds the `Event` class. It plays the event, and imports its dealing and marking.
- `deal` holds the pack's section, and `make_deal`, which deals the questions and keys from it.
- `marks` reads replies, and holds `make_marks` and `tally`.
- `masters` is the form that the event takes in two sittings, and has the same three modules.

What several events use is in `shared`.
"""
