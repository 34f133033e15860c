import csv
import io
import re
import zipfile

import openpyxl
import pytest

from arena.errors import ArenaError
from arena.judging.spreadsheet_import import import_sheets, read_score, tables_in
from arena.judging.spreadsheets import as_workbook, inert, write_sheets
from arena.log.entries import Corrected, JudgeInvited, Level
from tests.support.judging import giveaways_in, panel_for, values_of

SCORES = ["no", "Yes", "A", " b ", "4", "6,0", "2.00", "d", "0", "4 points", "C", "'6"]
VALUES = [0, 2, 4, 6, 2, 6, 0, 4, 4, 6]
COMMENT = 'Très bien; "clear", I think\nso far'


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def saved(rows, encoding="utf-8", **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue().encode(encoding, errors="replace")


def with_numbers(rows):
    """As a spreadsheet program saves typed scores: as numbers, here on a second worksheet."""
    book, out = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet()
    for row in rows:
        sheet.append([int(cell) if cell.isdigit() else cell or None for cell in row[:3]])
    book.save(out)
    return out.getvalue()


def edited(workbook, old, new):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as source, zipfile.ZipFile(out, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(old, new), zipfile.ZIP_DEFLATED)
    return out.getvalue()


@pytest.fixture
def filled(panel, tmp_path):
    """Judge 2's sheet, filled in."""
    rows = rows_of(write_sheets(panel, tmp_path / "out")["2"][1])
    for row, score in zip(rows[1:], SCORES, strict=True):
        row[1] = score
    rows[3][2] = COMMENT
    return rows


@pytest.fixture
def send(panel, tmp_path):
    async def importing(*contents):
        paths = [tmp_path / f"back{n}.csv" for n in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
        return await import_sheets(panel, paths)

    return importing


async def test_a_letter_means_the_points_that_its_own_sheet_lists(panel, filled, send):
    rubric = filled[0].index("rubric")
    filled[3][rubric] = filled[3][rubric].replace("A (0 points)", "A (5 points)")
    with pytest.raises(ArenaError, match=r"row 4: .* points 0; 2; 4; 6, because the levels have"):
        await send(saved(filled))
    filled[3][rubric] = filled[3][rubric].replace("A (5 points)", "A (4 points)")
    await send(saved(filled))
    assert values_of(panel, "2") == [4, *VALUES[1:]]


def test_sheets_name_nobody_and_hold_no_formula(panel, tmp_path):
    for workbook, plain in write_sheets(panel, tmp_path).values():
        (table,) = tables_in(workbook.read_bytes(), 10**6)
        assert [row[0] for row in table if row and row[0]] == [row[0] for row in rows_of(plain)]
        text = plain.read_text("utf-8-sig")
        assert giveaways_in(f"{table} {text}") == []
        assert "=SUM(1,2);=2+3" in str(table)
        assert "'=SUM(1,2);'=2+3" in text
    assert tables_in(as_workbook([["=1+1"]]))[0][1:] == [["=1+1"]]


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-A1", "@SUM(A1)", " \t=1"])
def test_a_cell_cannot_start_a_formula(cell):
    assert inert(cell).startswith("'")


async def test_a_long_answer_goes_on_in_further_rows(log, tmp_path):
    n = next(entry.n for entry in log if entry.kind == "message" and "OmegaClaw" in entry.text)
    log[n - 1] = log[n - 1].model_copy(update={"text": log[n - 1].text + "\n" + "Ω" * 40_000})
    async with panel_for(log, tmp_path) as panel:
        workbook, plain = write_sheets(panel, tmp_path)["1"]
    for rows in (rows_of(plain), *tables_in(workbook.read_bytes(), 10**6)):
        counts = [cell.count("Ω") for row in rows for cell in row]
        assert sum(counts) == 40_000
        assert max(counts) < 32_767


@pytest.mark.parametrize(
    "save",
    [
        saved,
        lambda rows: saved(rows, "utf-8-sig", delimiter=";"),
        lambda rows: saved(rows, "cp1252", delimiter=";", quoting=csv.QUOTE_ALL),
        lambda rows: saved(rows, "utf-16", delimiter="\t"),
        lambda rows: saved(rows, lineterminator="\r", quoting=csv.QUOTE_ALL),
        lambda rows: b"sep=;\r\n" + saved(rows, delimiter=";"),
        lambda rows: saved([["Sheet of", "Ann"], [], rows[0], [""] * 8, *rows[:0:-1], [], [""]]),
        lambda rows: saved(sorted(rows, reverse=True)),
        lambda rows: saved([row[2::-1] for row in rows]),
        lambda rows: saved([[" Card", "SCORE ", "Comment"], *(row[:3] for row in rows[1:] * 2)]),
        lambda rows: as_workbook(rows[1:]),
        with_numbers,
        lambda rows: edited(with_numbers(rows), b'ref="A1:C13"', b'ref="A1:A1"'),
    ],
)
async def test_a_sheet_reads_the_same_however_it_was_saved(panel, filled, send, save):
    assert (await send(save(filled))).scored == {"2": 10}
    assert values_of(panel, "2") == VALUES
    assert panel.verdict("2", panel.deck("2").cards[filled[3][0]]).comment == COMMENT
    declared = panel.sheet.declarations["2"]
    assert (declared.watched, declared.owns_agent) == (False, True)


@pytest.mark.parametrize(
    ("typed", "value"),
    [("−3", -3), ("7,5", 7.5), ("13.3", 13.3333), ("13,33", 13.3333), ("13", None), ("e", None)],
)
def test_points_may_be_rounded_but_must_be_a_level(panel, typed, value):
    card = next(iter(panel.deck("1").cards.values()))
    levels = tuple(Level(value=value, text="") for value in (-3, 7.5, 13.3333))
    assert read_score(typed, type(card)(**{**vars(card), "levels": levels})) == value


@pytest.mark.parametrize(
    ("row", "column", "typed", "message"),
    [
        (4, 1, "5", "row 5: '5' is not a score here. Write a letter from A to D, or a level's"),
        (4, 1, "07. Mai", "row 5: '07. Mai' is not a score"),
        (4, 1, "nan", "row 5: 'nan' is not a score"),
        (3, 1, "", "row 4: it has only a comment"),
        (4, 0, "typo", "row 5: there is no card 'typo'"),
        (4, 2, "x" * 1001, "row 5: its comment is over 1000 characters"),
        (1, 1, "maybe", "row 2: 'maybe' is not a score here. Write yes or no."),
        (1, 1, "", "needs yes or no under score. Did you watch"),
        (0, 1, "points", "no row with the headings card and score"),
        (0, 3, "score", "two columns with the heading score"),
    ],
)
async def test_one_fault_keeps_everything_out(panel, filled, send, row, column, typed, message):
    length = len(panel.journal.entries)
    filled[row][column] = typed
    with pytest.raises(ArenaError, match=re.escape(message)):
        await send(saved(filled))
    assert len(panel.journal.entries) == length


async def test_a_fault_in_a_second_file_keeps_the_first_out(panel, filled, send):
    for content, message in (
        (
            saved([filled[0], [filled[4][0], "A"]]),
            "back0.csv, row 5 scores the same card otherwise",
        ),
        (saved([filled[0], ["bcdfghjklm", "A"]]), "no card of tournament 1"),
        (saved([filled[0]]), "nothing under score"),
        (saved(filled)[:-20], "row 13: a cell is cut short"),
        (f"card,score\n{filled[4][0]},2,5".encode(), "more cells than there are headings"),
        (edited(with_numbers(filled), b"<row", b"<r&w"), "is damaged"),
        (edited(with_numbers(filled), b"</sheetData>", b" " * 2**24 + b"</sheetData>"), "20 MB"),
    ):
        with pytest.raises(ArenaError, match=message):
            await send(saved(filled), content)
    assert values_of(panel, "2") == [None] * 10


async def test_a_sheet_may_come_back_in_parts_and_outlive_a_correction(panel, filled, send):
    await send(saved(filled[:6]))
    assert panel.progress("2") == (3, 10)
    mark = panel.deck("2").cards[filled[-1][0]].marks[0]
    await panel.journal.append(Corrected(**mark._asdict(), value=1, reason="Seen."))
    await panel.journal.append(*(JudgeInvited(judge=judge, link_hash="new") for judge in "123"))
    assert (await send(saved([filled[0], *filled[6:]]))).withdrawn == 1
    assert values_of(panel, "2") == VALUES[:-1]


def test_a_filled_sheet_is_never_overwritten(panel, filled, tmp_path):
    path = write_sheets(panel, tmp_path / "out")["2"][1]
    path.write_bytes(saved(filled))
    with pytest.raises(ArenaError, match="may hold a judge's work"):
        write_sheets(panel, tmp_path / "out")
    assert rows_of(path) == filled


def test_no_workbook_is_overwritten_while_none_can_be_read(panel, filled, tmp_path, monkeypatch):
    def out_of_memory(*_, **__):
        raise MemoryError

    path = write_sheets(panel, tmp_path / "out")["2"][0]
    path.write_bytes(with_numbers(filled))
    monkeypatch.setattr(openpyxl, "load_workbook", out_of_memory)
    with pytest.raises(ArenaError, match="may hold a judge's work"):
        write_sheets(panel, tmp_path / "out")


def test_a_filled_workbook_is_never_overwritten(panel, filled, tmp_path):
    path = write_sheets(panel, tmp_path / "out")["2"][0]
    path.write_bytes(with_numbers(filled))
    with pytest.raises(ArenaError, match="may hold a judge's work"):
        write_sheets(panel, tmp_path / "out")
