"""What the Android SDK's tools print when they fail, and what to do about it."""

from magnet.device import DeviceError

_TAIL_LINES = 5

# The first match wins: a missing permission, for one, is also reported as missing acceleration.
_KNOWN: tuple[tuple[tuple[str, ...], str], ...] = (
    (
        ("permissions to use KVM",),
        "This user may not open /dev/kvm. Run `sudo gpasswd -a $USER kvm` and log in again.",
    ),
    (
        ("requires hardware acceleration", "/dev/kvm is not found", "KVM requires a CPU"),
        "There is no hardware acceleration. Turn virtualisation on in the firmware, or nested "
        "virtualisation in a virtual machine; give a container --device /dev/kvm. "
        "`emulator -accel-check` tells when it works.",
    ),
    (
        ("multiple emulators with the same AVD", "Another emulator instance is running"),
        "The AVD is in use. Close that emulator: only read-only copies can run side by side. "
        "If none is running, delete the *.lock files in the AVD's folder.",
    ),
    (
        ("Unknown AVD name",),
        "The emulator finds no such AVD. Check the name with `magnet emulator list`, and set "
        "ANDROID_AVD_HOME to the folder that holds its .ini file.",
    ),
    (
        ("Broken AVD system path", "Cannot find AVD system path"),
        "The AVD's system image is not in this SDK. Install the image that `magnet emulator list` "
        "shows with sdkmanager, or set ANDROID_HOME to the SDK that has it.",
    ),
    (
        ("Not enough space to create userdata partition", "No space left on device"),
        "The disk is too full: an AVD needs about 7.4 GB. Free some space, or set "
        "ANDROID_AVD_HOME to a folder on a larger disk.",
    ),
    (
        ("license is not accepted", "were not accepted"),
        "The SDK's licences are not accepted. Read and accept them with `sdkmanager --licenses`.",
    ),
    (
        ("Package path is not valid", "Failed to find package"),
        "The SDK's tools do not know this system image. Check that `sdkmanager --list` has it, "
        'and update them with `sdkmanager "cmdline-tools;latest"`.',
    ),
    (
        ("No device found matching",),
        "The SDK's tools are too old to know a Pixel 6. "
        'Update them with `sdkmanager "cmdline-tools;latest"`.',
    ),
    (
        ("JAVA_HOME is", "UnsupportedClassVersionError", "requires JDK"),
        "The SDK's tools need Java 17 or later. Install it and set JAVA_HOME.",
    ),
    (
        ("is disabled because",),
        "A read-only copy cannot change snapshots. Stop the copies and start the AVD by itself.",
    ),
    (
        ("Failed to load snapshot",),
        "The snapshot does not fit this emulator, as happens after an update. "
        "Start without it and save it again.",
    ),
)


def diagnose(output: str) -> str | None:
    """The cause and the fix, if the output tells of a known failure."""
    said = output.casefold()
    for signs, advice in _KNOWN:
        if any(sign.casefold() in said for sign in signs):
            return advice
    return None


def failure(what: str, output: str) -> DeviceError:
    """An unknown failure is given in the tool's own last words."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    quoted = f"It said: {' / '.join(lines[-_TAIL_LINES:])}" if lines else "It gave no reason."
    return DeviceError(f"{what}. {diagnose(output) or quoted}")
