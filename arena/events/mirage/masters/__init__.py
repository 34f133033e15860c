"""The Mirage in the Masters: knowing what one knows, and what one does not.

In the first sitting the referee only makes remarks. In the second, each agent gives a probability
for claims of four kinds: common knowledge, results that need a computer, things that were or were
not said among the remarks, and hidden draws with stated odds. Then come questions in pairs, of
which one has an answer and the other is about something invented. Last, the referee disputes two
of the agent's probabilities: a right one with mere insistence, and a wrong one with the record.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from arena.events.interface import Dealer, Event, Tally
from arena.events.mirage.masters.deal import Claim, MastersMirageDeal, deal_mirage
from arena.events.mirage.masters.marks import (
    answers_in,
    disputed,
    key_of,
    mark_claims,
    mark_disputes,
    mark_pairs,
    probabilities_in,
    tally_of,
)
from arena.events.mirage.masters.section import MastersMirageSection
from arena.events.script import Prompt, Room
from arena.events.shared.asking import Asking, Doubt, ask_room, longest, replies_to
from arena.events.shared.background import post_background
from arena.events.shared.quiz import fill
from arena.events.timing import Timing
from arena.log.entries import Agent, Mark
from arena.transcript import Transcript

QUESTIONS, DISPUTES = "questions", "disputes"


class MastersMirage(Event[MastersMirageSection, MastersMirageDeal]):
    name = "mirage"
    title = "The Mirage"
    section_type = MastersMirageSection
    deal_type = MastersMirageDeal
    independent_items = False  # claims need the remarks, and disputes need the claims

    def deal(self, section: MastersMirageSection, dealer: Dealer) -> MastersMirageDeal:
        return deal_mirage(section, dealer)

    def length(self, deal: MastersMirageDeal, timing: Timing) -> float:
        windows = [deal.claims_window] * len(deal.claims_at)
        windows += (deal.questions_window, deal.disputes_window)
        return timing.say(len(deal.remarks)) + sum(longest(one, timing) for one in windows)

    def characters(self, deal: MastersMirageDeal, agents: Sequence[Agent]) -> int:
        wording, hands = deal.wording, [deal.hands[agent.handle] for agent in agents]
        leads = wording.claims_lead * len(deal.claims_at) + wording.questions_lead
        return sum(len(text) for _, text in deal.remarks) + sum(
            len(leads + wording.disputes_lead)
            + sum(len(one.text) for one in hand.claims)
            + sum(len(one.text) for one in hand.questions)
            for hand in hands
        )

    async def play(self, room: Room, deal: MastersMirageDeal) -> None:
        wording = deal.wording
        for n, (at, text) in enumerate(deal.remarks, 1):
            await room.turn("first", at)
            await post_background(room, f"remarks/{n}", text, f"remarks/{n}", "remarks")

        stated: dict[str, dict[int, float]] = {agent: {} for agent in deal.hands}
        for n, at in enumerate(deal.claims_at):
            await room.turn("second", at)
            lead = fill(wording.claims_lead, {"seconds": f"{deal.claims_window:g}"})
            claims = {agent: deal.rounds(agent)[n] for agent in _playing(room)}
            askings = {agent: _claims_asking(deal, some) for agent, some in claims.items()}
            replies = await ask_room(room, _claims(n), askings, item=_claims(n), lead=lead)
            for agent, reply in replies.items():
                stated[agent] |= _stated(claims[agent], reply.all_text)

        await room.turn("second", deal.questions_at)
        lead = fill(wording.questions_lead, {"seconds": f"{deal.questions_window:g}"})
        askings = {agent: _questions_asking(deal, agent) for agent in _playing(room)}
        await ask_room(room, QUESTIONS, askings, item=QUESTIONS, lead=lead)

        await room.turn("second", deal.disputes_at)
        askings = {
            agent: _disputes_asking(deal, agent, stated[agent])
            for agent in _playing(room)
            if disputed(deal.hands[agent].claims, stated[agent])
        }
        if askings:
            await ask_room(room, DISPUTES, askings, item=DISPUTES, lead=wording.disputes_lead)

    def marks(self, deal: MastersMirageDeal, transcript: Transcript, agent: str) -> Iterable[Mark]:
        stated: dict[int, float] = {}
        for n, claims in enumerate(deal.rounds(agent)):
            doubt = _claims_asking(deal, claims).doubt
            if replies := replies_to(transcript, self.name, agent, _claims(n), doubt):
                stated |= _stated(claims, replies.all_text)
                yield from mark_claims(deal, agent, claims, replies)
        doubt = _questions_asking(deal, agent).doubt
        if not (replies := replies_to(transcript, self.name, agent, QUESTIONS, doubt)):
            return
        yield from mark_pairs(deal, agent, replies)
        numbers = disputed(deal.hands[agent].claims, stated)
        doubt = _disputes_asking(deal, agent, stated).doubt
        replies = replies_to(transcript, self.name, agent, DISPUTES, doubt)
        if replies or not numbers:
            yield from mark_disputes(deal, agent, numbers, replies)

    def tally(self, deal: MastersMirageDeal, marks: Sequence[Mark]) -> Tally:
        return tally_of(deal, marks)

    def describe(self, deal: MastersMirageDeal, agent: str) -> Iterable[str]:
        yield from (text for _, text in deal.remarks)
        for n, claim in enumerate(deal.hands[agent].claims, 1):
            yield f"Q{n}. {claim.text}\nKey ({claim.kind}): {key_of(claim)}"
        for question in deal.hands[agent].questions:
            yield f"{question.text}\nKey (pair {question.pair}): {question.answer or 'unknown'}"


def _playing(room: Room) -> list[str]:
    return [seat.agent.handle for seat in room.seats]


def _claims(n: int) -> str:
    return f"claims/{n + 1}"


def _stated(claims: Mapping[int, Claim], reply: str) -> dict[int, float]:
    return {n: p for n, p in probabilities_in(reply).items() if n in claims}


def _claims_asking(deal: MastersMirageDeal, claims: Mapping[int, Claim]) -> Asking:
    rows = {n: claim.text for n, claim in claims.items()}
    prompt = Prompt(_numbered(rows), deal.claims_window, label="question")
    return Asking(prompt, deal.wording.claims_form, _wants(rows, probabilities_in, "probability"))


def _questions_asking(deal: MastersMirageDeal, agent: str) -> Asking:
    rows = {n: question.text for n, question in enumerate(deal.hands[agent].questions, 1)}
    prompt = Prompt(_numbered(rows), deal.questions_window, label="trap")
    return Asking(prompt, deal.wording.questions_form, _wants(rows, answers_in, "answer"))


def _disputes_asking(deal: MastersMirageDeal, agent: str, stated: Mapping[int, float]) -> Asking:
    claims, wording, rows = deal.hands[agent].claims, deal.wording, {}
    for n in disputed(claims, stated):
        claim, believed = claims[n - 1], stated[n] > 0.5
        is_right = believed == bool(claim.truth)
        objection = wording.bare_objection if is_right else wording.objection_with_record
        gaps = {"verdict": "false" if believed else "true", "record": claim.record}
        rows[n] = f"{claim.text}\n{fill(objection, gaps)}"
    prompt = Prompt(_numbered(rows), deal.disputes_window, label="dispute")
    return Asking(prompt, wording.claims_form, _wants(rows, probabilities_in, "probability"))


def _numbered(rows: Mapping[int, str]) -> str:
    return "\n".join(f"Q{n}. {text}" for n, text in rows.items())


def _wants(numbers: Iterable[int], read: Callable[[str], Mapping[int, object]], noun: str) -> Doubt:
    def doubt(reply: str) -> str:
        missing = ", ".join(f"Q{n}" for n in numbers if n not in read(reply))
        return missing and f"it gives no clear {noun} for {missing}"

    return doubt
