"""Real agents in a whole tournament on the local Telegram server."""
