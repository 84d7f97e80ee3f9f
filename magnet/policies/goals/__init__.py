"""Read values out of goals, and put them into the forms that apps want."""
