import ast
import configparser
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ["typesystem", "pipeline", "components"]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    lower = [f"ocpipe.{name}." for name in LAYERS[: LAYERS.index(layer)]]
    for path in (ROOT / layer).rglob("*.py"):
        # A component may import itself, but no other.
        own = path.relative_to(ROOT).with_suffix("").parts[: 2 if layer == "components" else 1]
        allowed = (*lower, ".".join(["ocpipe", *own, ""]))
        ours = [name for name in imports_of(path) if name.startswith(("ocpipe", "."))]
        assert [name for name in ours if not f"{name}.".startswith(allowed)] == [], path


# These quote notes, or hand them to annotators. All the rest of the summary links and chooses.
SHOW_TEXT = ("chart.py", "completion.py", "tables.py", "snapshot.py", "change_causes.py", "pages", "writers", "mcode")
PATIENTS = ROOT / "ocpipe" / "patients"


@pytest.mark.parametrize("package", ["tumours", "choosing", "course", "."])
def test_linking_and_choosing_read_no_text(package):
    paths = list((PATIENTS / package).glob("*.py" if package == "." else "**/*.py"))
    assert paths
    for path in (path for path in paths if path.relative_to(PATIENTS).parts[0] not in SHOW_TEXT):
        imported = {name.partition(".")[0] for name in imports_of(path)}
        assert not imported & {"re", "regex"}, path
        assert not any(name.startswith("ocpipe.components") for name in imports_of(path)), path
        nodes = list(ast.walk(ast.parse(path.read_text())))
        attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        keys = {getattr(node.slice, "value", None) for node in nodes if isinstance(node, ast.Subscript)}
        assert not (attributes | keys) & {"text", "sentence"}, path


def test_setup_lists_every_package():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    folders = [path.parent for top in (*LAYERS, "descriptors", "ocpipe") for path in (ROOT / top).rglob("*.py")]
    found = {".".join(folder.resolve().relative_to(ROOT.resolve()).parts) for folder in folders}
    expected = {name if name.startswith("ocpipe") else f"ocpipe.{name}" for name in found}
    assert set(setup["options"]["packages"].split()) == expected


@pytest.mark.parametrize("arguments", [["--help"], ["components"], ["check", "frames.yaml"], ["train", "--help"]])
def test_quick_commands_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "ocpipe", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"torch", "spacy", "numpy", "cassis", "sklearn", "pyarrow", "sqlalchemy", "matplotlib"}
