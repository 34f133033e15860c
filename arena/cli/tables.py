"""Results in the terminal."""

import textwrap
from collections.abc import Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from arena.cli.printing import out, print_json, print_line, printable
from arena.events.registry import EVENTS, short_title
from arena.log.entries import Cue, Entry, Message, Ran
from arena.records import ScoredJournal
from arena.scoring import Counted, Results, Standing

_WHO_DECIDED = {
    "rubric": "automatic rubric",
    "model": "model judge",
    "judges": "judges",
    "organiser": "organiser",
    "copy": "copy",
    "unscored": "unscored",
}
_QUOTE_CHARS = 1200
_FULL_HEADINGS = 70  # columns that the standings take besides the handles


def plain_table(*columns: str, numbers: Sequence[str] = ()) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for column in columns:
        is_number = column in numbers
        table.add_column(column, justify="right" if is_number else "left", overflow="fold")
    return table


def standings_table(standings: Sequence[Standing]) -> RenderableType:
    events = [name for name in EVENTS if any(name in one.events for one in standings)]
    handles = max((len(one.agent) for one in standings), default=0)
    is_tight = out.is_terminal and out.width < _FULL_HEADINGS + handles
    headings = [short_title(name)[: 5 if is_tight else None] for name in events]
    has_subtotal = 5 == sum(EVENTS[name].in_subtotal for name in events) < len(events)
    numbers = [*headings, *["Of 500"] * has_subtotal, "Total"]
    table = plain_table("#", "Agent", *numbers, numbers=numbers)
    for one in standings:
        cells = []
        for name in events:
            best = max(other.events[name].points for other in standings if name in other.events)
            points = one.events[name].points if name in one.events else 0.0
            cells.append(Text(f"{points:.1f}", "green" if points == best > 0 else ""))
        cells += [Text(f"{one.subtotal:.1f}", "dim")] * has_subtotal
        table.add_row(str(one.rank), printable(one.agent), *cells, Text(f"{one.total:.1f}", "bold"))
    return table


def print_wide(renderable: RenderableType) -> None:
    """Print a table, and into a file or a pipe print it without wrapping its rows."""
    (out if out.is_terminal else Console(width=200, markup=False, emoji=False)).print(renderable)


def print_results(results: Results, as_json: bool = False, title: str = "") -> None:
    """`title` replaces the number, for a tournament that is in no database."""
    if as_json:
        print_json(results.model_dump(mode="json"))
        return
    if results.purpose == "roll_call":
        heading = f"{title or results.tournament} is a roll call, with no scores."
        print_line("\n! ".join((heading, *results.warnings)))
        return
    finished = "provisional" if results.provisional else "final"
    state = finished if results.status == "finished" else results.status
    seed = "sealed" if results.seed is None else results.seed
    facts = [state, *["exhibition"] * results.exhibition, f"pack {results.pack}", f"seed {seed}"]
    name = printable(title) or f"Tournament {results.tournament}"
    out.print(f"\n{name}", style="bold", end="")
    print_line(f" ({', '.join(facts)})\n")
    if results.events:
        print_wide(standings_table(results.standings))
    for standing in results.standings:
        if standing.findings:
            out.print(f"\n{printable(standing.name)}", style="bold")
        for event, finding in standing.findings.items():
            print_line(f"  {short_title(event)}: {finding}.")
    _print_notes(results)
    if results.status == "finished" and results.provisional and not title:
        print_line(
            f"\nIt turns final when three people have judged it: arena judge {results.tournament}"
        )


def _print_notes(results: Results) -> None:
    """The changes, the warnings, the judges' agreement and the digest."""
    if results.changes:
        out.print("\nChanges", style="bold")
    for change in results.changes:
        print_line(f"  {change.line()}")
    for line in (*results.other_warnings, *(f"Unscored: {line}" for line in results.unscored)):
        print_line(f"\n! {line}")
    judging = results.judging
    if judging.alpha is not None:
        print_line(f"\nThe judges' agreement (Krippendorff's alpha) is {judging.alpha:.2f}.")
    for one in judging.widest:
        values = ", ".join(f"{value:g}" for value in one.values)
        print_line(f"  They differ on {one.agent}, {one.event} {one.item} {one.part}: {values}")
    if results.digest:
        print_line(f"\nDigest: {results.digest}")


def print_explanation(standing: Standing, journal: ScoredJournal) -> None:
    sheet, entries = journal.sheet, journal.entries
    out.rule(Text(printable(f"{standing.name} ({standing.agent}): {standing.total:.1f}"), "bold"))
    own = [mark for mark in sheet.marks.values() if mark.agent == standing.agent]
    for event, result in standing.events.items():
        details = {**result.parts, **(result.model_extra or {})}
        summary = ", ".join(f"{name.replace('_', ' ')} {v:g}" for name, v in details.items())
        out.print(f"\n{EVENTS[event].title}: {result.points:.1f}", style="bold", end="")
        print_line(f" ({summary})")
        shown: set[int] = set()
        for item in dict.fromkeys(mark.item for mark in own if mark.event == event):
            counted = [sheet.count(m) for m in own if (m.event, m.item) == (event, item)]
            out.print(f"\n  {printable(item)}", style="cyan")
            cited = {n for one in counted for n in one.mark.evidence}
            if above := sorted(cited & shown):
                _indented(Text(f"See {', '.join(f'#{n}' for n in above)} above.", "dim"))
            for n in sorted(cited - shown):
                _indented(_quote(entries[n - 1], standing.agent))
            shown |= cited
            for one in counted:
                _indented(_mark_line(one))
            for key in dict.fromkeys(one.mark.key for one in counted if one.mark.key):
                _indented(Text(printable(f"Key: {key}"), "dim"))


def _indented(text: Text) -> None:
    if out.is_terminal:
        out.print(Padding(text, (0, 0, 0, 4), expand=False))
    else:
        print_line(textwrap.indent(text.plain, "    "))


def _quote(entry: Entry, agent: str) -> Text:
    who, words = entry.kind, ""
    if isinstance(entry, Cue):
        own = next((ask.question for ask in entry.asks if ask.agent == agent), entry.text)
        who, words = "referee", own
    elif isinstance(entry, Message):
        who, words = entry.author.handle or entry.author.name, entry.text
    elif isinstance(entry, Ran):
        who, words = "sandbox", f"ran {len(entry.code.splitlines())} lines"
    if len(words) > _QUOTE_CHARS:
        words = f"{words[: _QUOTE_CHARS // 2]} … {words[-_QUOTE_CHARS // 2 :]}"
    words = "\n│ ".join(line for line in words.splitlines() if line.strip())
    return Text(printable(f"#{entry.n} {who}: {words}"), "" if entry.kind == "message" else "dim")


def _mark_line(counted: Counted) -> Text:
    mark = counted.mark
    value = "–" if counted.value is None else f"{round(counted.value, 2):zg}"
    notes = [_WHO_DECIDED.get(counted.source, ""), "provisional" * counted.provisional]
    note = ", ".join(filter(None, notes))
    line = f" {mark.reason}" + (f" [{note}]" if note else "")
    if counted.source not in ("machine", "rubric"):
        line = f" [{note}] {counted.note} The machine had said: {mark.reason}"
    out_of = f" of {round(mark.out_of, 2):g}" if mark.out_of else ""
    score = printable(f"{mark.part} {value}{out_of}:")
    return Text.assemble((score, "bold"), printable(line))
