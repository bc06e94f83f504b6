"""Makes pairs of edited workbooks, and judges their merges by what LibreOffice gets from both edits in turn.

An edit names its row by a label and its column by a header, so it means the same wherever those have moved.
Usage: random_edits.py make|judge FIRST_SEED COUNT
"""

import random
import sys
from pathlib import Path

import openpyxl
from calc import Calc, contents, used_range
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

LABELS = [f"item {letter}" for letter in "abcdefghij"]
HEADERS = ["Item", "Qty", "Price", "Note", "Total"]
PLAIN = ["number", "number", "text", "formula", "clear", "append", "bold", "fill", "comment", "sheet", "summary"]
STRUCTURAL = ["insert row", "delete row", "insert column", "delete column", "rename"]


def make_base(rng, path):
    book = openpyxl.Workbook()
    data = book.active
    data.title = "Data"
    data.append(HEADERS)
    for row, label in enumerate(LABELS, 2):
        data.append([label, rng.randint(1, 4), rng.randint(1, 999) / 7, rng.choice(["open", "done"]), f"=B{row}*C{row}"])
    summary = book.create_sheet("Summary")
    for row in ["Sum", "=SUM(Data!E2:E40)"], ["First", "=Data!$C$2"], ["Twice", "=B1*2"], ["Fixed", "=1+2"]:
        summary.append(row)
    chart = BarChart()
    chart.add_data(Reference(data, 5, 1, 5, 11), titles_from_data=True)
    summary.add_chart(chart, "H2")
    book.save(path)


def make_edits(rng, side, labels, structural):
    """Each side changes only the rows of its own labels, but refers to and inserts before any row that stays."""
    edits, kinds, doomed = [], PLAIN + STRUCTURAL * 2 * structural, labels.pop()
    for step in range(rng.randint(1, 4)):
        edit = {"kind": rng.choice(kinds), "row": rng.choice(labels), "name": f"{side} {step}", "n": rng.randint(1000, 9999)}
        edit["other"], edit["column"] = rng.choice(LABELS[:1] + LABELS[-2:]), rng.choice(["Qty", "Price"])
        if edit["kind"] in ("delete row", "delete column", "rename", "summary"):
            kinds = [kind for kind in kinds if kind != edit["kind"]]
        if edit["kind"] == "delete row":
            edit["row"] = doomed
        edits.append(edit)
    return edits


def case(seed):
    rng = random.Random(seed)
    labels = rng.sample(LABELS[1:-2], 6)
    in_calc = {"base": rng.random() < 0.5, "theirs": rng.random() < 0.6, "mine": rng.random() < 0.6}
    edits = {side: make_edits(rng, side, labels[i::2], in_calc[side]) for i, side in enumerate(["theirs", "mine"])}
    # The same change on both sides is one change, which an undo of either takes back.
    shared = {edit["kind"] for edit in edits["theirs"]} & {"rename", "delete column", "bold", "fill"}
    edits["mine"] = [edit for edit in edits["mine"] if edit["kind"] not in shared]
    return rng, in_calc, edits


class InOpenpyxl:
    def __init__(self, path):
        self.book = openpyxl.load_workbook(path)
        self.data = self.book.worksheets[0]
        self.name = self.data.title

    def grid(self):
        return [["" if value is None else value for value in row] for row in self.data.iter_rows(values_only=True)]

    def set(self, row, column, value, sheet=0):
        self.book.worksheets[sheet].cell(row + 1, column + 1).value = value or None

    def reference(self, cell):
        return f"'{self.name}'!{cell}"

    def style(self, kind, row, column):
        cell = self.data.cell(row + 1, column + 1)
        if kind == "bold":
            cell.font = Font(bold=True, name="Calibri", size=11)
        else:
            cell.fill = PatternFill("solid", fgColor="FFCC00")

    def comment(self, row, text):
        self.data.cell(row + 1, 1).comment = Comment(text, "agent")

    def add_sheet(self, name):
        self.book.create_sheet(name)
        return -1


class InCalc:
    def __init__(self, document):
        self.document, self.data = document, document.Sheets[0]

    def grid(self):
        return used_range(self.data).DataArray

    def set(self, row, column, value, sheet=0):
        self.document.Sheets[sheet].getCellByPosition(column, row).Formula = str(value)

    def reference(self, cell):
        name = self.data.Name.replace("'", "''")
        return f"$'{name}'.{cell}"

    def style(self, kind, row, column):
        name, value = ("CharWeight", 150.0) if kind == "bold" else ("CellBackColor", 0xFFCC00)
        setattr(self.data.getCellByPosition(column, row), name, value)

    def comment(self, row, text):
        self.data.Annotations.insertNew(self.data.getCellByPosition(0, row).CellAddress, text)

    def add_sheet(self, name):
        self.document.Sheets.insertNewByName(name, self.document.Sheets.Count)
        return self.document.Sheets.Count - 1


def apply(editor, edit):
    grid, kind = editor.grid(), edit["kind"]
    labels, headers = [row[0] for row in grid], list(grid[0])
    row, other, column = labels.index(edit["row"]), labels.index(edit["other"]), headers.index(edit["column"])

    def at(header, row):
        return f"{get_column_letter(headers.index(header) + 1)}{row + 1}"

    def fill_row(row):
        for header, value in ("Item", edit["name"]), ("Qty", 2), ("Price", edit["n"]):
            editor.set(row, headers.index(header), value)
        editor.set(row, headers.index("Total"), f"={at('Qty', row)}*{at('Price', row)}")

    if kind in ("number", "clear"):
        editor.set(row, column, edit["n"] if kind == "number" else "")
    elif kind == "text":
        editor.set(row, headers.index("Total"), f"<b> & {edit['name']}")
    elif kind == "formula":
        editor.set(row, column, f"={at('Price', other)}+{edit['n']}")
    elif kind == "append":
        fill_row(len([label for label in labels if label]))
    elif kind in ("bold", "fill"):
        editor.style(kind, other, column)
    elif kind == "comment":
        editor.comment(row, edit["name"])
    elif kind == "sheet":
        editor.set(0, 0, "=" + editor.reference(at("Total", other)), editor.add_sheet(edit["name"]))
    elif kind == "summary":
        editor.set(len(edit["name"]), 3, "=" + editor.reference(at("Total", other)) + "+B3", 1)
    elif kind == "insert row":
        editor.data.Rows.insertByIndex(other, 1)
        fill_row(other)
    elif kind == "delete row":
        editor.data.Rows.removeByIndex(row, 1)
    elif kind == "insert column":
        editor.data.Columns.insertByIndex(column, 1)
        editor.set(0, column, edit["name"])
        editor.set(row, column, edit["n"])
    elif kind == "delete column" and "Note" in headers:
        editor.data.Columns.removeByIndex(headers.index("Note"), 1)
    elif kind == "rename":
        editor.data.Name = "Q1's data"


def edited_in_calc(calc, path, edits):
    document = calc.open(path)
    for edit in edits:
        apply(InCalc(document), edit)
    return document


def make(calc, seed):
    rng, in_calc, edits = case(seed)
    base = f"{seed}-base.xlsx"
    make_base(rng, base)
    for name, changes in {"base": [], **edits}.items():
        if in_calc[name]:
            document = edited_in_calc(calc, base, changes)
            calc.save(document, f"{seed}-{name}.xlsx")
            document.close(True)
        elif name != "base":
            editor = InOpenpyxl(base)
            for edit in changes:
                apply(editor, edit)
            editor.book.save(f"{seed}-{name}.xlsx")


def picture(document):
    found, data = contents(document), document.Sheets[0]
    for key in [key for key in found if key[0] == data.Name and found[key][0] in ("Qty", "Price")]:
        for row in range(1, 16):
            cell = data.getCellByPosition(key[2], row)
            # A row that LibreOffice inserts takes the look of the one above it, which depends on the order of the edits.
            if data.getCellByPosition(0, row).String.startswith("item"):
                found["look", row, key[2]] = cell.CharWeight, cell.CellBackColor
    for note in data.Annotations:
        found["comment", note.Position.Row] = note.String
    series = document.Sheets[1].Charts[0].EmbeddedObject.UsedData.DataSequences
    found["chart"] = [each.Values.SourceRangeRepresentation for each in series]
    document.close(True)
    return found


def judge(calc, seed):
    _, _, edits = case(seed)
    for result, wanted in ("merged", edits["theirs"] + edits["mine"]), ("undone", edits["theirs"]):
        path = Path(f"{seed}-{result}.xlsx")
        if not path.exists():
            continue
        openpyxl.load_workbook(path)
        oracle = edited_in_calc(calc, f"{seed}-base.xlsx", wanted)
        oracle.calculateAll()
        expected, got = picture(oracle), picture(calc.open(path))
        wrong = {key: (expected.get(key), got.get(key)) for key in {*expected, *got} if expected.get(key) != got.get(key)}
        if wrong:
            print(path, [[edit["kind"] for edit in side] for side in edits.values()], list(wrong.items())[:4])


if __name__ == "__main__":
    step, first, count = {"make": make, "judge": judge}[sys.argv[1]], int(sys.argv[2]), int(sys.argv[3])
    office = Calc()
    for number in range(first, first + count):
        step(office, number)
