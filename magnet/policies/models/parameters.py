"""What is sent beside the messages: the token cap, temperature, seed and reasoning effort.

The temperature is the model's own for GPT, Claude, Gemini and Qwen 3 or later, and wherever
reasoning is asked for; otherwise it is 0. Gemini can loop below 1, and current Claude models refuse
other values. Anthropic and Gemini take no seed. Reasoning is off by default for `ollama`,
`dashscope` and `hf`. When a reply first reaches the token cap, the cap is raised and the effort
lowered for the rest of the run, but a value that the user set is never changed.
"""

import re

from magnet.policies.models.profiles import Profile, profile_for
from magnet.policies.models.protocol import Effort, ModelOptions
from magnet.policies.models.providers import Provider, Reasoning

_OTHER_CAP = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
# What a refusal calls a parameter, where that is not only its name.
_CALLED = {
    "reasoning_effort": r"reasoning|effort|think",
    "output_config": r"output_config|effort",
    "prompt_cache_options": r"prompt_cache",
    "prompt_cache_key": r"prompt_cache",
}


class Parameters:
    """The user's choices over the provider's defaults, less what the server has refused."""

    def __init__(
        self, model: str, provider: Provider, profile: Profile, options: ModelOptions
    ) -> None:
        self._model, self._provider, self._options = model, provider, options
        self.effort = options.reasoning_effort or provider.effort
        thinks = self.effort not in (None, "none")
        # A server's own context may be small, whereas hosted models reason within the cap.
        self.cap = options.max_tokens or (8192 if provider.hosted or thinks else 2048)
        self._roomy_cap = options.max_tokens or 4 * self.cap
        greedy = provider.greedy and profile.greedy and profile_for(model).greedy and not thinks
        self._temperature = 0 if options.temperature is None and greedy else options.temperature
        self._cap_name = provider.token_cap
        self._refused: set[str] = set()

    def body(self, reasoning: Reasoning, **further: object) -> dict[str, object]:
        """`reasoning` is the way in which the API takes an effort."""
        wanted = {
            self._cap_name: self.cap,
            "temperature": self._temperature,
            "seed": self._options.seed,
            **(_effort(self.effort, reasoning) if self.effort else {}),
            **self._provider.extras,
            **further,
        }
        return {k: v for k, v in wanted.items() if v is not None and k not in self._refused}

    def withdraw(self, sent: dict[str, object], complaint: str) -> str | None:
        """Stop sending the parameter that a refusal names first, and give its name."""
        complaint = re.sub(rf"(?<!\w){re.escape(self._model)}(?!\w)", "", complaint)
        places = {
            name: found.start()
            for name in sent
            if (found := re.search(rf"\b(?:{_CALLED.get(name, name)})", complaint, re.IGNORECASE))
        }
        if not places:
            return None
        name = min(places, key=places.__getitem__)
        if name == "enable_thinking" and sent[name]:  # Some models think only when streaming.
            self.effort = "none"
            return name
        self._refused.add(name)
        if name in _OTHER_CAP:
            self._cap_name = _OTHER_CAP[name]
        return name

    def leave_room_for_an_answer(self) -> bool:
        """More tokens and less thinking, unless the user chose them. False if that was done."""
        before = self.cap, self.effort
        self.cap = self._roomy_cap
        self.effort = self.effort or ("low" if self._provider.hosted else "none")
        return before != (self.cap, self.effort)


def _effort(effort: Effort, reasoning: Reasoning) -> dict[str, object]:
    if reasoning == "switch":
        return {"enable_thinking": effort != "none"}
    if reasoning == "object":
        return {"reasoning": {"effort": effort}}
    if reasoning == "adaptive":
        return {
            "thinking": {"type": "disabled" if effort == "none" else "adaptive"},
            "output_config": {"effort": "low" if effort in ("none", "minimal") else effort},
        }
    return {"reasoning_effort": effort}
