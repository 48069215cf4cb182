"""What every page shares: Python for the browser, the scripts, the styles and their licences."""

import hashlib
import json
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

from . import ROOT, WEB

NUMPY = "2.6.0"
# These follow from the version of Pyodide in package.json.
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
MODULES = WEB / "node_modules"
LICENCES = "third-party-licences.txt"
DOWNLOADS = ["pyodide.asm.wasm", "stdlib.zip", "packages.zip"]


def build(site: Path) -> Path:
    """Make the folder. It is named by its contents, so no cache can mix two builds."""
    folder = site / "runtime"
    folder.mkdir(parents=True)
    wheel = _numpy_wheel()
    _python(folder, wheel)
    _scripts(folder)
    (site / LICENCES).write_text(_licences(wheel), "utf-8")
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        digest.update(path.read_bytes())
    return folder.rename(site / f"runtime-{digest.hexdigest()[:10]}")


def _numpy_wheel() -> Path:
    wheels, pattern = WEB / "wheels", f"numpy-{NUMPY}-*-{PLATFORM}.whl"
    if not any(wheels.glob(pattern)):
        download = [sys.executable, "-m", "pip", "download", "--quiet", f"--dest={wheels}"]
        target = ["--only-binary=:all:", f"--python-version={PYTHON}", f"--platform={PLATFORM}"]
        subprocess.run([*download, *target, f"numpy=={NUMPY}"], check=True)
    return next(wheels.glob(pattern))


def _python(folder: Path, wheel: Path) -> None:
    ours = [it for it in (ROOT / "course_utils").rglob("*") if it.suffix in (".py", ".mo")]
    ours += [WEB / "__init__.py", *(WEB / "in_page").glob("*.py")]
    with zipfile.ZipFile(wheel) as numpy, zipfile.ZipFile(folder / "packages.zip", "w") as packages:
        for name in numpy.namelist():
            if "/tests/" not in name and name.endswith((".py", ".so")):
                packages.writestr(name, numpy.read(name))
        for path in sorted(ours):
            packages.write(path, path.relative_to(ROOT))
    subprocess.run(["node", WEB / "scripts/precompile.js", folder], check=True)
    shutil.copy(MODULES / "pyodide/pyodide.asm.wasm", folder)


def _scripts(folder: Path) -> None:
    sizes = {name: (folder / name).stat().st_size for name in DOWNLOADS}
    subprocess.run(["node", WEB / "scripts/bundle.js", folder, json.dumps(sizes)], check=True)


def _licences(wheel: Path) -> str:
    def standard(name: str) -> str:
        text = (MODULES / f"spdx-license-list/licenses/{name}.json").read_text("utf-8")
        return json.loads(text)["licenseText"]

    versions = json.loads((WEB / "package.json").read_text("utf-8"))["dependencies"]
    texts = {
        "gradient-course": (ROOT / "LICENSE").read_text("utf-8"),
        f"Pyodide {versions['pyodide']} (source: https://github.com/pyodide/pyodide)": standard(
            "MPL-2.0"
        ),
        f"Python {PYTHON}, in Pyodide. Copyright Python Software Foundation": standard(
            "Python-2.0"
        ),
    }
    with zipfile.ZipFile(wheel) as numpy:
        for name in numpy.namelist():
            if ".dist-info/licenses/" in name and not name.endswith("/"):
                texts[name] = numpy.read(name).decode()
    for name in sorted(versions.keys() - {"pyodide", "esbuild", "spdx-license-list"}):
        texts[f"{name} {versions[name]}"] = next((MODULES / name).glob("LICEN*")).read_text("utf-8")
    for name in ("sphinx", "furo", "myst-nb", "sphinx-copybutton"):
        files = [it for it in metadata.files(name) or [] if it.name.startswith("LICEN")]
        texts[f"{name} {metadata.version(name)}"] = "\n".join(it.read_text("utf-8") for it in files)
    return "\n\n".join(f"{'=' * 80}\n{name}\n{'=' * 80}\n\n{text}" for name, text in texts.items())
