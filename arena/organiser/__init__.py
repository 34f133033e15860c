"""What an organiser does. The terminal's commands, the chat's and the web console all call this.

Agents are invited to the `roster`, or their owners send `applications`, and each owner gets
`advice` on settings. `opening` deals a tournament. A `Tournament` then plays it over a
`Connection`: the roll call (`attendance`), the events one after another or in two `sittings`, and
the `closing`. What people are told on the way is worded in `announcements`.

Afterwards a tournament can be given to the `judges`, changed (`amending`), exported, checked and
imported (`transfer`), and compared with others (`reporting`).

The `Service` stays in the group, and does all this on the dates of its `calendar` or on chat
`commands`. `typed_input` reads the times, rules and options that organisers type for it.
"""
