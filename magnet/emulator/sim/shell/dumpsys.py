"""`dumpsys`: the lines of each report that clients look for."""

from magnet.emulator.sim.processes import component
from magnet.emulator.sim.shell.apps import tasks
from magnet.emulator.sim.shell.call import Call, CommandError, Program
from magnet.emulator.sim.system import System


def dumpsys(call: Call) -> None:
    system, phone = call.system, call.system.phone
    width, height = phone.size
    match call.args:
        case ["window", "windows"]:  # Newer Android leaves the focus out of this one.
            call.print("WINDOW MANAGER WINDOWS (dumpsys window windows)")
        case ["window", *_]:
            call.print(*_window(system))
        case ["activity", *section]:
            call.print(*_activity(system, "".join(section[:1])))
        case ["display"]:
            call.print(
                f"  mViewports=[DisplayViewport{{type=INTERNAL, valid=true, displayId=0, "
                f"orientation={phone.rotation}, deviceWidth={width}, deviceHeight={height}}}]"
            )
        case ["input"]:
            frame = f"[0, 0, {width}, {height}]"
            call.print(
                f"  Viewport INTERNAL: displayId=0, orientation={phone.rotation}, "
                f"logicalFrame={frame}, physicalFrame={frame}"
            )
        case ["input_method"]:
            call.print(
                f"  mCurMethodId={system.state.settings.get('secure', 'default_input_method')}",
                f"  mInputShown={str(phone.keyboard_shown).lower()}",
            )
        case ["power"]:
            call.print(f"  mWakefulness={'Awake' if system.inputs.screen_on else 'Asleep'}")
        case ["battery"]:
            call.print(
                "Current Battery Service state:",
                "  AC powered: true",
                "  level: 100",
                "  scale: 100",
            )
        case ["SurfaceFlinger", "--display-id"]:
            call.print("Display 4619827259835644672 (HWC display 0): port=0 pnpId=GGL")
        case ["package", package] if package in system.packages():
            call.print(
                "Packages:",
                f"  Package [{package}]:",
                "    versionCode=1 targetSdk=33",
                "    versionName=1.0",
                "      runtime permissions:",
                *(
                    f"        {permission}: granted=true"
                    for permission in sorted(system.permissions.get(package, ()))
                ),
            )
        case ["package", package]:
            call.print(f"Unable to find package: {package}")
        case _:
            raise CommandError(f"Can't find service: {' '.join(call.args)}", 0)


def _window(system: System) -> list[str]:
    phone = system.phone
    locked = str(phone.locked).lower()
    task = next(iter(tasks(system)))
    focus = "NotificationShade" if phone.locked else "/".join(phone.foreground)
    return [
        f"    mShowingDream=false mDreamingLockscreen={locked}",
        "    KeyguardStateMonitor",
        f"      mIsShowing={locked}",
        f"  mCurrentFocus=Window{{1a2b3c u0 {focus}}}",
        f"  mFocusedApp=ActivityRecord{{4d5e6f u0 {component(*phone.foreground)} t{task}}}",
        f"    mCurrentRotation=ROTATION_{phone.rotation * 90}",
    ]


def _activity(system: System, section: str) -> list[str]:
    running = [(number, component(*task)) for number, task in tasks(system).items()]
    if section == "recents":
        return [
            f"  * Recent #{index}: Task{{7a8b9c #{number} A={name}}}\n    id={number}"
            for index, (number, name) in enumerate(running)
        ]
    if section == "top":
        pids = system.phone.processes.pids
        return [
            f"  ACTIVITY {name} 4d5e6f pid={pids.get(name.partition('/')[0], 0)}"
            for _, name in reversed(running)
        ]
    number, name = running[0]
    return [f"    topResumedActivity=ActivityRecord{{4d5e6f u0 {name} t{number}}}"]


PROGRAMS: dict[str, Program] = {"dumpsys": dumpsys}
