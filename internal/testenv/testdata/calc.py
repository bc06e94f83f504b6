"""Opens workbooks in one LibreOffice process, which ends with the script."""

import atexit
import os
import subprocess
import time
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException


class Calc:
    def __init__(self):
        pipe = f"pipe,name=bothy{os.getpid()};urp"
        profile = Path("profile").absolute().as_uri()
        self.process = subprocess.Popen(
            ["soffice", f"-env:UserInstallation={profile}", "--headless", "--norestore", f"--accept={pipe}"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        local = uno.getComponentContext()
        resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
        while True:
            try:
                remote = resolver.resolve(f"uno:{pipe};StarOffice.ComponentContext")
                break
            except NoConnectException:
                if self.process.poll() is not None:
                    raise
                time.sleep(0.1)
        self.desktop = remote.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", remote)
        atexit.register(self.stop)

    def stop(self):
        self.desktop.terminate()
        self.process.wait()

    def open(self, path):
        hidden = PropertyValue(Name="Hidden", Value=True)
        document = self.desktop.loadComponentFromURL(Path(path).absolute().as_uri(), "_blank", 0, (hidden,))
        assert document is not None, f"LibreOffice cannot open {path}"
        return document

    @staticmethod
    def save(document, path):
        xlsx = PropertyValue(Name="FilterName", Value="Calc MS Excel 2007 XML")
        document.storeToURL(Path(path).absolute().as_uri(), (xlsx,))


def used_range(sheet):
    cursor = sheet.createCursor()
    cursor.gotoEndOfUsedArea(False)
    return sheet.getCellRangeByPosition(0, 0, cursor.RangeAddress.EndColumn, cursor.RangeAddress.EndRow)


def contents(document):
    """Returns each cell's formula and value as the document now shows them, without calculating it again."""
    found = {}
    for sheet in document.Sheets:
        used = used_range(sheet)
        for row, (formulas, values) in enumerate(zip(used.FormulaArray, used.DataArray)):
            for column, (formula, value) in enumerate(zip(formulas, values)):
                if formula != "":
                    found[sheet.Name, row, column] = formula, f"{value:.12g}" if isinstance(value, float) else value
    return found
