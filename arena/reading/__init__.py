"""Free text to facts. Pure, offline, and linear in the length of the text."""
