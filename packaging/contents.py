"""Chooses, among the files that PyInstaller finds, those that the bundle needs."""

import re
import subprocess
from pathlib import Path

Entry = tuple[str, str, str]
"""As PyInstaller lists a file: its name in the bundle, its source (of a link, its target), and its kind."""

# Reached only by optional imports, in our code or in a library's.
UNUSED_MODULES = [
    "_uuid",
    "bz2",
    "cffi",  # pyvips needs only its compiled half, _cffi_backend
    "engine.runtime.cuda",
    "lxml.isoschematron",
    "lxml.objectify",
    "lzma",
    "PIL._avif",  # libvips reads AVIF
    "PIL._imagingtk",
    "PySide6.QtNetwork",
    "readline",
    "setuptools",
    "ssl",
    "tkinter",
]
_QT_PLUGINS = re.compile(
    r"(lib)?("
    r"qxcb|qwayland|qwindows|qcocoa|qoffscreen"  # displays
    r"|xdg-shell|adwaita|bradient"  # a window and its title bar, on Wayland
    r"|qgtk3|qxdgdesktopportal"  # the desktop's own file dialogs
    r"|(compose|ibus)platforminputcontextplugin"  # accents, and other scripts
    r"|qsvg|qsvgicon"
    r")"
)
_UNUSED_FILES = re.compile(r"PySide6/(Qt/)?translations/.*|cv2/data/.*|.*/direct_url\.json")

# Every Linux desktop has these, and they must match its drivers, fonts and services.
_DESKTOP_LIBRARIES = re.compile(
    r"(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|resolv|util|gcc_s|stdc\+\+|z|zstd"
    r"|GL|EGL|X11|X11-xcb|xcb|wayland-(client|cursor)|fontconfig|freetype|dbus-1|(glib|gthread)-2\.0))\.so.*"
)
_LOADED_BY_NAME = re.compile(r"libpython.*|libonnxruntime_providers_shared\.so|.*\.abi3\.so")
_GTK_PLUGIN = "libqgtk3.so"  # loads the desktop's GTK; Qt does without the plugin where there is none


def used(entries: list[Entry]) -> list[Entry]:
    """Without the Qt plugins, translations and data that nothing loads."""
    return [entry for entry in entries if _is_used(Path(entry[0]))]


def linked(binaries: list[Entry]) -> list[Entry]:
    """On Linux: what is loaded by name, and the libraries that it links to but a desktop may lack."""
    sources = {Path(name).name: source for name, source, _ in binaries}
    waiting = [source for name, source, kind in binaries if kind == "EXTENSION" or _is_loaded_by_name(Path(name))]
    kept = set(waiting)
    while waiting:
        source = waiting.pop()
        for library in _needs(source):
            if library not in sources:
                raise SystemExit(f"{Path(source).name} needs {library}. Install it, and build again.")
            if sources[library] not in kept:
                kept.add(sources[library])
                waiting.append(sources[library])
    return [entry for entry in binaries if entry[1] in kept]


def without_broken_links(datas: list[Entry], binaries: list[Entry]) -> list[Entry]:
    names = {name for name, _, _ in binaries}
    return [(name, target, kind) for name, target, kind in datas if kind != "SYMLINK" or target in names]


def _is_used(name: Path) -> bool:
    if _is_qt_plugin(name):
        return bool(_QT_PLUGINS.fullmatch(name.stem))
    return not _UNUSED_FILES.fullmatch(name.as_posix())


def _is_qt_plugin(name: Path) -> bool:
    return name.parts[0] == "PySide6" and "plugins" in name.parts


def _is_loaded_by_name(name: Path) -> bool:
    return _is_qt_plugin(name) or bool(_LOADED_BY_NAME.fullmatch(name.name))


def _needs(binary: str) -> list[str]:
    if binary.endswith(_GTK_PLUGIN):
        return []
    headers = subprocess.run(["objdump", "-p", binary], check=True, capture_output=True, text=True).stdout
    return [name for name in re.findall(r"NEEDED\s+(\S+)", headers) if not _DESKTOP_LIBRARIES.fullmatch(name)]
