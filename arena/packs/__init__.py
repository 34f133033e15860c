"""Loads, checks, hashes and deals a pack."""

from arena.packs.dealing import Dealt, commitment, deal_pack
from arena.packs.loading import BUILT_IN, Pack, load_pack

__all__ = ["BUILT_IN", "Dealt", "Pack", "commitment", "deal_pack", "load_pack"]
