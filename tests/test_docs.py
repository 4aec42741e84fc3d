"""The manual's Python examples run, its links lead somewhere, and it names the whole Python interface."""

import re
import shutil
from pathlib import Path

import pytest

import segtrack

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    for folder in "images", "videos":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "videos/aquarium.mp4", tmp_path / "clip.mp4")
    shutil.copytree(ROOT / "images", tmp_path / "photos", ignore=shutil.ignore_patterns("masks"))
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("package", [segtrack, segtrack.cluster, segtrack.batch], ids=lambda package: package.__name__)
def test_every_public_name_is_on_the_python_page(package):
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    named = re.findall(r"`(?:segtrack\.|cluster\.|batch\.)?(\w+)[`(]", page)
    assert sorted(set(package.__all__) - set(named)) == []
