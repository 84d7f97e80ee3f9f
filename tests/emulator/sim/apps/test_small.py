from tests.emulator.sim.user import BACK


def test_the_shutter_stores_one_picture(user):
    user.open("Camera")
    user.tap("Shutter")
    assert len(list(user.state.storage.path("/sdcard/Pictures").glob("*.jpg"))) == 1


def test_the_dialer_opens_the_contact_editor_and_gets_the_screen_back(user):
    user.open("Phone")
    user.tap("Create new contact")
    assert user.nodes("First name")
    user.phone.key(BACK)
    assert user.phone.foreground[0] == "com.google.android.dialer"
