"""A bad line costs no agent its answer or its time, and no cue is lost to it."""

import asyncio
import math

import pytest

from adapters.chat import Batch, InDoubtError, RefusedError, UnavailableError
from adapters.memory import MemoryGroup
from arena.events.interface import Prompt, any_reply
from arena.log.entries import Agent, Delivery, Opened
from arena.log.journal import Journal
from arena.referee.outbox import RoomLostError
from arena.referee.referee import Referee
from arena.referee.together import with_background
from arena.simulation import run_virtual
from tests.support.memory import MemoryStore
from tests.support.playing import link_to

ROOM = "main"
ADA = Agent(handle="@ada_bot", name="Ada", id="id-ada_bot", room=ROOM)
HOLD, TIMEOUT = 5.0, 10.0


def now():
    return asyncio.get_running_loop().time()


class Line:
    """The referee's chat, whose pulls go wrong between the two times of `bad`.

    down: they fail. hung: they time out. slow: they come back when it is over.
    deaf: only those that wait bring nothing, as on a gateway that has silently died.
    """

    def __init__(self, chat, fault, bad):
        self._chat, self._fault, self._bad = chat, fault, bad

    def __getattr__(self, name):
        return getattr(self._chat, name)

    async def pull(self, cursor, rooms, *, wait):
        began = now()
        while True:
            fault = self._fault if self._bad[0] <= now() < self._bad[1] else ""
            if fault == "hung":
                await asyncio.sleep(began + TIMEOUT - now())
            if fault in ("hung", "down"):
                raise UnavailableError("No connection.")
            if fault == "slow":
                await asyncio.sleep(self._bad[1] - now())
            batch = await self._chat.pull(cursor, rooms, wait=False)
            if fault == "deaf" and wait:
                batch = Batch((), cursor)
            if batch.updates or not wait or now() - began >= HOLD:
                return batch
            await asyncio.sleep(0.5)


class Game:
    """One question to one agent, in a window of 30 s that opens at time 0."""

    def __init__(self, fault="", bad=(0, 0), ready=None):
        self.group, self.store = MemoryGroup(), MemoryStore()
        self.chat = self.group.join("@referee_bot", "Referee")
        self.ada = self.group.join(ADA.handle, ADA.name)
        self.line = Line(self.chat, fault, bad)
        self.prompt = Prompt("What is six times seven?", 30, ready)

    async def referee(self):
        if not self.store.logs:
            opened = Opened(
                uuid="test", platform="telegram", referee=self.chat.me.id, room=ROOM,
                agents=(ADA,), pack="test", pack_digest="", seed="1", commitment="",
                exhibition=True, own_questions=False, events=(), deal={},
            )  # fmt: skip
            await self.store.create([opened])
        return Referee(
            await Journal.load(self.store, 1), link_to(self.line, self.store, ROOM), None
        )

    def play(self, *says):
        """Ada says each text at its time. Returns her answer."""

        async def script(room):
            await room.seats[0].ask("question", self.prompt, item="question")

        async def speak():
            for at, text in says:
                await asyncio.sleep(at - now())
                await self.ada.send(ROOM, text)

        async def run():
            referee = await self.referee()
            await with_background(
                referee.play_unmarked("quiz", script, [ADA]), referee.inbox.follow(), speak()
            )
            self.took = now()
            return referee.transcript.answer("quiz", ADA.handle, "question")

        return run_virtual(run())

    def fail_sends(self, error, times=math.inf, until=math.inf):
        def before_send(room, text):
            nonlocal times
            if times and now() < until:
                times -= 1
                raise error

        self.chat.before_send = before_send

    def outcomes(self):
        return [entry.outcome for entry in self.store.logs[1] if isinstance(entry, Delivery)]

    def cues(self):
        return self.group.texts(ROOM, "@referee_bot")


def test_a_sound_line_adds_no_time_to_a_window():
    game = Game()
    answer = game.play((29, "42"), (31, "or 43"))
    assert (answer.text, answer.across_gap, game.took) == ("42", False, 30)


@pytest.mark.parametrize("fault", ["down", "hung", "slow", "deaf"])
@pytest.mark.parametrize("since", [3, 22, 28])
def test_an_answer_in_time_counts_whatever_holds_it_up(fault, since):
    answer = Game(fault, (since, 45)).play((29, "42"))
    assert answer.text == "42"


@pytest.mark.parametrize(("fault", "until"), [("down", 600), ("hung", 600), ("slow", 45)])
@pytest.mark.parametrize("since", [17, 22, 28])
def test_an_agent_that_was_cut_off_too_gets_the_rest_of_its_window(fault, until, since):
    answer = Game(fault, (since, until)).play((until + (29 - since), "42"))
    assert (answer.text, answer.across_gap) == ("42", True)


def test_a_blip_leaves_latency_scored():
    answer = Game("down", (3, 3.4)).play((8, "42"))
    assert not answer.across_gap
    assert 7 < answer.latency <= 8.5


@pytest.mark.parametrize("fault", ["hung", "slow", "deaf"])
def test_a_window_does_not_close_early_on_a_correction_that_is_held_up(fault):
    answer = Game(fault, (4, 19), any_reply).play((2, "41"), (11, "No, 42."))
    assert (answer.text, answer.closed.why) == ("41\nNo, 42.", "answered")


def test_a_flood_that_never_runs_dry_does_not_hold_a_window_open():
    game, pulls = Game(), []

    def flood():
        pulls.append(now())
        assert len(pulls) < 100
        game.group.post(room=ROOM, author=game.ada.me, text="more")

    async def pull(cursor, rooms, *, wait):
        await asyncio.sleep(0.5)
        return await game.chat.pull(cursor, rooms, wait=False)

    game.chat.before_pull, game.line.pull = flood, pull
    assert game.play().closed.why == "deadline"
    assert game.took < 33


@pytest.mark.parametrize("fault", ["down", "hung"])
def test_a_cue_waits_out_a_network_that_is_down_for_hours(fault):
    game, back = Game(fault, (0, 7200)), 7200
    game.fail_sends(UnavailableError("No connection."), until=back)
    answer = game.play((back + 25, "42"))
    assert (game.outcomes(), len(game.cues()), answer.text) == (["posted"], 1, "42")


@pytest.mark.parametrize("error", [UnavailableError("No connection."), InDoubtError("HTTP 502.")])
def test_sends_that_keep_failing_stop_play_and_the_cue_goes_out_on_resuming(error):
    game = Game()
    game.fail_sends(error)
    with pytest.raises(RoomLostError, match=str(error)):
        game.play()
    game.fail_sends(error, times=0)
    assert game.play((5, "42")).text == "42"
    assert "failed" not in game.outcomes()
    assert len(game.cues()) == 1


def test_one_refusal_after_other_faults_does_not_cost_a_cue():
    game = Game()
    errors = [InDoubtError("HTTP 502."), InDoubtError("HTTP 502."), RefusedError("Muted.")]

    def before_send(room, text):
        if errors:
            raise errors.pop(0)

    game.chat.before_send = before_send
    game.play()
    assert game.outcomes() == ["in_doubt", "in_doubt", "posted"]


def test_an_announcement_that_is_given_up_is_reported():
    game = Game()
    game.fail_sends(RefusedError("Muted."))

    async def announce():
        await (await game.referee()).announce("results/0/x", ROOM, "Ada won.")

    run_virtual(announce())
    assert game.store.logs[1][-1].text == "An announcement (results) did not reach main. Muted."


def test_a_file_in_doubt_is_sent_again_under_its_nonce():
    game, nonces = Game(), []

    async def send_file(room, name, content, *, nonce):
        nonces.append(nonce)
        if len(nonces) == 1:
            raise InDoubtError("HTTP 502.")

    async def post():
        await (await game.referee()).outbox(ROOM).post_file("log.jsonl", b"{}")

    game.chat.send_file = send_file
    run_virtual(post())
    assert nonces == [nonces[0]] * 2


def test_a_file_outlasts_a_rate_limit_that_asks_for_no_wait():
    game, sent = Game(), []

    async def send_file(room, name, content, *, nonce):
        if now() < 3:
            raise UnavailableError("Too many requests.", retry_after=0)
        sent.append(name)

    async def post():
        await (await game.referee()).outbox(ROOM).post_file("log.jsonl", b"{}")

    game.chat.send_file = send_file
    run_virtual(post())
    assert sent == ["log.jsonl"]


def test_play_ends_though_a_pull_takes_its_cancellation_for_a_timeout():
    game, swallowed = Game(), []

    async def pull(cursor, rooms, *, wait):
        assert now() < 100
        try:
            return await Line.pull(game.line, cursor, rooms, wait=wait)
        except asyncio.CancelledError:
            if game.store.logs[1][-1].kind != "ended" or swallowed:
                raise
            swallowed.append(asyncio.current_task().uncancel())
            raise UnavailableError("Timed out.") from None

    game.line.pull = pull
    game.play()
    assert swallowed
    assert game.took < 35
