"""The templates of the review pages."""

import jinja2


def render(template: str, **values: object) -> str:
    """A page, with all of its values escaped."""
    loader = jinja2.PackageLoader("procagent.teaching", "")
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template(template).render(values)
