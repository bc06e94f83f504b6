"""Works on one workbook as an agent or a person would.

Usage: model.py FILE create | agent CELL=VALUE... | person CELL=VALUE... | show
"""

import sys
import zipfile

import openpyxl
from calc import Calc, contents
from openpyxl.chart import BarChart, Reference


def create(path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Model"
    for row in ["Growth", 0.051], ["Sales", 1000], ["Costs", 400], ["Next year", "=B2*(1+B1)"], ["Profit", "=B4-B3"]:
        sheet.append(row)
    sheet["B1"].number_format = "0%"
    chart = BarChart()
    chart.title = "Plan"
    chart.add_data(Reference(sheet, 2, 2, 2, 5))
    sheet.add_chart(chart, "D2")
    book.save(path)


def agent(path, *edits):
    book = openpyxl.load_workbook(path)
    for edit in edits:
        cell, value = edit.split("=")
        book.active[cell] = float(value)
    book.save(path)


def person(path, *edits):
    office = Calc()
    document = office.open(path)
    for edit in edits:
        cell, value = edit.split("=")
        document.Sheets[0].getCellRangeByName(cell).Value = float(value)
    # Bothy does not compare this, so only keeping the person's own chart keeps it.
    document.Sheets[0].Charts[0].EmbeddedObject.Title.CharHeight = 27
    office.save(document, path)
    document.close(True)


def show(path):
    document = Calc().open(path)
    print(*(value for (_, _, column), (_, value) in contents(document).items() if column == 1))
    chart = document.Sheets[0].Charts[0].EmbeddedObject
    print(chart.Title.String, chart.Title.CharHeight, zipfile.ZipFile(path).testzip())
    document.close(True)


if __name__ == "__main__":
    {"create": create, "agent": agent, "person": person, "show": show}[sys.argv[2]](sys.argv[1], *sys.argv[3:])
