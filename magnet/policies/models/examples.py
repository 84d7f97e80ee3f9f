"""The hosted models that messages, help texts and the docs give as examples.

When a provider retires one, replace it here, and a test lists every example left to change.
"""

EXAMPLES = {
    "openai": "openai:gpt-6.2-sol",
    "anthropic": "anthropic:claude-sonnet-5-6",
    "gemini": "gemini:gemini-3.8-flash",
}
