"""Vision models, hosted or in-process, and the dialects that they speak."""

from magnet.policies.models.profiles import Profile, load_profile, profile_for
from magnet.policies.models.protocol import (
    Message,
    Model,
    ModelError,
    ModelOptions,
    Picture,
    Reply,
    Usage,
    total_usage,
)

__all__ = [
    "Message",
    "Model",
    "ModelError",
    "ModelOptions",
    "Picture",
    "Profile",
    "Reply",
    "Usage",
    "load_profile",
    "profile_for",
    "total_usage",
]
