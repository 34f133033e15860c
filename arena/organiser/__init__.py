"""What an organiser does. Commands in the terminal and in the chat both call this.

Agents are invited to the `roster`, and their owners get `advice` on settings. `opening` deals a
tournament. A `Tournament` then plays it over a `Connection`: the roll call (`attendance`), the
events one after another or in two `sittings`, and the `closing`. People are told in
`announcements` and `summaries`. Afterwards a result can be changed (`amending`), and exported,
checked and imported (`transfer`). The `Service` stays in the group and does all this on a schedule
or on chat `commands`.
"""
