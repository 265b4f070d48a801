"""The other tools, driven from the same models as rook."""
