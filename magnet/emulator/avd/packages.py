"""Download packages of the Android SDK, without accepting a licence for the user.

Up to version 22, the command-line tools ask about the licence, and the answer given here is no.
From version 23, installing anything accepts it, so the user is given the command to run instead.
"""

from pathlib import Path

from loguru import logger

from magnet.device import DeviceError
from magnet.emulator.avd.failures import failure
from magnet.emulator.avd.sdk import Sdk, Tool, properties

_DOWNLOAD_SECONDS = 3600
# From this version, sdkmanager only forwards to `android`, which accepts licences without asking.
_FORWARDING = 23


def install(sdk: Sdk, *packages: str) -> None:
    """Those that are missing, named as sdkmanager names them."""
    missing = [package for package in packages if not sdk.has(package)]
    if not missing:
        return
    tool: Tool = "sdkmanager"
    arguments = ["--install", *missing]
    if _tools_version(sdk) >= _FORWARDING:
        # On Windows, the forwarding script would cut each name at its semicolons.
        tool, names = "android", [package.replace(";", "/") for package in missing]
        arguments = [f"--sdk={sdk.root}", "sdk", "install", *names]
        if not all(_is_accepted(sdk, package) for package in missing):
            raise DeviceError(
                "The SDK's licence is not accepted, and this version of its tools would accept it "
                "without asking you. If you agree to https://developer.android.com/studio/terms, "
                f'run: "{sdk.tool(tool)}" "{arguments[0]}" {" ".join(arguments[1:])}'
            )
    logger.warning("Downloading {} into {}. This takes minutes.", ", ".join(missing), sdk.root)
    # The status says little: it is 0 for a declined licence, and not 0 if only analytics failed.
    said = sdk.run(tool, *arguments, seconds=_DOWNLOAD_SECONDS, check=False)
    if not all(map(sdk.has, missing)):
        raise failure(f"{tool} did not install {', '.join(missing)}", said)


def _tools_version(sdk: Sdk) -> int:
    described = properties(Path(sdk.tool("sdkmanager")).parents[1] / "source.properties")
    major = described.get("Pkg.Revision", "").partition(".")[0]
    return int(major) if major.isdecimal() else 0


def _is_accepted(sdk: Sdk, package: str) -> bool:
    name = "android-sdk-arm-dbt-license" if package.endswith("arm64-v8a") else "android-sdk-license"
    return (sdk.root / "licenses" / name).is_file()
