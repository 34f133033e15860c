"""Plays an event's script in real rooms, in a way that survives a crash.

A `Referee` knows no event by name. It hands each script a room, with a seat for each agent
(`steps`). `wording` turns the script's prompts into chat messages, and the room's `outbox` posts
them at a steady pace. The `inbox` stores what comes back, except what the `flood_limit` drops. All
of them share a `PlayState`, which holds the journal, the tournament's `clock`, the transcript, and
the steps that are done already. Where events overlap, the `running_order` says whose turn it is.
"""
