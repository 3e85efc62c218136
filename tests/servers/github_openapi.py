"""Holds the local GitHub to GitHub's OpenAPI description, of which `github_openapi.json` is an extract.

The description is npm's @octokit/openapi, under the MIT licence that the extract carries. To renew the extract:

    npm pack @octokit/openapi && tar xzf octokit-openapi-*.tgz
    python -m tests.servers.github_openapi package
"""

import json
import re
import sys
from functools import cache
from pathlib import Path

from openapi_schema_validator import OAS30Validator, oas30_format_checker

from tests.servers.github import ROUTES

EXTRACT = Path(__file__).with_suffix(".json")

_PROSE = ("description", "example", "examples", "title")


def faults(method, route, reply):
    """How a reply departs from the description."""
    if reply.status == 204:
        return [] if reply.body == b"" else ["a 204 has no body"]
    validator = _validator(method, route, str(reply.status))
    return [
        f"{method} {route} {reply.status} at {fault.json_path}: {fault.message[:200]}"
        for fault in validator.iter_errors(reply.body)
    ]


@cache
def _validator(method, route, status):
    extract = json.loads(EXTRACT.read_bytes())
    replies = extract["replies"][f"{method} {route}"]
    # The description leaves out many errors that GitHub gives, such as 401 on most routes.
    schema = replies[status] if status < "300" else replies.get(status, {"$ref": "#/components/schemas/basic-error"})
    return OAS30Validator(schema | {"components": extract["components"]}, format_checker=oas30_format_checker)


def _extract(package):
    description = json.loads((package / "generated" / "api.github.com.json").read_bytes())
    replies = {f"{method} {route}": _replies(description, method, route) for method, route in ROUTES}
    schemas = {}
    while wanted := set(re.findall(r'#/components/schemas/([^"]+)', json.dumps([replies, schemas]))) - set(schemas):
        schemas |= {name: _without_prose(description["components"]["schemas"][name]) for name in wanted}
    return {
        "source": f"@octokit/openapi {json.loads((package / 'package.json').read_bytes())['version']}",
        "licence": (package / "LICENSE").read_text(encoding="utf-8"),
        "replies": replies,
        "components": {"schemas": schemas},
    }


def _replies(description, method, route):
    schemas = {}
    for status, reply in description["paths"][route][method.lower()]["responses"].items():
        if "$ref" in reply:
            reply = description["components"]["responses"][reply["$ref"].rpartition("/")[2]]
        if content := reply.get("content", {}).get("application/json"):
            schemas[status] = _without_prose(content["schema"])
    return schemas


def _without_prose(schema):
    if isinstance(schema, list):
        return [_without_prose(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {key: _without_prose(value) for key, value in schema.items() if key not in (*_PROSE, "properties")}
    if "properties" in schema:
        kept["properties"] = {name: _without_prose(value) for name, value in schema["properties"].items()}
    return kept


if __name__ == "__main__":
    EXTRACT.write_text(json.dumps(_extract(Path(sys.argv[1])), sort_keys=True) + "\n", encoding="utf-8")
