"""Plumbing for the regression tests in this folder. Written by rook; needs only Python 3.9.

It starts the app, sends a test's steps, reads the app's state after each, and gives rules JSON
values with exact numbers. ROOK_BASE_URL names an app that is already running, and `env.NAME` in a
test is the variable ROOK_ENV_NAME.
"""
