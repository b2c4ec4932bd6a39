"""Renders the Jinja templates of all of ocpipe's pages. A whole page extends `page.html`."""

from functools import cache

import jinja2
from markupsafe import Markup


def render(package: str, template: str, /, **values: object) -> Markup:
    """Renders a template with escaped values. It and its includes are sought in `package`, and then here."""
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
