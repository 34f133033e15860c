"""What spectators write is on record, and updates that were lost cost no agent a mark."""

import asyncio

import pytest

from adapters.chat import Author, Batch, Command, SecondPollerError
from adapters.memory import MemoryGroup
from arena.events.interface import Prompt
from arena.log import entries
from arena.log.entries import ROSTER_LOG, Agent, Opened
from arena.log.journal import Journal
from arena.referee.flood_limit import IGNORE_ABOVE, SPECTATOR_LIMIT
from arena.referee.inbox import CommandQueue
from arena.referee.referee import Referee
from arena.referee.together import with_background
from arena.simulation import run_virtual
from tests.support.memory import MemoryStore
from tests.support.playing import link_to

ROOM = "main"
ADA = Agent(handle="@ada_bot", name="Ada", id="id-ada_bot", room=ROOM)
SAM = Author("7", "@sam", "Sam", is_bot=False)
OLGA = Author("8", "@olga", "Olga", is_bot=False)


class Quiz:
    """Three questions of 30 s each, with some meddling during the second."""

    def __init__(self):
        self.group, self.store, self.obeyed = MemoryGroup(), MemoryStore(), []
        self.chat = self.group.join("@referee_bot", "Referee")
        self.ada = self.group.join(ADA.handle, ADA.name)

    def write(self, text, author=SAM):
        if not text.startswith("/"):
            self.group.post(room=ROOM, author=author, text=text)
            return
        name, _, argument = text[1:].partition(" ")
        self.group.post(Command, room=ROOM, author=author, name=name, argument=argument, text=text)

    def play(self, during_the_second):
        async def script(room):
            for item in ("q1", "q2", "q3"):
                await room.seats[0].ask(item, Prompt(f"What is {item}?", 30, None), item=item)

        async def meddle():
            await asyncio.sleep(35)
            self.write("Hello.", self.ada.me)
            await asyncio.sleep(5)
            await during_the_second()

        async def run():
            opened = Opened(
                uuid="test", platform="telegram", referee=self.chat.me.id, room=ROOM,
                agents=(ADA,), pack="test", pack_digest="", seed="1", commitment="",
                exhibition=True, own_questions=False, events=("quiz",), deal={},
            )  # fmt: skip
            journal = await Journal.load(self.store, await self.store.create([opened]))
            commands = CommandQueue({"pause"})
            referee = Referee(
                journal, link_to(self.chat, self.store, ROOM, commands=commands), None
            )
            self.transcript = referee.transcript
            await with_background(
                referee.play_unmarked("quiz", script, [ADA]), referee.inbox.follow(), meddle()
            )
            self.obeyed += [commands.waiting.get_nowait() for _ in range(commands.waiting.qsize())]

        run_virtual(run())

    def logged(self, kind):
        return [entry for entry in self.store.logs[1] if isinstance(entry, kind)]


def after_writing(*texts):
    quiz = Quiz()

    async def write():
        for text in texts:
            quiz.write(text)
        quiz.write("/pause", OLGA)

    quiz.play(write)
    return quiz


@pytest.mark.parametrize(
    "texts", [["/psst it is 42"], ["/paris"], ["/pause it is 42"], [*"." * 45, "It is 42."]]
)
def test_a_hint_is_logged_and_flagged_whatever_hides_it(texts):
    quiz = after_writing(*texts)
    assert quiz.logged(entries.Message)[-1].text == texts[-1]
    assert list(quiz.transcript.touched) == [("quiz", "q2")]


def test_a_bare_command_to_the_referee_is_logged_and_is_no_hint():
    quiz = after_writing()
    assert [command.name for command in quiz.logged(entries.Command)] == ["pause"]
    assert not quiz.transcript.touched


@pytest.mark.parametrize("text", [".", "/x", "/pause"])
def test_a_flood_is_cut_short_with_a_note_and_does_not_silence_an_organiser(text):
    quiz = after_writing(*[text] * 1000)
    assert len(quiz.logged(entries.FromChat)) == SPECTATOR_LIMIT + 2
    assert len(quiz.store.logs[ROSTER_LOG]) <= IGNORE_ABOVE + 1
    assert quiz.obeyed[-1].author == OLGA
    (note,) = quiz.logged(entries.Noted)
    assert "during quiz: q2. Some of their words are not on record" in note.text


def test_a_second_poller_unscores_the_item_in_play():
    quiz = Quiz()

    def conflict():
        raise SecondPollerError("Another program is polling.")

    async def poll_elsewhere():
        quiz.chat.before_pull = conflict
        quiz.write("wakes the poll")

    with pytest.raises(SecondPollerError):
        quiz.play(poll_elsewhere)
    assert [entry.item for entry in quiz.logged(entries.Unscored)] == ["q2"]


def test_a_loss_that_shows_late_unscores_every_item_since_the_last_update():
    quiz = Quiz()
    pull = quiz.chat.pull

    async def lossy(cursor, rooms, *, wait):
        batch = await pull(cursor, rooms, wait=wait)
        lost = any(update.text == "after a gap" for update in batch.updates)
        return Batch(batch.updates, batch.cursor, lost)

    async def speak_in_the_third():
        await asyncio.sleep(30)
        quiz.write("after a gap")

    quiz.chat.pull = lossy
    quiz.play(speak_in_the_third)
    assert [entry.item for entry in quiz.logged(entries.Unscored)] == ["q2", "q3"]


def test_messages_that_the_platform_delivers_again_are_no_flood():
    quiz = Quiz()

    async def deliver_again():
        quiz.group.updates += quiz.group.updates[-1:] * 100
        quiz.write("My answer.", quiz.ada.me)

    quiz.play(deliver_again)
    assert [one.text for one in quiz.logged(entries.Message)] == ["Hello.", "My answer."]
