"""Offer workflows to an MCP client as tools with typed parameters."""

from collections.abc import Collection, Iterable
from typing import Any

from mcp.types import Tool, ToolAnnotations

from magnet.memory import Workflow
from magnet.memory.workflows.pattern import Slot

MOST_TOOLS = 100

_SCHEMAS: dict[str, dict[str, Any]] = {
    "int": {"type": "integer"},
    "ordinal": {"type": "integer", "minimum": 1},
    "float": {"type": "number"},
    "switch": {"type": "boolean"},
    "date": {"type": "string", "format": "date"},
    "time": {"type": "string", "description": "Such as 16:30"},
    "duration": {"type": "string", "description": "Such as 45 mins"},
    "name": {"type": "string", "description": "One person's name"},
    "item": {"type": "string", "description": "A label, spelled as on the screen"},
}


def tools_for(workflows: Iterable[Workflow], taken: Collection[str]) -> list[Tool]:
    """One for each of the first names that can run. MCP allows only ASCII in a tool's name."""
    named: dict[str, Workflow] = {}
    for workflow in workflows:
        if len(named) < MOST_TOOLS and not workflow.review and workflow.name.isascii():
            named.setdefault(workflow.name, workflow)
    return [_tool(workflow) for name, workflow in named.items() if name not in taken]


def _tool(workflow: Workflow) -> Tool:
    function = workflow.function
    schema = {
        "type": "object",
        "properties": {name: _schema(kind) for name, kind in function.types.items()},
        "required": [name for name in function.types if name not in function.optional],
        "additionalProperties": False,
    }
    return Tool(
        name=workflow.name,
        description=f"A workflow from memory, which does this with no model: {workflow.title}",
        input_schema=schema,
        annotations=ToolAnnotations(destructive_hint=True) if workflow.is_irreversible else None,
    )


def _schema(kind: Slot | tuple[Slot, ...]) -> dict[str, Any]:
    if isinstance(kind, Slot):
        options = {"enum": list(kind.options)} if kind.options else {}
        return _SCHEMAS.get(kind.kind, {"type": "string"}) | options
    parts = [_schema(part) for part in kind]
    record = {"type": "array", "prefixItems": parts, "minItems": len(parts), "maxItems": len(parts)}
    return {"type": "array", "items": record if parts[1:] else parts[0]}
