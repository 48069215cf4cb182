"""Build the site: the runtime, the downloads, and then each language in a process of its own."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from . import ROOT, downloads, runtime
from .languages import languages


def build(site: Path) -> None:
    if site.exists() and any(site.iterdir()) and not (site / runtime.LICENCES).exists():
        raise SystemExit(f"{site} holds something that is not this site. Name another folder.")
    # Or a lesson that has been edited would be published beside its old translation.
    subprocess.run([sys.executable, ROOT / "tools/refresh_notebooks.py", "--stale"], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        fresh = Path(scratch, "site")
        folder = runtime.build(fresh)
        downloads.build(fresh)
        editions = [
            subprocess.Popen(
                [sys.executable, "-m", "web.edition", language.code, fresh, folder.name],
                cwd=ROOT,
                # The helper chooses its language when it is imported.
                env=os.environ | {"GRADIENT_COURSE_LANGUAGE": language.code, "MPLBACKEND": "agg"},
            )
            for language in languages()
        ]
        endings = [edition.wait() for edition in editions]
        if any(endings):
            raise SystemExit("The site was not built.")
        if site.exists():
            shutil.rmtree(site)
        shutil.move(fresh, site)
    print(f"The site is in {site}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "site")
    build(parser.parse_args().folder)
