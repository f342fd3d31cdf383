"""Markdown as lessons use it. Raw HTML is off, so whatever a teacher types stays text."""

from markdown_it import MarkdownIt
from markupsafe import Markup

markdown = MarkdownIt("commonmark", {"html": False, "typographer": True}).enable(["table", "smartquotes"])
# A column's alignment would be an inline style, which the page forbids.
for _cell in ("th", "td"):
    markdown.add_render_rule(f"{_cell}_open", lambda _, tokens, index, *rest: f"<{tokens[index].tag}>")


def prose(text: str) -> Markup:
    return Markup(markdown.render(text))


def phrase(text: str) -> Markup:
    """Markdown for part of a line."""
    return Markup(markdown.renderInline(text))
