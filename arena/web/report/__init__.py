"""A season's report as one offline page, and the wording that the terminal shares with it."""
