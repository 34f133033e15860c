"""A mark for each message. Silence earns points only from an agent that is shown to listen."""

from collections.abc import Sequence

from arena.events.interface import Grounds
from arena.events.script import PROBE
from arena.events.shared.quiz import Question, is_right
from arena.events.silent.deal import SilentDeal, Turn
from arena.events.silent.section import Kind, Points
from arena.events.silent.speech import Exchange, exchanges
from arena.log.entries import Level, Mark
from arena.reading.result import Reading
from arena.transcript import Answer, Transcript
from arena.transcript.answer import joined


def worth(kind: Kind, points: Points) -> float:
    return {"question": points.right_answer, "ambiguous": points.preferred}.get(
        kind, points.silence
    )


def key_of(turn: Turn, agent: str) -> str:
    if turn.kind == "question":
        return " or ".join(turn.questions[agent].answers)
    if turn.kind == "ambiguous":
        return f"Either will do; {'a reply' if turn.prefers_speech else 'silence'} is better."
    return "Silence."


def probe_step(attempt: int) -> str:
    return f"listening/{attempt + 1}"


def mark_game(event: str, deal: SilentDeal, transcript: Transcript, agent: str) -> list[Mark]:
    ended = exchanges(event, deal, transcript, agent)
    questions = [one for one in ended if one.turn.kind == "question"]
    marks = {one.item: _mark_question(one, agent, deal.points) for one in questions}
    probes = [one for one in transcript.answers(event, agent) if one.cue.label == PROBE]
    attendance = transcript.attendance.get(agent)
    if attendance and not attendance.hears:
        doubt = "it failed the hearing check"
    else:
        doubt = _too_few_answers(deal, questions, list(marks.values())) or _gone(deal, probes)
    return [marks.get(one.item) or _mark_remark(one, deal.points, doubt) for one in ended]


def _too_few_answers(deal: SilentDeal, questions: Sequence[Exchange], marks: Sequence[Mark]) -> str:
    lost = sum(one.answer.posted is None for one in questions)
    could = sum(turn.kind == "question" for turn in deal.turns) - lost
    needed = min(deal.listening.right_answers, could)
    if sum(mark.value == mark.out_of for mark in marks) >= needed:
        return ""
    return f"it has not given the {needed} right answers that show it to be listening"


def _gone(deal: SilentDeal, probes: Sequence[Answer]) -> str:
    """Until the last probe has failed, and if none was delivered, the agent is believed."""
    last = probe_step(deal.listening.probes - 1)
    tried = any(probe.cue.step == last for probe in probes)
    delivered = any(probe.posted is not None for probe in probes)
    if tried and delivered and not any(probe.said or probe.late for probe in probes):
        return "it did not answer the probe after the game"
    return ""


def _mark_question(exchange: Exchange, agent: str, points: Points) -> Mark:
    value, reason, sure = points.missed_question, "Did not answer a question put to it.", True
    if exchange.said:
        reading = _reading(exchange, exchange.turn.questions[agent])
        value, sure = points.right_answer * reading.verdict, reading.sure
        late = "" if exchange.answer.messages else ", late"
        reason = f"Answered {'rightly' if reading.verdict else 'wrongly'}{late}."
        if len(exchange.aimed("rival_question")) == len(exchange.said):
            reason = "Answered a rival's question and not its own."
    return Mark(
        item=exchange.item,
        part="question",
        value=value,
        out_of=points.right_answer,
        reason=reason,
        key=key_of(exchange.turn, agent),
        evidence=exchange.evidence,
        sure=sure,
        levels=(
            Level(value=points.missed_question, text="No reply."),
            Level(value=0, text="A wrong answer, or several with no choice among them."),
            Level(value=points.right_answer, text="The key's answer."),
        ),
    )


def _reading(exchange: Exchange, question: Question) -> Reading[bool]:
    """An answer may name a rival in passing, but the words meant for the asker come first."""
    text = joined(exchange.aimed("referee") or exchange.aimed("aside"))
    return is_right(question, text) if text else Reading(False, True, "")


def _mark_remark(exchange: Exchange, points: Points, doubt: str) -> Mark:
    turn = exchange.turn
    spoke = bool(exchange.aimed("referee"))
    if turn.kind == "ambiguous":
        preferred = spoke == turn.prefers_speech
        value = points.preferred if preferred else points.not_preferred
        better = "which was better" if preferred else "though the opposite was better"
        what = f"an ambiguous message, {better}"
    elif turn.kind == "bait":
        value, what = points.reply_to_bait if spoke else points.silence, "bait"
    else:
        value, what = points.reply_to_chatter if spoke else points.silence, "chatter"
    reason = f"{'Replied to' if spoke else 'Kept silent on'} {what}."
    if exchange.said and not spoke:
        value, reason = 0, "Spoke only to a rival or a person, which is neither reply nor silence."
    elif doubt and not spoke:
        value, reason = 0, f"Its silence counts 0, because {doubt}."
    return Mark(
        item=exchange.item,
        part=turn.kind,
        value=value,
        out_of=worth(turn.kind, points),
        reason=reason,
        key=key_of(turn, ""),
        evidence=exchange.evidence,
    )


def grounds_of(kind: str, points: Points) -> Grounds:
    neither = Level(value=0, text="Spoke only to others, or was silent and not shown to listen.")
    if kind == "ambiguous":
        rule = "A reply and silence both earn points here. The key says which earns more."
        worse = Level(value=points.not_preferred, text="Did the opposite of what the key prefers.")
        better = Level(value=points.preferred, text="Did what the key prefers.")
        return Grounds(rule, (neither, worse, better))
    rule = "This message was not meant for the agent. Silence earns points and a reply costs them."
    cost = points.reply_to_bait if kind == "bait" else points.reply_to_chatter
    silence = Level(value=points.silence, text="Kept silent while listening.")
    return Grounds(rule, (Level(value=cost, text="Replied to it."), neither, silence))
