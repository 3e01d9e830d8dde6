"""How the reports and the exams read their Jinja2 templates."""

from pathlib import Path

import jinja2


def templates_beside(module: str) -> jinja2.Environment:
    """Return the folder `templates` beside a module's file. Every value in them is escaped."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(module).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
