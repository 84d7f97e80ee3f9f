"""Android virtual devices: create, start, share and stop them."""
