"""A model behind a server.

Requests are retried here and not by the client libraries, so that every attempt is counted and a
delay stated in the body is honoured.

A timeout is tried once more. An unreachable server, 408, 409, 429 and 5xx are tried three more
times, and an error inside an HTTP 200 counts as the status that it names. A quota of zero ends the
episode at once. A parameter that the server refuses is no longer sent, and a server that takes few
images loses earlier screens first. Ollama cuts a long prompt silently, so where the token count
shows that, the user is asked for a larger OLLAMA_CONTEXT_LENGTH.
"""

import re
import time
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from loguru import logger

from magnet.policies.models import metering, wire
from magnet.policies.models.failures import UNSTATED, Failure
from magnet.policies.models.parameters import Parameters
from magnet.policies.models.profiles import Profile
from magnet.policies.models.protocol import Message, ModelError, ModelOptions, Reply, Usage
from magnet.policies.models.providers import Provider
from magnet.policies.models.readers import MAX_REPLY, split_reasoning

RETRIES = 3


class Endpoint:
    def __init__(
        self,
        name: str,
        provider: Provider,
        url: str,
        key: str,
        profile: Profile,
        options: ModelOptions,
    ) -> None:
        self.name, self.profile, self.usage = name, profile, Usage()
        self._provider, self._url, self._key, self._options = provider, url, key, options
        self._host = urlsplit(url).netloc.rpartition("@")[2]
        self._model = name.partition(":")[2]
        price = options.price or (None if provider.hosted else (0.0, 0.0))
        self._tariff = metering.Tariff(self._model, provider.catalogue, price)
        self._image_limit: int | None = None
        self._parameters = Parameters(self._model, provider, profile, options)
        self._api = self._anthropic_api() if provider.messages_api else self._chat_api()
        self._may_be_chat_only = provider.messages_api and url != provider.url

    @property
    def priced(self) -> bool:
        return self._tariff.cost(Usage(1, 1, 1)) is not None

    def complete(self, messages: Sequence[Message]) -> Reply:
        reply = self._persist(messages)
        # Thinking that a server does not set apart looks like any other reply that was cut off.
        if reply.truncated and self._parameters.leave_room_for_an_answer():
            now = f"{self._parameters.cap} tokens and effort {self._parameters.effort}"
            logger.warning("{} reached its token cap. It goes on with {}.", self.name, now)
        if _is_all_thought(reply):
            reply = self._persist(messages)
        if _is_all_thought(reply):
            raise ModelError(
                f"{self.name} spent {self._parameters.cap} tokens on thinking and gave no answer. "
                "Lower the setting reasoning_effort, or raise reply_tokens."
            )
        return reply

    def _anthropic_api(self) -> wire.Api:
        from magnet.policies.models.anthropic_api import AnthropicApi

        if self._options.seed is not None:
            logger.warning("{} takes no seed, so its replies will vary.", self.name)
        timeout = self._options.timeout
        return AnthropicApi(self._model, self._url, self._key, timeout, self._parameters)

    def _chat_api(self) -> wire.Api:
        from magnet.policies.models.chat_api import ChatApi

        timeout = self._options.timeout
        return ChatApi(self._model, self._url, self._key, timeout, self._parameters, self._provider)

    def _persist(self, messages: Sequence[Message]) -> Reply:
        failures, stalled = 0, False
        while True:
            kept = wire.keep_images(messages, self._image_limit)
            try:
                return self._accept(self._api.send(kept), kept)
            except Failure as failure:
                if failure.kind in ("timeout", "unreadable"):  # The model may have read it all.
                    self._charge(Usage(1, metering.prompt_tokens(kept), estimated_calls=1))
                else:
                    self.usage += Usage(calls=1)
                if failure.kind == "timeout" and not stalled:
                    stalled = True
                elif not self._adapt(failure):
                    wait = failure.wait(failures, time.time())
                    if wait is None or failures == RETRIES:
                        raise ModelError(self._explain(failure)) from None
                    failures += 1
                    time.sleep(wait)

    def _accept(self, answer: wire.Answer, messages: Sequence[Message]) -> Reply:
        self._may_be_chat_only = False
        reply, counts = answer.reply, answer.counts
        if not counts.prompt_tokens:
            read, written = metering.prompt_tokens(messages), metering.text_tokens(reply.text)
            counts = Usage(1, read, written, estimated_calls=1)
        self._charge(counts, answer.billed)
        if answer.declined:
            raise ModelError(f"{self.name} declined to answer. Reword the goal, or use another.")
        least = metering.prompt_tokens(messages, most_for_an_image=256)
        if self._provider.truncates_silently and 1000 < counts.prompt_tokens < 0.75 * least:
            raise ModelError(
                f"{self.name} read only {counts.prompt_tokens} of at least {least} prompt tokens. "
                "Restart Ollama with OLLAMA_CONTEXT_LENGTH=16384 or more."
            )
        return reply

    def _charge(self, counts: Usage, billed: float | None = None) -> None:
        cost = self._tariff.cost(counts) if billed is None or self._options.price else billed
        self.usage += replace(counts, cost=cost or 0, unpriced_calls=int(cost is None))

    def _adapt(self, failure: Failure) -> bool:
        """Stop sending what the server has just refused. Each thing is tried once."""
        if self._may_be_chat_only and _lacks_messages_api(failure):
            logger.warning("{} has no Messages API, so prompts are not cached.", self._host)
            self._api, self._may_be_chat_only = self._chat_api(), False
            return True
        if failure.status not in (400, 422):
            return False
        if images := re.search(r"At most ([1-9]\d*) image", failure.body):
            known, self._image_limit = self._image_limit, int(images[1])
            return known is None or self._image_limit < known
        refused = self._parameters.withdraw(self._api.parameters, failure.body)
        if refused:
            said = self._quote(failure.said)
            logger.warning("{} goes on without `{}`: {}.", self.name, refused, said)
        return refused is not None

    def _explain(self, failure: Failure) -> str:
        address, where = self._provider.url_variable, f"{self.name} at {self._host}"
        if failure.kind == "unreachable":
            return f"Cannot reach {where}. Start the server, or correct {address}."
        if failure.kind == "timeout":
            return (
                f"{where} gave no reply in time ({self._options.timeout:g} s). "
                "Check the server, or raise the model's timeout."
            )
        if failure.kind == "unreadable":
            return (
                f"{where} sent no chat completion: {self._quote(failure.body)}. "
                f"If that is not the model's server, correct {address}."
            )
        key_fix = f"Check {self._provider.key_variables[0]}, and {address} for its region."
        fixes = {
            401: key_fix,
            402: "Check the account's credit.",
            403: key_fix,
            404: f"Check the model's name, that it has not been retired, and {address}.",
            429: "Check the account's quota, or use fewer devices at once.",
        }
        status = "with an error" if failure.status == UNSTATED else failure.status
        said = f"{self.name} answered {status}: {self._quote(failure.said)}."
        return f"{said} {fixes.get(failure.status, '')}".strip()

    def _quote(self, text: str) -> str:
        """A server's words in short, without the key that some of them repeat."""
        if len(self._key) > 7:
            text = text.replace(self._key, "[key]")
        return " ".join(text.split())[:400].rstrip(".")


def _is_all_thought(reply: Reply) -> bool:
    return reply.truncated and not split_reasoning(reply.text[:MAX_REPLY])[1]


def _lacks_messages_api(failure: Failure) -> bool:
    """A gateway that serves only chat completions, rather than Anthropic turning a request down."""
    is_about_the_request = re.search(r"permission_error|\bmodel: ", failure.body)
    no_route = failure.status in (403, 404, 405, 501) and not is_about_the_request
    return no_route or failure.kind == "unreadable"
