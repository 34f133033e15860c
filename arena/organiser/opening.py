"""Deals a tournament, writes its opening entry, and works out the longest that it can take.

The whole deal is in that entry, so a resumed tournament is not dealt again. Before the roll call,
the length must allow for the slowest agents that the pack admits. Afterwards it goes by the times
that were measured, and is much closer. Pauses and outages come on top.
"""

import secrets
import uuid
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from pydantic import JsonValue

from adapters.chat import ChatError
from arena.errors import ArenaError
from arena.events import roll_call, sittings
from arena.events.interface import Timing
from arena.events.registry import event_and_deal
from arena.events.sittings import SITTINGS, SittingsDeal
from arena.log.entries import Agent, Attendance, Noted, Opened, Plan, Purpose
from arena.log.store import Store
from arena.organiser.advice import added_frameworks
from arena.organiser.connection import Connection
from arena.organiser.roster import pick
from arena.packs import Pack, commitment, deal_pack, load_pack

CROWD = 4  # more agents than this in one room get in each other's way
LONGEST_SETTLING = 30.0  # the wait for stray replies before each event
_ANNOUNCEMENTS = 3  # at most this many messages stand between two events
_CHARACTERS_IN_A_MESSAGE = 1500  # what a long text fills of the smallest platform's limit
_VERY_SLOW = 86400.0  # a latency that brings every window to its limit
_SAME_ROOM = (
    "The second sitting is in the same room as the first, so it does not test memory across "
    "conversations. That makes the result an exhibition."
)


def check_plan(plan: Plan, roster: Sequence[Agent]) -> tuple[Pack, list[str], list[Agent]]:
    """The pack, events and agents that a plan names."""
    pack = load_pack(plan.pack)
    added_frameworks()  # a faulty file is reported when a tournament is planned, not at its start
    events = [event.lower() for event in plan.events] or list(pack.sections)
    if missing := [event for event in events if event not in pack.sections]:
        known = ", ".join(pack.sections)
        raise ArenaError(f"The pack has no event {missing[0]!r}. Choose from {known}.")
    if not pack.sittings and (plan.same_room or plan.break_seconds is not None):
        raise ArenaError(
            f"The pack {pack.header.name} has one sitting, so it has no break and no second room. "
            "Leave that option out, or choose the pack masters."
        )
    if not roster:
        raise ArenaError("The roster is empty. Add an agent with `arena invite @its_bot`.")
    chosen = {pick(pasted, roster, "on the roster").handle for pasted in plan.agents}
    return pack, events, [agent for agent in roster if not chosen or agent.handle in chosen]


async def open_tournament(
    connection: Connection,
    plan: Plan,
    roster: Sequence[Agent],
    purpose: Purpose,
    identity: str = "",
) -> int:
    """Store a new tournament and return its number. `identity` is its UUID, if that is fixed."""
    pack, events, agents = check_plan(plan, roster)
    main, agents, notes = await _seated(connection, agents)
    seed = plan.seed or str(secrets.randbits(128))
    # A chosen seed deals the same tournament whatever was played before.
    used = frozenset() if plan.seed else await _spent(connection.store)
    dealt = deal_pack(pack, int(seed), agents, [] if purpose == "roll_call" else events, used)
    if SITTINGS in dealt.deal:
        await check_fresh_rooms(connection, plan, agents)
        dealt.deal[SITTINGS] = _as_planned(dealt.deal[SITTINGS], plan)
        notes += [_SAME_ROOM] if plan.same_room else []
    digest = pack.digest
    opened = Opened(
        at=datetime.now(UTC),
        uuid=identity or str(uuid.uuid4()),
        purpose=purpose,
        platform=connection.chat.platform,
        referee=connection.me.id,
        room=main,
        agents=tuple(agents),
        speed=plan.speed,
        pack=pack.header.name,
        pack_digest=digest,
        seed=seed,
        commitment=commitment(digest, seed, dealt.deal),
        exhibition=pack.header.exhibition or plan.seed is not None or plan.same_room,
        own_questions=pack.header.own_questions,
        events=dealt.events,
        deal=dealt.deal,
        spent=dealt.spent,
        hold_files=plan.hold_files,
        frameworks={name: added.output for name, added in added_frameworks().items()},
    )
    warnings = (Noted(at=opened.at, topic="opening", text=one) for one in (*notes, *dealt.warnings))
    return await connection.store.create([opened, *warnings])


async def check_fresh_rooms(connection: Connection, plan: Plan, agents: Sequence[Agent]) -> None:
    """Refuse before play if a room's fresh room for the second sitting could not be made."""
    rooms = () if plan.same_room else dict.fromkeys(a.room or connection.room for a in agents)
    for room in rooms:
        info = await connection.room_info(room)
        if info.why_no_fresh_room:
            raise ArenaError(
                f"The second sitting needs a fresh room, and none can be made in {info.title}. "
                f"{info.why_no_fresh_room} Or play on in the same room, as an exhibition: add "
                "--same-room, or same-room after /start."
            )


def _as_planned(dealt: JsonValue, plan: Plan) -> JsonValue:
    """The sittings' deal with the organiser's choices, so that the posted hash covers them."""
    chosen = {} if plan.break_seconds is None else {"break_seconds": plan.break_seconds}
    deal = SittingsDeal.model_validate(dealt)
    return deal.model_copy(update={**chosen, "fresh_rooms": not plan.same_room}).model_dump()


async def _seated(
    connection: Connection, agents: list[Agent]
) -> tuple[str, list[Agent], list[str]]:
    """The main room and the agents with the ids that they have now, and any warnings."""
    notes = []
    rooms = {}
    for room in dict.fromkeys((connection.room, *(agent.room for agent in agents if agent.room))):
        rooms[room] = info = await connection.room_info(room)
        notes += [f"In {info.title or info.id}: {problem}" for problem in info.problems]
    seated = []
    for agent in agents:
        room = rooms[agent.room or connection.room].id
        agent_id = agent.id or await _look_up_id(connection, agent.handle, room)
        seated.append(agent.model_copy(update={"room": room, "id": agent_id}))
    if max(Counter(agent.room for agent in seated).values()) > CROWD:
        notes.append(
            f"More than {CROWD} agents share a room. Rooms of their own are fairer and quicker "
            "(`arena invite --room`)."
        )
    return rooms[connection.room].id, seated, notes


async def _look_up_id(connection: Connection, handle: str, room: str) -> str:
    try:
        account = await connection.chat.find(handle, room)
    except ChatError:
        return ""  # the agent's first reply will show it
    return account.id if account else ""


async def _spent(store: Store) -> frozenset[str]:
    """The material that real tournaments have drawn from the packs' banks, and new deals avoid."""
    openings = (await store.openings()).values()
    return frozenset(name for one in openings if one.purpose == "tournament" for name in one.spent)


def most_characters(opened: Opened) -> int:
    """Roughly how much text the events say in the room that is told most."""
    events = [event_and_deal(opened.deal, name) for name in opened.events]
    rooms = {agent.room for agent in opened.agents}
    crowds = ([agent for agent in opened.agents if agent.room == room] for room in rooms)
    return max(sum(event.characters(deal, crowd) for event, deal in events) for crowd in crowds)


def lengths(opened: Opened, attendance: Mapping[str, Attendance]) -> dict[str, float]:
    """Tournament seconds for the roll call and each event, without the break between sittings."""
    call = roll_call.RollCallDeal.model_validate(opened.deal[roll_call.ROLL_CALL])
    ((fullest, crowd),) = Counter(agent.room for agent in opened.agents).most_common(1)
    slowest = Timing(crowd, _VERY_SLOW, call.longest_window)
    timing = slowest
    if attendance:
        latency = max(one.latency for one in attendance.values())
        timing = Timing(crowd, latency, max(one.window for one in attendance.values()))
    between = Timing().say(_ANNOUNCEMENTS)
    found = {roll_call.ROLL_CALL: between + roll_call.length(call, slowest)}
    agents = [agent for agent in opened.agents if agent.room == fullest]
    for name in opened.events:
        event, deal = event_and_deal(opened.deal, name)
        found[name] = LONGEST_SETTLING + between
        with suppress(Exception):  # An added event's faulty estimate is no reason to stop play.
            long_texts = timing.say(event.characters(deal, agents) / _CHARACTERS_IN_A_MESSAGE)
            found[name] = found[name] + long_texts + event.length(deal, timing)
    if sittings_deal := sittings.sittings_of(opened):
        found[SITTINGS] = sittings.length(sittings_deal, timing)
    return found
