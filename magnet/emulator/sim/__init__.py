"""A simulated Android phone that real adb connects to. It shares no code with what drives it.

It stands in for a Pixel 6 emulator with Android 13, and speaks the adb daemon's protocol, so adb
and uiautomator2 drive it as they would a real phone. No Android code runs in it, and it has not
been compared with a real emulator. Start reading at `simulator.py`.

    magnet emulator sim --port 5600 --drift appearance:3
    adb connect 127.0.0.1:5600

    with SimulatedPhone(drift="appearance:3") as phone:  # threads in this process
        phone.fault("http-500")
    with launch() as phone:  # a child process that ends with its parent
        print(phone.address)

It listens on loopback only, without authentication. It starts no process on the host, and no path
or SQL statement reaches outside its folder, which is temporary unless one is named. `getprop
ro.magnet.simulated` is 1. Given a console port and an adb server's port, it appears as an emulator,
with `sms send` and snapshots; `python -m magnet.emulator.sim --help` lists those options.

Each app keeps its data where AndroidWorld's judges look for the real app's. Further packages have
storage but no screens, so that every AndroidWorld task can be set up and judged.

It is awkward on purpose, in the ways that real phones are:

- Emoji read back as dots, and `input text` takes only ASCII and turns `%s` into a space.
- `uiautomator dump` is killed while uiautomator2's server lives, and `adb root` ends that server.
- Setting the clipboard shows its text for some seconds.
- A mode from `appops set` is lost at a restart, unless `appops write-settings` followed it.
- `pm` knows no labels, and `dumpsys window windows` does not name the focus.
- Every app logs what is typed into it, even a password.
- `getevent` reports only what `sendevent` sent to the touch panel (`/dev/input/event1`) or to the
  keys (`/dev/input/event12`), and nothing from `input` or uiautomator2.

`adb shell sim` prints the usage of the one command that no real phone has. For example:

    sim drift workflow:1            redesign the apps
    sim delays splash:5000,dump:300 slow the phone down, as MAGNET_SIM_DELAYS does
    sim dialog permission           interrupt with a dialog
    sim clock stop 2023-10-15T15:34 hold the clock, so that screens can be compared
    sim actions                     list the inputs that have arrived
    sim fault http-500 2 click      fail the next two requests that hold "click": see `FaultKind`
    sim fault crash PACKAGE touch 3 crash an app at its third touch from now, or at its `start`

With `once` after it, a crash strikes only the first time that the command is given, so a retry
passes.
"""

from magnet.emulator.sim.delays import Delays
from magnet.emulator.sim.drift import Drift
from magnet.emulator.sim.faults import FaultKind
from magnet.emulator.sim.process import LaunchedPhone, launch, serve
from magnet.emulator.sim.simulator import SimulatedPhone, StartError

__all__ = [
    "Delays",
    "Drift",
    "FaultKind",
    "LaunchedPhone",
    "SimulatedPhone",
    "StartError",
    "launch",
    "serve",
]
