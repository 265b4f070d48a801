"""Measures rook on the bug bench, beside its peers."""
