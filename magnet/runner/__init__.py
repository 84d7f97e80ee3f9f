"""Put the parts together: episodes, sweeps, recording, reports and the command line."""
