"""A small event whose path depends on the answers: find a number from higher and lower."""

import re

from arena.events.interface import Event, Prompt, Section, summed
from arena.log.entries import Frozen, Mark
from tests.support.playing import saying

TRIES = 3


class GuessingDeal(Frozen):
    secrets: dict[str, int]


class Guessing(Event):
    name = "guessing"
    title = "Guessing"
    section_type = Section
    deal_type = GuessingDeal
    greeting = "Say hello."

    def deal(self, section, dealer):
        return GuessingDeal(secrets={a.handle: 2 + n for n, a in enumerate(dealer.agents)})

    def length(self, deal):
        return 30 * (TRIES + 1)

    async def play(self, room, deal):
        await room.say("rules", "The number is between 1 and 7.")
        await room.wait(5)
        hello = Prompt(self.greeting, 30, lambda answer: "hello" in answer.text)
        await room.ask("hello", {seat.agent.handle: hello for seat in room.seats}, item="hello")

        async def guess(seat):
            text = "Guess."
            for n in range(TRIES):
                prompt = Prompt(text, 30, lambda answer: _number(answer) is not None)
                number = _number(await seat.ask(f"guess/{n}", prompt, item="number"))
                secret = deal.secrets[seat.agent.handle]
                if number is None or (
                    not (gap := await seat.run(f"check/{n}", str(number), secret, item="number"))
                ):
                    return
                text = f"{'Lower' if gap > 0 else 'Higher'} than {number}."

        await room.each(guess)

    def marks(self, deal, transcript, agent):
        if hello := transcript.answer(self.name, agent, "hello"):
            value = float("hello" in hello.text)
            yield Mark(item="hello", part="points", value=value, out_of=1, reason="")
        runs = [transcript.run(self.name, agent, f"check/{n}") for n in range(TRIES)]
        value = next((TRIES - n for n, ran in enumerate(runs) if ran and ran.result == 0), 0)
        yield Mark(item="number", part="points", value=value, out_of=TRIES, reason="")

    def tally(self, deal, marks):
        return summed(marks, ["points"], TRIES + 1)

    def describe(self, deal, agent):
        return [str(deal.secrets[agent])]


async def subtract(code, job):
    return int(code) - job


def guesser(name, **options):
    def reply(heard):
        hint = re.search(r"(Lower|Higher) than (\d)", heard.text)
        if hint and heard.for_me:
            return str(int(hint[2]) + (1 if hint[1] == "Higher" else -1))
        return ("hello" if "hello" in heard.text else "4") if heard.for_me else None

    return saying(name, reply, **options)


def _number(answer):
    found = re.findall(r"\d", answer.text)
    return int(found[-1]) if found else None
