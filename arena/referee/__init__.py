"""Plays an event's script in real rooms, in a way that survives a crash. It knows no event by name.

A `Referee` hands each script a room and its seats (`steps`). What a script says goes through the
room's paced `outbox`, in the frames of `wording`. The `inbox` stores what comes back, less what the
`flood_limit` drops. All of them share a `PlayState`: the journal, the tournament's `clock`, the
transcript, and what the log says is done already. Where events overlap, the `running_order` says
whose turn it is.
"""
