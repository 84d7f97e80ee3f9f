"""The widget kit, layout, renderer and accessibility dump of the simulated phone."""
