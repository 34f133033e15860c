"""The events. Each has a pack section, a deal, a script, marks and a tally."""
