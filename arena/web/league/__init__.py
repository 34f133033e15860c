"""The public pages of the league, served or written as static files."""
