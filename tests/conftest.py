import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("RECOMPOSER_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"needs real photos, which are not in the repository: set RECOMPOSER_DATA (tried {folder})")
    return folder


@pytest.fixture(scope="session")
def recomposer():
    from engine import Recomposer

    return Recomposer(device="cpu")
