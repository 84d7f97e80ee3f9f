"""The phone's shell. It interprets everything itself and starts no process on the host.

Start with `interpreter.py`. It has quoting, variables, `$(…)`, globs, pipes, redirection, `&&`,
`if`, `for` and `set -e`, but no `while`, `&`, here-documents or arithmetic. Each command has only
its common options, and says so when it meets another. To add a command, list it in a module's
`PROGRAMS`.
"""
