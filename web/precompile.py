"""Run by Pyodide when the site is built: add bytecode for the modules that a lesson imports.

Compiling them would otherwise be most of the wait before a lab comes to life.
"""

import importlib
import importlib.util
import marshal
import pkgutil
import sys
import zipfile

UNCHECKED = (1).to_bytes(4, "little")  # of a .pyc file: trust it, whatever the source's date


def bytecode(source: bytes, filename: str) -> bytes:
    code = compile(source, filename, "exec", dont_inherit=True)
    header = importlib.util.MAGIC_NUMBER + UNCHECKED + importlib.util.source_hash(source)
    return header + marshal.dumps(code)


def repack(archive: str, home: str, result: str) -> None:
    """`home` is where the archive's modules are imported from."""
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            files = {name: old.read(name)}
            if name.endswith(".py") and f"{home}/{name}" in imported:
                cache = name + "c" if home == archive else importlib.util.cache_from_source(name)
                files[cache] = bytecode(files[name], f"{home}/{name}")
            for path, content in files.items():
                # A ZipInfo has a fixed date, so the same sources give the same archive.
                new.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)


def main(packages: str) -> None:
    models = importlib.import_module("course_utils.labs.models")
    names = [model.name for model in pkgutil.iter_modules(models.__path__, f"{models.__name__}.")]
    for name in ["web.in_page.lesson", "numpy.random", "numpy.ma", *names]:
        importlib.import_module(name)
    stdlib = next(path for path in sys.path if path.endswith(".zip"))
    repack(stdlib, stdlib, "/tmp/stdlib.zip")
    repack("/tmp/sources.zip", packages, "/tmp/packages.zip")
