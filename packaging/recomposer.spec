"""PyInstaller's recipe for Linux, Windows and macOS. build.py runs it."""

import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata
from PySide6.QtGui import QImageReader

sys.path.insert(0, SPECPATH)
import contents
from notices import write_notices

HERE = Path(SPECPATH)
DATA_PACKAGES = ["engine.weights", "recomposer_app.resources"]
drawing = HERE.parent / "resources" / "icon.svg"
beside = Path(workpath, "beside")  # what lies beside the executable
shutil.rmtree(beside, ignore_errors=True)

found = Analysis(
    [str(HERE / "launch.py")],
    datas=[*copy_metadata("recomposer"), *(file for name in DATA_PACKAGES for file in collect_data_files(name))],
    hiddenimports=[*DATA_PACKAGES, "_cffi_backend"],
    excludes=contents.UNUSED_MODULES,
)
scripts, binaries, datas = found.scripts, contents.used(found.binaries), contents.used(found.datas)
if sys.platform == "linux":
    binaries = contents.linked(binaries)
    datas = contents.without_broken_links(datas, binaries)
    # This hook would load Qt for every command, and hand our plugins to the programs that the window starts.
    scripts = [script for script in scripts if script[0] != "pyi_rth_pyside6"]

inside = [*scripts, *found.pure, *binaries, *datas]
write_notices([Path(source) for _, source, kind in inside if kind != "SYMLINK" and source != "-"], beside)

icon = str(beside / "recomposer.png")  # PyInstaller makes the .ico or .icns from it
reader = QImageReader(str(drawing))
reader.setScaledSize(reader.size() * 2)
if not reader.read().save(icon):
    raise SystemExit(f"{drawing}: {reader.errorString()}")

modules = PYZ(found.pure)


def executable(name, console):
    icons = None if sys.platform == "linux" else icon
    return EXE(modules, scripts, exclude_binaries=True, name=name, console=console, icon=icons)


if sys.platform == "darwin":
    BUNDLE(
        COLLECT(executable("recomposer", console=False), binaries, datas, Tree(str(beside)), name="recomposer"),
        name="Recomposer.app",
        icon=icon,
        version=version("recomposer"),
        info_plist={"LSApplicationCategoryType": "public.app-category.photography"},
    )
else:
    executables = [executable("recomposer", console=True)]
    if sys.platform == "win32":
        executables.append(executable("Recomposer Editor", console=False))
    else:
        for name in ("recomposer.desktop", "add-to-menu.sh"):
            shutil.copy(HERE / name, beside)
    shutil.copytree(beside, COLLECT(*executables, binaries, datas, name="recomposer").name, dirs_exist_ok=True)
