import re

from tests.support.tools import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def prose(page):
    return re.sub(r"(?ms)^ *```.*?```", "", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_in_the_manual_leads_to_a_file_or_a_heading():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^#)]*)#?([^)]*)\)", prose(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
