"""Plays scripts in a chat: the clock, send queues, windows, guards, and replay after a crash."""
