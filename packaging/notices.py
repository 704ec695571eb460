"""Writes NOTICES.md and licences/, by tracing each file in the bundle to the package that it came from."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import Distribution, distributions, version
from pathlib import Path
from string import Template

HERE = Path(__file__).parent
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|thirdparty|authors)(?!.*\.pyc?$)", re.IGNORECASE)
_LIBRARY = re.compile(r"lib.*\.(so[.\d]*|dylib)|.*\.dll")


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    terms: str
    source: str
    texts: tuple[Path, ...]
    parts: tuple[str, ...] = ()
    """What its bill of materials lists, each with its terms."""


def write_notices(files: Iterable[Path], folder: Path) -> None:
    shutil.copytree(HERE / "licences", folder / "licences")
    shutil.copy(HERE.parent / "weights" / "README.md", folder / "MODEL-CARD.md")
    contents = sorted(_by_package(files).items(), key=lambda item: item[0].name.lower())
    sections = [_section(package, its_files, _copy_texts(package, folder)) for package, its_files in contents]
    notices = Template((HERE / "notices.md").read_text(encoding="utf-8")).substitute(
        version=version("recomposer"), data=_training_data(), packages="\n\n".join(sections)
    )
    (folder / "NOTICES.md").write_text(notices, encoding="utf-8")


def _by_package(files: Iterable[Path]) -> dict[Package, list[Path]]:
    wheels: dict[Path, Package] = {}
    for distribution in distributions():
        paths = [Path(file.locate()).resolve() for file in distribution.files or ()]
        wheels |= dict.fromkeys(paths, _wheel(distribution, paths))
    contents = defaultdict(list)
    for file in files:
        if package := wheels.get(file.resolve()) or _installed_with_system(file.resolve()):
            contents[package].append(file)
    return contents


def _wheel(distribution: Distribution, paths: list[Path]) -> Package:
    name, metadata = distribution.name, distribution.metadata
    terms = metadata["License-Expression"] or metadata["License"] or "See its licence"
    return Package(
        name,
        distribution.version,
        terms.splitlines()[0],
        "the project's repository"
        if name == "recomposer"
        else f"https://pypi.org/project/{name}/{distribution.version}/",
        tuple(path for path in paths if _LICENCE_FILE.match(path.name)),
        tuple(sorted({part for path in paths if path.match("sboms/*.cyclonedx.json") for part in _parts(path)})),
    )


def _parts(bill: Path) -> Iterator[str]:
    for part in json.loads(bill.read_bytes())["components"]:
        yield f"{part['name']} {part['version']} ({', '.join(terms['expression'] for terms in part['licenses'])})"


def _installed_with_system(file: Path) -> Package | None:
    """None for the files that the build itself made."""
    if file.is_relative_to(HERE.parent):
        return None
    library = Path(sysconfig.get_path("stdlib")).resolve()
    if sys.platform != "linux" or file.is_relative_to(library) or file.name.startswith("libpython"):
        text = (Path(sys.base_prefix) if sys.platform == "win32" else library) / "LICENSE.txt"
        return Package("Python", platform.python_version(), "PSF-2.0", "https://www.python.org/downloads/", (text,))
    name = _dpkg("--search", f"*/{file.parent.name}/{file.name}").split(":")[0]
    source, release = _dpkg("--show", "--showformat=${source:Package} ${source:Version}\n", name).split()[:2]
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    text = Path("/usr/share/doc", name, "copyright")
    return Package(name, release, "See its licence", f"the source package {source} of {system}", (text,))


def _dpkg(*arguments: str) -> str:
    return subprocess.run(["dpkg-query", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def _copy_texts(package: Package, folder: Path) -> str:
    """Copies its licences, each once, and says where they are."""
    texts = {path.read_bytes(): path.name for path in package.texts}
    if not texts:
        return (
            "the GNU licences in `licences/`" if "GPL" in package.terms else sys.exit(f"{package.name} has no licence")
        )
    place = folder / "licences" / package.name
    place.mkdir()
    for number, (text, name) in enumerate(texts.items(), 1):
        (place / (f"{number}-{name}" if (place / name).exists() else name)).write_bytes(text)
    return f"`licences/{package.name}/`"


def _section(package: Package, files: list[Path], texts: str) -> str:
    facts = {
        "Declared terms": package.terms,
        "Texts": texts,
        "Source": package.source,
        "Libraries": ", ".join(sorted({file.name for file in files if _LIBRARY.fullmatch(file.name)})),
        "Built from": "; ".join(package.parts),
    }
    lines = [f"- {name}: {fact}" for name, fact in facts.items() if fact]
    return "\n".join([f"### {package.name} {package.version}\n", *lines])


def _training_data() -> str:
    """The model card's section on it."""
    card = (HERE.parent / "weights" / "README.md").read_text(encoding="utf-8")
    return card.split("\n## Data\n")[1].split("\n## ")[0].strip()
