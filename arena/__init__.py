"""The Claw Games. Only `arena.plugin` and `arena.cli.main` are public: see docs/architecture.md."""
