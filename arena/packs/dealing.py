"""A pack and a seed to everything that a tournament will ask."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import JsonValue

from arena.events.interface import Dealer
from arena.events.registry import EVENTS
from arena.events.roll_call import ROLL_CALL, deal_roll_call
from arena.events.sittings import SITTINGS, SittingsDeal
from arena.log.entries import Agent
from arena.packs.faults import PackError
from arena.packs.loading import Pack, digest_of


@dataclass(frozen=True)
class Dealt:
    events: tuple[str, ...]  # in the order of play
    deal: dict[str, JsonValue]
    spent: tuple[str, ...]
    warnings: tuple[str, ...]


def deal_pack(
    pack: Pack,
    seed: int,
    agents: Sequence[Agent],
    events: Sequence[str],
    used: frozenset[str] = frozenset(),
) -> Dealt:
    if missing := [event for event in events if event not in pack.sections]:
        raise PackError(
            f"The pack {pack.header.name} has no event {missing[0]!r}. "
            f"Choose from {', '.join(pack.sections)}."
        )
    dealer_for = partial(
        Dealer, seed, agents=agents, own_questions=pack.header.own_questions, used=used
    )
    order = [event for event in EVENTS if event in events]
    dealer_for("order").random().shuffle(order)
    roll_call = deal_roll_call(pack.roll_call, dealer_for(ROLL_CALL))
    deal: dict[str, JsonValue] = {ROLL_CALL: roll_call.model_dump()}
    if pack.sittings and order:
        deal[SITTINGS] = SittingsDeal(**pack.sittings.model_dump()).model_dump()
    dealers = [dealer_for(event) for event in order]
    for dealer in dealers:
        try:
            dealt = pack.event(dealer.event).deal(pack.sections[dealer.event], dealer)
        except ValueError as error:
            raise PackError(f"{pack.sources[dealer.event]}: {error}") from None
        deal[dealer.event] = dealt.model_dump(mode="json")
    return Dealt(
        tuple(order),
        deal,
        spent=tuple(name for dealer in dealers for name in dealer.spent),
        warnings=tuple(warning for dealer in dealers for warning in dealer.warnings),
    )


def commitment(pack_digest: str, seed: str, deal: Mapping[str, JsonValue]) -> str:
    """Posted before play. With the seed and the log, anyone can check that nothing was changed."""
    return hashlib.sha256(f"{pack_digest}:{seed}:{digest_of(deal)}".encode()).hexdigest()
