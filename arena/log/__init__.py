"""The log, which is the only truth. All that is said, heard, run, marked or judged is in it.

`entries` defines the kinds of entry, and `codec` turns them into JSON and back. `store` keeps every
tournament's entries in one append-only SQLite table. A `Journal` is one tournament's log in
memory, and hands each entry to its followers once it has been committed. `seals` computes the
digests that are posted with results, and `lock` keeps a bot to one referee.
"""
