"""The errors that every part raises. Each message names the cause and the fix."""


class MagnetError(Exception):
    """Something that is shown to the user as a message, without a traceback."""


class InputError(MagnetError):
    """Bad usage or a bad file: exit status 2."""


class Fault(MagnetError):
    """The device, model or set-up failed, not the agent: outcome `error`, exit status 3."""


class DeviceError(Fault):
    """The device could not be read or touched. An action that raised this may have landed."""


class ActionRefused(MagnetError):
    """The device is well but could not do this, such as opening an app that is not installed."""
