"""Open a model from PROVIDER:NAME, with its usual key variable and nothing else."""

import os
from urllib.parse import urlsplit

from magnet.device.errors import InputError
from magnet.policies.models.examples import EXAMPLES
from magnet.policies.models.profiles import load_profile, profile_for
from magnet.policies.models.protocol import Model, ModelOptions
from magnet.policies.models.providers import PROVIDERS, Provider


def open_model(spec: str, options: ModelOptions | None = None) -> Model:
    """`spec` is PROVIDER:NAME, or PROVIDER:NAME#DIALECT where the name does not show the family."""
    options = options or ModelOptions()
    full_name, _, dialect = spec.strip().partition("#")
    if _is_simpagent(full_name):
        full_name = f"hf:{full_name}"
    prefix, _, name = full_name.partition(":")
    prefix = prefix.lower()
    if not name or prefix not in (*PROVIDERS, "hf", "simpagent"):
        raise InputError(
            f"{spec!r} is not PROVIDER:NAME, such as {EXAMPLES['openai']}. "
            f"The providers are {', '.join(PROVIDERS)}, hf and simpagent."
        )
    profile = load_profile(dialect) if dialect else profile_for(name)
    if prefix == "simpagent" or (prefix == "hf" and _is_simpagent(name)):
        from magnet.policies.simpagent.actor import open_simpagent

        return open_simpagent(prefix, name, profile, options)
    if prefix == "hf":
        from magnet.policies.models.local import LocalModel

        return LocalModel.load(name, profile, options)
    provider = PROVIDERS[prefix]
    url = _address(provider)
    key = next(filter(None, (os.environ.get(v, "").strip() for v in provider.key_variables)), "")
    if not key and provider.hosted and url == provider.url:
        raise InputError(f"{full_name} needs a key: set {provider.key_variables[0]}.")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{provider.key_variables[0]} holds a character that no key has.")

    from magnet.policies.models.endpoint import Endpoint

    return Endpoint(f"{prefix}:{name}", provider, url, key, profile, options)


def _is_simpagent(folder: str) -> bool:
    from magnet.policies.simpagent.recipe import CARD

    # Unlike pathlib, these never raise, whatever the name.
    return bool(folder) and os.path.isfile(os.path.join(os.path.expanduser(folder), CARD))  # noqa: PTH111, PTH113, PTH118


def _address(provider: Provider) -> str:
    """The base URL. A variable that gives only a host takes the rest from the usual address."""
    given = os.environ.get(provider.url_variable, "").strip().rstrip("/")
    if not given:
        return provider.url
    usual = urlsplit(provider.url)
    try:
        parts = urlsplit(given if "://" in given else f"{usual.scheme}://{given}")
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("it needs http:// or https:// and a host")
        if parts.port is None and usual.port and "://" not in given:
            parts = parts._replace(netloc=f"{parts.netloc}:{usual.port}")
    except ValueError as error:
        raise InputError(f"{provider.url_variable} is not an address: {error}.") from error
    return parts._replace(path=parts.path or usual.path).geturl()
