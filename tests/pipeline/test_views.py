"""A document shows itself as a page and as a spaCy `Doc`, so the code of those views may not import it."""

from pathlib import Path

from tests.test_architecture import imports_of

ROOT = Path(__file__).parents[2]
DOCUMENT = "ocpipe.pipeline.document"


def modules_imported_by(module):
    path = ROOT / module.removeprefix("ocpipe.").replace(".", "/")
    for file in (path.with_suffix(".py"), path / "__init__.py"):
        # A package's __init__ counts only where a name is taken from it, and not a module.
        for name in imports_of(file) if file.is_file() else ():
            is_module = (ROOT / name.removeprefix("ocpipe.").replace(".", "/")).with_suffix(".py").is_file()
            yield name if is_module else name.rpartition(".")[0]


def test_nothing_that_a_document_imports_leads_back_to_it():
    reached = [DOCUMENT]
    for module in reached:  # grows as imports are met
        imported = {name for name in modules_imported_by(module) if name.startswith("ocpipe.")}
        assert DOCUMENT not in imported, module
        reached += imported.difference(reached)
    assert "ocpipe.pipeline.formats.pages.cards" in reached
