"""Builds dist/recomposer, in a virtual environment of its own: python3 packaging/build.py"""

import shutil
import subprocess
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"


def main() -> None:
    shutil.rmtree(BUILD, ignore_errors=True)  # setuptools would pack the deleted modules that it finds there
    builder = venv.EnvBuilder(with_pip=True)
    builder.create(BUILD / "venv")
    python = builder.ensure_directories(BUILD / "venv").env_exe
    for command in (
        ["pip", "install", "--quiet", "--no-compile", "--constraint", str(HERE / "versions.txt"), f"{ROOT}[bundle]"],
        ["PyInstaller", "--noconfirm", "--log-level=WARN", f"--distpath={DIST}", str(HERE / "recomposer.spec")],
    ):
        subprocess.run([python, "-I", "-m", *command], cwd=ROOT, check=True)
    print(f"Built {DIST / 'recomposer'}")


if __name__ == "__main__":
    main()
