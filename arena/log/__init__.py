"""The append-only log: entry types, the SQLite store, and one tournament's journal."""
