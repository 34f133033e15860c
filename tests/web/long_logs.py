"""Long logs made from a real one."""

from itertools import cycle, islice

from arena.log.entries import Attendance, Closed, Cue, Delivery, Mark, Message, Ran


def with_flood(log, size):
    """Agents repeat their messages until the log has `size` entries."""
    messages = [entry for entry in log if isinstance(entry, Message)]
    repeats = [
        message.model_copy(update={"key": f"again/{count}", "id": f"again/{count}"})
        for count, message in enumerate(islice(cycle(messages), size - len(log)))
    ]
    return _renumbered([(0, entry) for entry in (*log, *repeats)], f"{log[0].uuid}/{size}")


def in_many_rooms(log, rooms):
    """Each further room has a copy of every agent, and of all that it said and earned."""
    opened = log[0]
    twins = [
        agent.model_copy(update=_named(room, agent, "handle", "name", "id", "room"))
        for room in range(1, rooms)
        for agent in opened.agents
    ]
    copies = [
        (room, _in_room(room, entry))
        for entry in log
        if isinstance(entry, Attendance | Cue | Delivery | Closed | Message | Mark | Ran)
        for room in range(1, rooms)
    ]
    first = opened.model_copy(update={"agents": (*opened.agents, *twins)})
    return _renumbered([(0, entry) for entry in (first, *log[1:])] + copies, f"rooms/{rooms}")


def _named(room, model, *fields):
    return {f: f"{getattr(model, f)}{room}" for f in fields if getattr(model, f, "")}


def _in_room(room, entry):
    fields = _named(room, entry, "agent", "room", "scope")
    if isinstance(entry, Cue):
        fields["asks"] = tuple(a.model_copy(update=_named(room, a, "agent")) for a in entry.asks)
    if isinstance(entry, Message):
        fields["key"] = f"{room}/{entry.key}"
        fields["author"] = entry.author.model_copy(
            update=_named(room, entry.author, "id", "handle")
        )
    return entry.model_copy(update=fields)


def _renumbered(pairs, uuid):
    pairs.sort(key=lambda pair: pair[1].n)
    numbers, log = {}, []
    for n, (room, entry) in enumerate(pairs, 1):
        numbers.setdefault((room, entry.n), n)
        fields = {"n": n, "uuid": uuid} if n == 1 else {"n": n}
        if isinstance(entry, Delivery | Closed):
            fields["cue"] = numbers[room, entry.cue]
        if isinstance(entry, Mark):
            fields["evidence"] = tuple(numbers[room, old] for old in entry.evidence)
        log.append(entry.model_copy(update=fields))
    return log
