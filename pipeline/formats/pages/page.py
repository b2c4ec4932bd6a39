"""The frame and the stylesheet that all pages share."""

from functools import cache
from html import escape
from importlib.resources import files

FORMAT_VERSION = 1
# Notes are confidential: whatever a page holds, the browser sends and fetches nothing but scripts from its own folder.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'self' file:; img-src data:"


def render_page(title: str, body: str, *, style: str = "", script: str = "") -> str:
    """A whole page. `title` is text; `body`, `style` and `script` are trusted."""
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta name="generator" content="ocpipe, page format {FORMAT_VERSION}">\n'
        f'<link rel="icon" href="data:,">\n<title>{escape(title)}</title>\n'
        f"<style>\n{asset('page.css')}{style}</style>\n</head>\n"
        f'<body class="ocpipe">\n<main>\n{body}\n</main>\n<script>\n{script}</script>\n</body>\n</html>\n'
    )


@cache
def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
