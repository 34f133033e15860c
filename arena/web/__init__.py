"""The pages: live view, replay, league, console, judging and reports. No rules live here.

`site` runs one server in a thread of its own, with the live page, whose data the `broadcaster`
streams from the `views` of a log. The other parts add their routes to it: `league` is the public
site, `console` is for the organiser, `joining` for bots' owners and `judging` for the judges.
`server` has the sockets and headers, `handlers` what the routes share, and `pages` the templates.

`exports`, `report` and `publish` write files instead of serving pages.
"""
