import hashlib
import json

import pytest

from engine.batch import BatchError, undo_xmp

DIGEST = hashlib.sha256(b"old").hexdigest()
VERSION_1 = """
{"version": 1, "output": "1x1/first.jpg", "digest": "DIGEST", \
"owner": {"path": PHOTO, "captured": "2024-06-30T10:00:00", "length": 5}, "slot": "1x1/{name}/.jpg", \
"basis": "0", "wishes": "0", "result": {"target": "1x1", "status": "written", "reason": "", "output": null, \
"size": [9, 9], "crop": {"left": 0.0, "top": 0.0, "right": 0.5, "bottom": 0.75, "angle": 0.0}, "borders": false, \
"score": 3.5, "origin": "suggested", "doubts": []}}
{"version": 1, "output": "1x1/cut off"""


@pytest.fixture
def records(shoot):
    (shoot.out / ".recomposer").mkdir(parents=True)
    (shoot.out / "1x1").mkdir()
    (shoot.out / "1x1/first.jpg").write_bytes(b"old")
    return shoot.out / ".recomposer"


def test_version_1_opens_although_its_last_line_is_cut_off(shoot, records):
    photo = json.dumps(str(shoot.add("a.jpg", captured="10:00:00")))
    (records / "files.jsonl").write_text(VERSION_1.replace("DIGEST", DIGEST).replace("PHOTO", photo))
    assert shoot.statuses() == ["written"]
    assert shoot.copies() == ["1x1/first.jpg"]


def test_version_1_of_an_xmp_run_is_undone(shoot, records):
    path = json.dumps(str(shoot.out / "1x1/first.jpg"))
    line = f'{{"version": 1, "path": {path}, "kept": false, "backup": null, "digest": "{DIGEST}", "changes": {{}}}}'
    (records / "xmp-000001.jsonl").write_text(line)
    undo_xmp(shoot.out)
    assert shoot.copies() == []


def test_a_newer_record_is_left_alone(shoot, records):
    shoot.add("a.jpg")
    (records / "files.jsonl").write_text('{"version": 2}')
    with pytest.raises(BatchError, match="newer Recomposer"):
        shoot.run()
