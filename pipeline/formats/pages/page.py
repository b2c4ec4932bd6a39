"""Renders the Jinja templates of all of ocpipe's pages. A whole page extends `page.html`."""

from functools import cache
from html import escape
from importlib.resources import files

import jinja2
from markupsafe import Markup


def render(package: str, template: str, /, **values: object) -> Markup:
    """A template, and each file that it includes, is sought in `package` and then here. Values are escaped."""
    return Markup(_environment(package).get_template(template).render(values))


@cache
def _environment(package: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(name, "") for name in (package, __package__)]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


def render_page(title: str, body: str, *, style: str = "", script: str = "") -> str:
    """A whole page. `title` is text; `body`, `style` and `script` are trusted."""
    blocks = {"title": escape(title), "body": body, "style": style, "script": script}
    source = "".join(f"{{% block {name} %}}{{{{ {name}|safe }}}}{{% endblock %}}" for name in blocks)
    return _environment(__package__).from_string('{% extends "page.html" %}' + source).render(blocks)


@cache
def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
