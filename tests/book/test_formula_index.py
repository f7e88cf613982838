"""The formula index and the API reference agree with the package."""

import re
from operator import attrgetter
from pkgutil import resolve_name

import pytest
from bs4 import BeautifulSoup

import slrtools as slr
from tests.support.book import read_page_source

ENTRIES = read_page_source("formula-index").split("\n: $$")[1:]
LINKS = sorted(set(re.findall(r"\{py:obj\}`(\S+) <(\S+)>`", read_page_source("formula-index"))))


def test_every_formula_links_to_section_and_function():
    assert len(ENTRIES) >= 64
    assert [entry for entry in ENTRIES if "{ref}" not in entry or "{py:obj}" not in entry] == []


@pytest.mark.parametrize(("link_text", "target"), LINKS)
def test_link_text_resolves_to_link_target(link_text, target):
    attribute_path = re.sub(r"^m\.", "Fit.", link_text)
    assert attrgetter(attribute_path)(slr) is resolve_name(target)


@pytest.mark.slow
def test_api_reference_has_entry_for_every_link_and_plot(site_directory):
    # Sphinx gives no warning for an unresolved reference to a Python object.
    page = BeautifulSoup((site_directory / "book" / "api.html").read_bytes(), "html.parser")
    entries = {entry["id"] for entry in page.select("dt[id]")}
    assert {target for _, target in LINKS} - entries == set()
    assert {f"slrtools.plots.{name}" for name in slr.plots.__all__} - entries == set()


@pytest.mark.parametrize("name", slr.datasets.names())
def test_api_reference_credits_match_dataset_catalogue(name):
    metadata = slr.datasets.describe(name)
    credit = (
        f"*Source:* {metadata.source} *Credit:* {metadata.credit} *Licence:* {metadata.licence}."
    )
    assert f"`{name}`: {metadata.title}\n: {credit}" in read_page_source("api")
