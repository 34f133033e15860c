"""The Claw Games. Every module is internal: see docs/architecture.md for what is stable."""
