"""Small logs, written entry by entry."""

from arena.log.entries import Agent, Ask, Closed, Cue, Delivery, Message, Opened, Sender
from arena.transcript import Transcript

ROOM = "room"


def opened(*names, **fields):
    agents = tuple(Agent(handle=f"@{n.lower()}", name=n, id=n, room=ROOM) for n in names)
    usual = {
        "uuid": "u", "platform": "telegram", "referee": "0", "room": ROOM, "agents": agents,
        "pack": "test", "pack_digest": "", "seed": "1", "commitment": "", "exhibition": False,
        "own_questions": False, "events": (), "deal": {},
    }  # fmt: skip
    return Opened(**usual | fields)


class Log:
    """Ada and Bob in one room. A cue's message id is its step's name."""

    def __init__(self):
        self.transcript = Transcript()
        self.entries = []
        self._cues = {}
        self.add(opened("Ada", "Bob"))

    def add(self, entry, t=None):
        n = len(self.entries) + 1
        self.entries.append(entry.model_copy(update={"n": n, "t": n if t is None else t}))
        self.transcript.feed(self.entries[-1])
        return n

    def ask(self, step, tag="", hints=(), agent="@ada", event="e", item="i", message=None, t=None):
        ask = Ask(agent=agent, tag=tag, window=60, question="?", hints=hints)
        cue = Cue(event=event, room=ROOM, step=step, item=item, text="?", asks=(ask,))
        n = self._cues[step, agent] = self.add(cue, t)
        self.add(Delivery(cue=n, outcome="posted", room=ROOM, message=message or step), t)

    def close(self, step, agent="@ada"):
        self.add(Closed(cue=self._cues[step, agent], agent=agent, why="deadline"))

    def says(self, text, name="Ada", message=None, t=None, **fields):
        n = len(self.entries) + 1
        author = Sender(id=name, handle=f"@{name.lower()}", name=name, is_bot=name != "Olga")
        fields = {"room": ROOM, "author": author, **fields}
        self.add(Message(key=str(n), id=message or str(n), text=text, **fields), t)
        return message or str(n)

    def answer(self, step, agent="@ada", event="e"):
        return self.transcript.window(event, agent, step).answer()

    def text(self, step, **where):
        return self.answer(step, **where).text

    def late(self, step):
        return [said.text for said in self.answer(step).late]
