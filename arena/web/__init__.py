"""The pages: live view, replay, league, console, judging and reports. No rules live here.

`site` runs one server in a thread of its own, and `frame` is what its parts share. The live page
(`routes`) gets its data from the `broadcaster`, which streams the `views` of a log. `league` is the
public site, `console` is for the organiser and for owners, and `judging` is for the judges.
`exports` and `report` write files instead of serving pages.
"""
