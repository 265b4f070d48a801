"""Serves a module's public functions on loopback, so that rook's engine can call them.

It needs only Python 3.9, and runs in the sandbox from a copy of the repo.
"""
