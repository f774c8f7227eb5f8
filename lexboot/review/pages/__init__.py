"""The two pages. Each is one file with its style and script inside, and its policy lets nothing else load or run."""

import base64
import hashlib
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(page: str, connects: bool = False, **values: Any) -> str:
    """`connects` lets the page call the server that it came from."""
    style, script = (
        "".join((files(__name__) / f"{name}.{kind}").read_text("utf-8") for name in ("base", page))
        for kind in ("css", "js")
    )
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; base-uri 'none'"
    environment = Environment(
        loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["number"] = "{:,}".format
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    policy += "; connect-src 'self'" * connects
    return environment.get_template(f"{page}.html").render(style=style, script=script, policy=policy, **values)


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
