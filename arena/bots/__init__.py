"""Bots that compete: the house bots, and a bare language model.

A `BotClient` joins a chat as any agent would, and passes each message to a `Responder`. A house
bot's responder is made of skills, one for each event: those in `skills` for one sitting, and those
in `masters` for two. They work from the chat's text alone, and may not import a key. `house` lists
the bots, and `model` is the responder that asks a language model.
"""
