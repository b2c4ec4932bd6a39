"""The `sh` and `python` blocks of each page run in order, in a folder that holds the sample corpora."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from ocpipe.pipeline.reference import describe
from ocpipe.pipeline.registry import built_in_annotators

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]+)")
SECTION_LINK = re.compile(r"\]\((?!https?:)([^)#]*)#([^)]+)")


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "corpora", tmp_path / "corpora")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, code in BLOCK.findall(page.read_text()):
        command = ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{code}\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [link for link in LINK.findall(page.read_text()) if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_sections_name_a_heading(page):
    for link, section in SECTION_LINK.findall(page.read_text()):
        headings = re.findall(r"^#+ (.+)", (page.parent / link if link else page).read_text(), re.MULTILINE)
        assert section in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_examples_of_all_pages_can_follow_each_other_in_one_folder():
    outputs = Counter()
    for page in PAGES:
        blocks = "".join(code.replace("\\\n", "") for _, code in BLOCK.findall(page.read_text()))
        commands = re.findall(r"^ocpipe (?:process|select|train|experiment) .*", blocks, re.MULTILINE)
        outputs.update({(re.findall(r"--output (\S+)", command) or ["the default"])[0] for command in commands})
    assert [output for output, pages in outputs.items() if pages > 1] == []


def test_the_readme_lists_every_page():
    linked = {ROOT / link for link in LINK.findall(PAGES[0].read_text())}
    assert set(PAGES[1:]) <= linked


def test_the_reference_page_is_current():
    sections = "\n".join(describe(annotator) for _, annotator in sorted(built_in_annotators().items()))
    assert (ROOT / "docs/annotators.md").read_text().endswith(sections), "run: make docs"
