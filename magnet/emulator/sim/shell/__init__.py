"""The phone's shell. It interprets everything itself and starts no process on the host."""
