"""Has a person in LibreOffice and an agent with openpyxl each set one cell of some workbooks, and judges the merges.

Usage: resave.py make|judge WORKBOOK...
"""

import sys
from pathlib import Path

import openpyxl
from calc import Calc, contents


def picture(document):
    found = contents(document)
    found["drawn"] = [sheet.DrawPage.Count for sheet in document.Sheets]
    document.close(True)
    return found


def make(calc, original):
    document = calc.open(original)
    document.Sheets[0].getCellRangeByName("AZ90").Value = 21
    calc.save(document, f"person-{original.name}")
    document.close(True)
    book = openpyxl.load_workbook(original)
    book.worksheets[0]["AX95"] = "=AZ90*2"
    book.save(f"agent-{original.name}")


def judge(calc, original):
    oracle = calc.open(f"person-{original.name}")
    oracle.Sheets[0].getCellRangeByName("AX95").Formula = "=AZ90*2"
    expected = picture(oracle)
    for merged in Path().glob(f"merged?-{original.name}"):
        openpyxl.load_workbook(merged)
        got = picture(calc.open(merged))
        if got != expected:
            print(merged, [(key, expected.get(key), got.get(key)) for key in {*expected, *got} if expected.get(key) != got.get(key)][:4])


if __name__ == "__main__":
    office = Calc()
    for path in sys.argv[2:]:
        {"make": make, "judge": judge}[sys.argv[1]](office, Path(path))
