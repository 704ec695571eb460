"""What a user installs works away from the checkout."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import requires
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[1]


def test_a_wheel_holds_every_module_and_crops_a_photo(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "runs", "build", "dist", "*.egg-info", "__pycache__")
    )
    install = [
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--target",
        site,
        source,
    ]
    subprocess.run([sys.executable, "-m", *install], check=True)
    for package in ("engine", "recomposer_app"):
        modules = [{path.relative_to(root) for path in (root / package).rglob("*.py")} for root in (source, site)]
        assert modules[0] <= modules[1]
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {
        "bin",
        "engine",
        "recomposer_app",
    }

    sample = site / "recomposer_app" / "resources" / "sample.jpg"
    program = "import engine.weights, recomposer_app.cli as cli; print(engine.weights.__file__); cli.main()"
    run = subprocess.run(
        [sys.executable, "-c", program, "crop", sample, "--out", "square.jpg", "--size", "200x200"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        check=True,
        capture_output=True,
        text=True,
    )
    assert run.stdout.startswith(str(site))
    with Image.open(tmp_path / "square.jpg") as square:
        assert square.size == (200, 200)


def test_the_default_install_has_no_torch():
    default = [requirement for requirement in requires("recomposer") if "extra ==" not in requirement]
    assert any(requirement.startswith("onnxruntime") for requirement in default)
    assert not any(requirement.startswith(("torch", "timm")) for requirement in default)
