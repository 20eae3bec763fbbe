"""The project's configuration and documentation agree with each other."""

import re
import tomllib

import pytest
import yaml

from publish.lessons import PROJECT_ROOT

PROJECT = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PAGES = sorted([*PROJECT_ROOT.glob("*.md"), *PROJECT_ROOT.glob("docs/*.md")])


def read_anchors(path):
    """Return the anchors that GitHub gives to the headings of a Markdown file."""
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_conda_environment_matches_pyproject():
    environment = yaml.safe_load((PROJECT_ROOT / "environment.yml").read_text("utf-8"))
    *conda_packages, pip_section = environment["dependencies"]
    assert environment["channels"] == ["conda-forge", "nodefaults"]
    assert pip_section == {"pip": ["."]}
    pypi_names = {re.sub(r"^python-(?=xxhash)|-base", "", each) for each in conda_packages}
    expected = [each for each in PROJECT["dependencies"] if "slideshow" not in each]
    assert pypi_names == {f"python{PROJECT['requires-python']}", "pip", *expected}


def test_changelog_starts_with_the_current_version():
    changelog = (PROJECT_ROOT / "CHANGELOG.md").read_text("utf-8")
    assert re.findall(r"^## (\S+)", changelog, re.MULTILINE)[0] == PROJECT["version"]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_documentation_links_resolve(path):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", path.read_text("utf-8"), flags=re.DOTALL)
    for file_name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = path.parent / file_name if file_name else path
        assert target.exists(), file_name
        if anchor and target.suffix == ".md":
            assert anchor in read_anchors(target), f"{file_name}#{anchor}"
