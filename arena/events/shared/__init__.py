"""Material and marking that more than one event uses."""
