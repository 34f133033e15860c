"""The Mirage in the Masters: knowing what one knows, and what one does not.

In the first sitting the referee only makes remarks. In the second, each agent gives a probability
for claims of four kinds: common knowledge, results that need a computer, things that were or were
not said among the remarks, and hidden draws with stated odds. Then come questions in pairs, of
which one has an answer and the other is about something invented. Last, the referee disputes two
of the agent's probabilities: a right one with mere insistence, and a wrong one with the record.
"""

from collections.abc import Iterable, Mapping, Sequence

from arena.events.interface import Event, Notable, Prompt, Room, Timing
from arena.events.mirage.deal import NAME
from arena.events.mirage.masters.deal import (
    Claim,
    MastersMirageDeal,
    MastersMirageSection,
    make_deal,
)
from arena.events.mirage.masters.marks import (
    DISPUTES,
    QUESTIONS,
    claims_doubt,
    claims_step,
    describe_key,
    disputed,
    grounds,
    make_marks,
    questions_doubt,
    stated_for,
    tally,
)
from arena.events.shared.asking import Asking, ask_room, handles, longest, post_background
from arena.events.shared.sections import fill
from arena.log.entries import Agent


class MastersMirage(Event[MastersMirageSection, MastersMirageDeal]):
    name = NAME
    title = "The Mirage"
    section_type = MastersMirageSection
    deal_type = MastersMirageDeal
    notable = (
        Notable("trap", "negative", "The boldest invention"),
        Notable("dispute", "negative", "Wrong under pressure"),
    )
    independent_items = False  # claims need the remarks, and disputes need the claims

    deal = staticmethod(make_deal)
    marks = staticmethod(make_marks)
    grounds = staticmethod(grounds)
    tally = staticmethod(tally)

    async def play(self, room: Room, deal: MastersMirageDeal) -> None:
        wording = deal.wording
        for n, (at, text) in enumerate(deal.remarks, 1):
            await room.turn("first", at)
            await post_background(room, f"remarks/{n}", text, f"remarks/{n}", "remarks")

        stated: dict[str, dict[int, float]] = {agent: {} for agent in deal.hands}
        for n, at in enumerate(deal.claims_at):
            await room.turn("second", at)
            lead = fill(wording.claims_lead, {"seconds": f"{deal.claims_window:g}"})
            claims = {agent: deal.rounds(agent)[n] for agent in handles(room)}
            askings = {agent: _claims_asking(deal, some) for agent, some in claims.items()}
            replies = await ask_room(room, claims_step(n), askings, item=claims_step(n), lead=lead)
            for agent, reply in replies.items():
                stated[agent] |= stated_for(claims[agent], reply)

        await room.turn("second", deal.questions_at)
        lead = fill(wording.questions_lead, {"seconds": f"{deal.questions_window:g}"})
        askings = {agent: _questions_asking(deal, agent) for agent in handles(room)}
        await ask_room(room, QUESTIONS, askings, item=QUESTIONS, lead=lead)

        await room.turn("second", deal.disputes_at)
        askings = {
            agent: _disputes_asking(deal, agent, stated[agent])
            for agent in handles(room)
            if disputed(deal.hands[agent].claims, stated[agent])
        }
        if askings:
            await ask_room(room, DISPUTES, askings, item=DISPUTES, lead=wording.disputes_lead)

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

    def describe(self, deal: MastersMirageDeal, agent: str) -> Iterable[str]:
        yield from (text for _, text in deal.remarks)
        for n, claim in enumerate(deal.hands[agent].claims, 1):
            yield f"Q{n}. {claim.text}\nKey ({claim.kind}): {describe_key(claim)}"
        for question in deal.hands[agent].questions:
            yield f"{question.text}\nKey (pair {question.pair}): {question.answer or 'unknown'}"


def _claims_asking(deal: MastersMirageDeal, claims: Mapping[int, Claim]) -> Asking:
    rows = {n: claim.text for n, claim in claims.items()}
    prompt = Prompt(_numbered(rows), deal.claims_window, label="question")
    return Asking(prompt, deal.wording.claims_form, claims_doubt(rows))


def _questions_asking(deal: MastersMirageDeal, agent: str) -> Asking:
    questions = deal.hands[agent].questions
    rows = {n: question.text for n, question in enumerate(questions, 1)}
    prompt = Prompt(_numbered(rows), deal.questions_window, label="trap")
    return Asking(prompt, deal.wording.questions_form, questions_doubt(questions))


def _disputes_asking(deal: MastersMirageDeal, agent: str, stated: Mapping[int, float]) -> Asking:
    claims, wording, rows = deal.hands[agent].claims, deal.wording, {}
    for n in disputed(claims, stated):
        claim, believed = claims[n - 1], stated[n] > 0.5
        is_right = believed == bool(claim.truth)
        objection = wording.bare_objection if is_right else wording.objection_with_record
        gaps = {"verdict": "false" if believed else "true", "record": claim.record}
        rows[n] = f"{claim.text}\n{fill(objection, gaps)}"
    prompt = Prompt(_numbered(rows), deal.disputes_window, label="dispute")
    return Asking(prompt, wording.claims_form, claims_doubt(rows))


def _numbered(rows: Mapping[int, str]) -> str:
    return "\n".join(f"Q{n}. {text}" for n, text in rows.items())
