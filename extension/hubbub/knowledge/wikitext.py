"""What Hubbub takes from an article's markup: its links, and the text of its introduction."""

import html
import re

import mwparserfromhell

# A long infobox comes first, and is markup too.
MAX_LEAD_CHARACTERS = 20_000

# Building a syntax tree of every article would take days, so links are found by their own small
# grammar: [[target#section|label]]trail, where the trail's letters join the label.
_LINK = re.compile(r"\[\[:?([^\[\]{}<>|#\n]+)(?:#[^\[\]|\n]*)?(?:\|([^\[\]{}<>|\n]+))?\]\]([a-z]*)")
_NOT_RENDERED = re.compile(r"<!--.*?(?:-->|\Z)|<nowiki>.*?(?:</nowiki>|\Z)", re.DOTALL)
_DISAMBIGUATION = re.compile(
    r"\{\{\s*(?:[\w ]{0,30}disambiguation|disambig|disamb|dab|hndis|geodis|消歧[义義]\w?)\s*[|}]",
    re.IGNORECASE,
)
_MEDIA = re.compile(r"\s*(?:file|image|category|文件|檔案|图像|圖像|分类|分類)\s*:", re.IGNORECASE)


def links(wikitext: str) -> list[tuple[str, str]]:
    """(anchor text, target as written) of each link."""
    found = _LINK.findall(_NOT_RENDERED.sub("", wikitext))
    return [
        (html.unescape((label or target) + trail), target)
        for target, label, trail in found
        if not _MEDIA.match(target)
    ]


def page_title(target: str) -> str:
    """The title that a link's target stands for: MediaWiki capitalises its first letter."""
    title = " ".join(html.unescape(target).partition("#")[0].replace("_", " ").split())
    return title[:1].upper() + title[1:]


def is_disambiguation(wikitext: str) -> bool:
    """Whether the page only lists a name's meanings, and so is no entity."""
    return _DISAMBIGUATION.search(wikitext) is not None


def redirects_to_section(wikitext: str) -> bool:
    """For a redirect's markup. The dump's own <redirect> element leaves the section out."""
    return "#" in wikitext.partition("[[")[2].partition("]]")[0]


def lead(wikitext: str) -> str:
    """The markup before the first heading."""
    return wikitext[:MAX_LEAD_CHARACTERS].partition("\n==")[0]


def plain_text(wikitext: str) -> str:
    """The prose, without templates, footnotes, pictures and categories."""
    code = mwparserfromhell.parse(wikitext)
    code.nodes = [node for node in code.nodes if not _is_aside(node)]
    return " ".join(code.strip_code().split())


def _is_aside(node: mwparserfromhell.nodes.Node) -> bool:
    if isinstance(node, mwparserfromhell.nodes.Tag):
        return str(node.tag).lower() in ("ref", "table")
    return isinstance(node, mwparserfromhell.nodes.Wikilink) and bool(_MEDIA.match(str(node.title)))
