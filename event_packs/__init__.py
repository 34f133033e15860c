"""The packs that ship with the Games. Data only."""
