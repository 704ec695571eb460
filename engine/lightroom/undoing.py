"""Takes a written crop back, without destroying what Lightroom has changed since."""

from dataclasses import dataclass, field
from pathlib import Path

from engine.lightroom import suggestions
from engine.lightroom.crop_tags import CropTags
from engine.lightroom.replacing import replace_sidecar
from engine.photo.failures import naming
from engine.photo.metadata import xmp
from engine.photo.metadata.sidecars import read_sidecar
from engine.photo.writing import digest_of


@dataclass(frozen=True)
class Written:
    """What `write_crop` did. It survives JSON: `Written(**json.loads(json.dumps(asdict(written))))`."""

    path: str  # absolute
    kept: bool = False  # the photographer's crop was there, and stays
    backup: str | None = None  # the sidecar as it was, if there was one and it was changed
    digest: str = ""  # SHA-256 of the file as written; empty if nothing had to be written
    changes: dict[str, list[str | None]] = field(default_factory=dict)  # a sidecar's crop tags: [before, after]
    row: int | None = None  # in the record of suggestions


def undo(written: Written) -> bool:
    """Returns False if the file had to be left as it is: a copy that was changed since, or a sidecar whose crop was.

    It does no harm if the write never happened, or was undone already.
    """
    path = Path(written.path)
    with naming(path):
        if not written.digest or not path.exists():
            return True
        undone = _undo_sidecar(path, written) if written.changes else _undo_copy(path, written)
    if undone and written.row is not None:
        suggestions.remove(written.row)
    return undone


def _undo_copy(path: Path, written: Written) -> bool:
    untouched = digest_of(path) == written.digest
    if untouched:
        path.unlink()
    return untouched


def _undo_sidecar(path: Path, written: Written) -> bool:
    sidecar = read_sidecar(path)
    if sidecar is None:
        return False
    untouched = digest_of(sidecar.content) == written.digest
    if untouched and not written.backup:
        path.unlink()
        return True
    if written.backup and (backup := Path(written.backup)).is_file():
        original = backup.read_bytes()
        if untouched:
            replace_sidecar(path, original)
        if untouched or original == sidecar.content:
            backup.unlink()
            return True

    before, after = ({name: pair[side] for name, pair in written.changes.items()} for side in (0, 1))
    now, ours = xmp.values(sidecar.rdf), CropTags.from_values({name: text for name, text in after.items() if text})
    if ours and ours.matches(CropTags.from_values(now)):
        xmp.assign(sidecar.rdf, before)
        replace_sidecar(path, xmp.serialise_document(sidecar.rdf))
        return True
    return all(now.get(name) == text for name, text in before.items())
