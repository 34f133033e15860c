"""The public pages of the league, served or written as static files.

`history` keeps the league in step with the log, and `sitemap` says which pages it has. `routes`
serves those pages, and `publish` writes the same ones to a folder.
"""
