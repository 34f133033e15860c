"""What house bots know how to do: one skill for each event, at one of three levels."""
