"""The servers that offer models, and how each of them is spoken to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from magnet.policies.models.protocol import Effort

Reasoning = Literal["level", "object", "switch", "adaptive"]


@dataclass(frozen=True)
class Provider:
    """`hosted` providers need a key and charge. `catalogue` is their name in the price list.

    `effort` is the default, and `reasoning` the form in which it is sent. `greedy`: temperature 0
    is safe unless the model's family says otherwise. `cache_marks` names the families for which
    the end of a stable prefix is marked.
    """

    url: str
    url_variable: str
    key_variables: tuple[str, ...]
    hosted: bool = True
    catalogue: str | None = None
    token_cap: str = "max_tokens"
    extras: Mapping[str, object] = field(default_factory=dict)
    truncates_silently: bool = False
    messages_api: bool = False
    effort: Effort | None = None
    reasoning: Reasoning = "level"
    greedy: bool = True
    cache_marks: tuple[str, ...] = ()


PROVIDERS = {
    "openai": Provider(
        "https://api.openai.com/v1",
        "OPENAI_BASE_URL",
        ("OPENAI_API_KEY",),
        catalogue="openai",
        token_cap="max_completion_tokens",
        cache_marks=("gpt",),
    ),
    "anthropic": Provider(
        "https://api.anthropic.com/v1",
        "ANTHROPIC_BASE_URL",
        ("ANTHROPIC_API_KEY",),
        catalogue="anthropic",
        messages_api=True,
        greedy=False,
    ),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "GEMINI_BASE_URL",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        catalogue="google",
        greedy=False,
    ),
    "dashscope": Provider(
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        "DASHSCOPE_BASE_URL",
        ("DASHSCOPE_API_KEY",),
        extras={"vl_high_resolution_images": True},
        effort="none",
        reasoning="switch",
    ),
    "openrouter": Provider(
        "https://openrouter.ai/api/v1",
        "OPENROUTER_BASE_URL",
        ("OPENROUTER_API_KEY",),
        catalogue="openrouter",
        reasoning="object",
        cache_marks=("gpt", "claude"),
    ),
    "vllm": Provider("http://localhost:8000/v1", "VLLM_BASE_URL", ("VLLM_API_KEY",), hosted=False),
    "ollama": Provider(
        "http://localhost:11434/v1",
        "OLLAMA_HOST",
        ("OLLAMA_API_KEY",),
        hosted=False,
        truncates_silently=True,
        effort="none",
    ),
}
