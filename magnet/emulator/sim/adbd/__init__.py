"""The servers that the host talks to: adbd and, behind it, uiautomator2."""
