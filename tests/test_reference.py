"""Every command, option, config key and metric is in the reference, and its links lead somewhere."""

import re
from itertools import pairwise
from pathlib import Path

import pytest
import typer
import yaml
from markdown_it import MarkdownIt

from bot.admin.monitoring import LLM_METRICS, METRICS
from bot.cli import app
from bot.config.settings import Policy, SummarySettings, TopLevel
from connectors.registry import KINDS
from summarizer.readers.llm.settings import Llm

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("benchmarks/*.md")]
COMMANDS = typer.main.get_command(app).commands


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def terms(text):
    """What the first column of each table defines."""
    cells = re.findall(r"(?m)^\| (.+?) \| ", text)
    return {term for cell in cells for term in re.findall(r"`([\w-]+)", cell)}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_a_section_that_lists_its_options_and_no_others(name):
    section = re.search(rf"(?ms)^## `bugbrief {name}\b.*?(?=^## |\Z)", page("cli"))
    assert section, f"docs/cli.md has no section on {name}"
    options = {option for parameter in COMMANDS[name].params for option in parameter.opts if option.startswith("-")}
    assert {term for term in terms(section[0]) if term.startswith("-")} == options


def test_each_shared_key_is_listed():
    keys = {*TopLevel.model_fields, *SummarySettings.model_fields, *Policy.model_fields}
    assert keys - terms(page("configuration")) == {"summary", "policy", "tracker", "llm"}
    assert set(Llm.model_fields) <= terms(page("llm"))


@pytest.mark.parametrize("kind", KINDS)
def test_each_trackers_own_keys_are_listed_on_its_page(kind):
    assert set(KINDS[kind].model_fields) - terms(page(kind)) <= {"kind"}
    assert f'`"{kind}"`' in page("configuration")


def test_each_metric_and_each_input_of_the_action_is_listed():
    assert {f"bugbrief_{name}" for name in [*METRICS, *LLM_METRICS]} <= terms(page("monitoring"))
    assert set(yaml.safe_load((ROOT / "action.yml").read_bytes())["inputs"]) <= terms(page("deploying"))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_each_link_leads_to_a_file_and_a_heading_that_exist(path):
    def tokens(page):
        return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))

    def anchors(page):
        headings = (text.content for tag, text in pairwise(tokens(page)) if tag.type == "heading_open")
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    inline = (child for token in tokens(path) for child in token.children or ())
    for link in filter(None, (child.attrGet("href") or child.attrGet("src") for child in inline)):
        name, _, anchor = link.partition("#")
        if "://" not in name:
            target = path.parent / name if name else path
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link
