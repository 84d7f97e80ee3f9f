"""Android virtual devices as they lie on disk: list them and create them.

They are looked for in ANDROID_AVD_HOME, in `avd` under ANDROID_EMULATOR_HOME or ANDROID_USER_HOME,
and in `.android/avd` under ANDROID_SDK_HOME, the home folder or XDG_CONFIG_HOME. The computer's
keyboard works in an emulator's window only with `hw.keyboard=yes` in its `config.ini`.
"""

import platform
import re
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from loguru import logger

from magnet.device import InputError
from magnet.device.formats.files import replace_file
from magnet.emulator.avd.failures import failure
from magnet.emulator.avd.packages import install
from magnet.emulator.avd.sdk import Sdk, properties

DEFAULT_NAME = "magnet-androidworld"
DEFAULT_API = 33
PROFILE = "pixel_6"

_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}")
_CREATE_SECONDS = 300
_KEYBOARD = "hw.keyboard"


@dataclass(frozen=True)
class Avd:
    """`image` is its system image as sdkmanager names it."""

    name: str
    folder: Path
    profile: str
    image: str

    def snapshots(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("snapshots/*/"))

    def require_snapshot(self, name: str) -> None:
        if name not in (saved := self.snapshots()):
            raise InputError(
                f"{self.name} has no snapshot {name!r}. It has: {', '.join(saved) or 'none'}. "
                "Save one with `magnet emulator snapshot save`."
            )


def list_avds(sdk: Sdk) -> list[Avd]:
    return [_read(pointer) for pointer in sorted(sdk.avd_home.glob("*.ini"))]


def find_avd(sdk: Sdk, name: str) -> Avd:
    known = {avd.name: avd for avd in list_avds(sdk)}
    if name not in known:
        raise InputError(
            f"There is no AVD {name!r} in {sdk.avd_home}, which has: {', '.join(known) or 'none'}. "
            "Make one with `magnet emulator create`, or set ANDROID_AVD_HOME."
        )
    return known[name]


def check_name(name: str) -> None:
    """Of an AVD or a snapshot, which becomes a file name and a word of a command."""
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot be a name. Use up to 100 of A-Z, a-z, 0-9, '_', '.' and '-', "
            "starting with a letter or digit."
        )


def system_image(api: int) -> str:
    """The Google APIs image, since the Play Store one refuses `adb root`."""
    abi = "arm64-v8a" if platform.machine().lower() in ("arm64", "aarch64") else "x86_64"
    return f"system-images;android-{api};google_apis;{abi}"


def create_avd(sdk: Sdk, name: str = DEFAULT_NAME, api: int = DEFAULT_API) -> bool:
    """Make a Pixel 6, downloading what it needs. False if it was there: nothing is overwritten."""
    check_name(name)
    image = system_image(api)
    sdk.avd_home.mkdir(parents=True, exist_ok=True)
    with FileLock(sdk.avd_home / ".magnet.lock"):
        if (sdk.avd_home / f"{name}.ini").exists():
            found = find_avd(sdk, name)
            if (found.profile, found.image) == (PROFILE, image):
                return False
            raise InputError(
                f"The AVD {name} exists as {found.profile or 'another device'} with "
                f"{found.image or 'no image'}, and is left alone. Choose another name, "
                f"or remove it with `avdmanager delete avd -n {name}`."
            )
        if (leftover := sdk.avd_home / f"{name}.avd").exists():
            raise InputError(f"{leftover} is in the way. Move it, or choose another name.")
        install(sdk, "emulator", "platform-tools", image)
        arguments = "create", "avd", "--name", name, "--package", image, "--device", PROFILE
        said = sdk.run("avdmanager", *arguments, seconds=_CREATE_SECONDS)
        if not (sdk.avd_home / f"{name}.ini").exists():
            raise failure(f"avdmanager did not create {name} in {sdk.avd_home}", said)
        _connect_keyboard(find_avd(sdk, name))
    return True


def prepare_window(avd: Avd) -> None:
    """Without a hardware keyboard, the window ignores the computer's keys and its own Back button.

    Only magnet's own AVD is changed, and only if it has no snapshot, which would no longer load.
    """
    config = avd.folder / "config.ini"
    if properties(config).get(_KEYBOARD, "").lower() in ("yes", "true", "1"):
        return
    if avd.name == DEFAULT_NAME and not avd.snapshots():
        _connect_keyboard(avd)
    else:
        logger.warning(
            "Your keyboard and the Back button will do nothing in the window of {}. To use them, "
            "set {}=yes in {}, start it again, and save any snapshots again.",
            avd.name,
            _KEYBOARD,
            config,
        )


def _connect_keyboard(avd: Avd) -> None:
    """avdmanager leaves it out, unlike Android Studio."""
    config = avd.folder / "config.ini"
    lines = config.read_bytes().splitlines()
    kept = [line for line in lines if line.partition(b"=")[0].strip() != _KEYBOARD.encode()]
    replace_file(config, b"\n".join([*kept, f"{_KEYBOARD}=yes\n".encode()]))


def _read(pointer: Path) -> Avd:
    named = properties(pointer).get("path")
    folder = Path(named) if named and Path(named).is_dir() else pointer.with_suffix(".avd")
    config = properties(folder / "config.ini")
    image = ";".join(re.findall(r"[^/\\]+", config.get("image.sysdir.1", "")))
    return Avd(pointer.stem, folder, config.get("hw.device.name", ""), image)
