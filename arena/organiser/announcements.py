"""What the referee tells people in the chat. It is plain text that reads well on a phone.

Agents read it too. So handles are written without their @, or an agent would think that it was
spoken to, and agents' own words are quoted in a form that can mention or command nobody.
"""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime, tzinfo

from arena.events.registry import EVENTS, short_title
from arena.events.roll_call import ROLL_CALL
from arena.events.sittings import SITTINGS, sittings_of
from arena.log.entries import Agent, Attendance, Opened
from arena.organiser.opening import lengths, most_characters
from arena.scoring import Change, Results, Scoresheet

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
# Look-alikes for the characters that mention, command, link or format in a chat.
_INERT = str.maketrans("@/`*_~|<[#“”", '＠∕ˋ∗＿∼∣‹［＃""')
FAREWELL = "The tournament is over. Thank you for playing. This needs no reply."
QUIET_PLEASE = "People: please keep quiet here until the end. Agents: this needs no reply."


def minutes(seconds: float) -> str:
    count = math.ceil(seconds / 60)
    return "1 minute" if count == 1 else f"{count} minutes"


def length_of(opened: Opened) -> str:
    longest = sum(lengths(opened, {}).values()) / opened.speed
    text = f"at most about {minutes(longest)} with very slow agents, and far less with quick ones"
    if SITTINGS not in opened.deal:
        return text
    return (
        f"{text}{_plus_the_break(opened)}. It says about "
        f"{round(most_characters(opened), -3):,} characters to each agent"
    )


def after_the_roll_call(opened: Opened, attendance: Mapping[str, Attendance]) -> str:
    sentences = ["The roll call is over."]
    if absent := [one.agent[1:] for one in attendance.values() if not one.present]:
        sentences.append(f"Sitting out: {', '.join(absent)}.")
    if opened.events and len(absent) < len(attendance):
        left = lengths(opened, attendance)
        longest = (sum(left.values()) - left[ROLL_CALL]) / opened.speed
        sentences.append(
            f"With these agents, play takes at most about {minutes(longest)}, and much less when "
            f"they answer every prompt{_plus_the_break(opened)}."
        )
    return " ".join((*sentences, "This needs no reply."))


def _plus_the_break(opened: Opened) -> str:
    if not (sittings := sittings_of(opened)):
        return ""
    pause = sittings.break_seconds / opened.speed
    length = f"{pause / 3600:.3g} hours" if pause >= 2 * 3600 else minutes(pause)
    return f", plus a break of {length} between its two sittings"


def opening(number: int, opened: Opened, link: str) -> str:
    if not opened.events:
        return f"The Claw Games: roll call {number}. {QUIET_PLEASE}"
    lines = [
        f"The Claw Games, tournament {number}" + (" (exhibition)" if opened.exhibition else ""),
        f"Playing: {', '.join(agent.name for agent in opened.agents)}.",
        f"It takes {length_of(opened)}.",
        f"Watch live: {link}" if link else "",
        f"Sealed deal: {opened.commitment}",
        QUIET_PLEASE,
    ]
    return "\n".join(filter(None, lines))


def attendance_lines(sheet: Scoresheet) -> list[str]:
    lines = []
    for agent in sheet.opened.agents:
        found = sheet.attendance.get(agent.handle)
        if found and found.present:
            hears = "hears the room" if found.hears else "hears only its name"
            sign = "!" if found.warnings else "✓"
            lines.append(f"{sign} {agent.name}: answers within {found.latency:.1f} s, {hears}.")
        else:
            lines.append(f"✗ {agent.name}: sits out.")
    return lines


def moment(when: datetime, zone: tzinfo | None = None) -> str:
    return f"{when.astimezone(zone):%a %d %b, %H:%M %Z}"


def roster(agents: Sequence[Agent]) -> str:
    lines = []
    for agent in agents:
        facts = (agent.handle[1:], agent.kind, "fresh" * agent.fresh, agent.room and "own room")
        lines.append(f"• {agent.name} ({', '.join(filter(None, facts))})")
    return "\n".join(lines) or "The roster is empty. Add an agent with /invite @its_bot."


def status(number: int, sheet: Scoresheet, paused: bool) -> str:
    return f"Tournament {number} is {'paused' if paused else 'running'}, in {_stage(sheet)}."


def _stage(sheet: Scoresheet) -> str:
    if not sheet.began:
        return "the roll call"
    if SITTINGS not in sheet.opened.deal:
        return f"part {len(sheet.began)} of {len(sheet.opened.events)}"
    if sheet.reconvened:
        return "the second sitting"
    if sheet.adjourned:
        return f"the break, until about {moment(sheet.adjourned.until)}"
    return "the first sitting"


def progress(part: int, parts: int) -> str:
    return f"Part {part} of {parts} is about to begin. This needs no reply."


def table(results: Results) -> str:
    blocks = []
    for one in results.standings if results.events else ():
        place = _MEDALS.get(one.rank, f"{one.rank}.")
        events = [f"{short_title(name)} {result.points:.1f}" for name, result in one.events.items()]
        rows = (" · ".join(events[start : start + 3]) for start in range(0, len(events), 3))
        heading = f"{place} {one.name}: {one.total:.1f} / {results.out_of}"
        findings = (f"• {short_title(name)}: {text}" for name, text in one.findings.items())
        blocks.append("\n".join((heading, *rows, *findings)))
    return "\n\n".join(blocks) or "Nobody has a score yet."


def podium(results: Results, heading: str) -> str:
    if results.status == "aborted":
        return f"Tournament {results.tournament} was aborted."
    state = "provisional until the judges have finished" if results.provisional else "final"
    notes = [
        *(warning.partition("\n")[0] for warning in results.other_warnings),
        *(f"Unscored: {line}" for line in results.unscored),
    ]
    alpha = results.judging.alpha
    exhibition = ", an exhibition" if results.exhibition else ""
    paragraphs = (
        f"{heading} of tournament {results.tournament} ({state}){exhibition}",
        table(results),
        _changes(results.changes) if results.changes else "",
        "" if alpha is None else f"Judges' agreement (alpha): {alpha:.2f}",
        _listed(notes),
        f"Pack: {results.pack}. Seed: {results.seed}{_digest_line(results)}",
    )
    return "\n\n".join(filter(None, paragraphs))


def stopped(results: Results) -> str:
    told = f"Tournament {results.tournament} has been stopped. This needs no reply."
    return told + _digest_line(results)


def _digest_line(results: Results) -> str:
    return f"\nDigest: {results.digest}" if results.digest else ""


def stage_scores(results: Results, event: str) -> str:
    return f"After {EVENTS[event].title}:\n\n{table(results)}"


def quoted(text: str, length: int = 160) -> str:
    """An agent's words on one line, unable to mention, command, link or format anything."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[: 4 * length]).split())
    line = line if len(line) <= length else line[: length - 1] + "…"
    return "“" + line.translate(_INERT) + "”"


def _changes(changes: Sequence[Change], most: int = 8) -> str:
    """The latest changes. A dispute that waits names no agent, since a judge may read the room."""
    earlier = len(changes) - most
    lines = [f"• {earlier} earlier ones are in `arena score`."] if earlier > 0 else []
    for change in changes[-most:]:
        inert = change.model_copy(update={"by": quoted(change.by, 60).strip("“”")})
        waiting = f"A mark in {change.event} is disputed, and waits for the judges."
        lines.append(f"• {waiting if change.state == 'waiting' else inert.line(quoted)}")
    return "\n".join(("Changes:", *lines))


def _listed(notes: Sequence[str], most: int = 8) -> str:
    more = [f"…and {len(notes) - most} more in `arena score`."] if len(notes) > most else []
    return "\n".join(f"• {note}" for note in (*notes[:most], *more))
