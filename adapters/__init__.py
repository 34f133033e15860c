"""Group chat platforms behind one interface. Internal: see docs/architecture.md."""
