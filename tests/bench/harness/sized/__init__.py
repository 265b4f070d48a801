"""Each kind of input that rook reads, generated at any size."""
