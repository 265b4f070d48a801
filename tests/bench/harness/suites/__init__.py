"""Each suite has `run`, which stores raw results, and `report`, which presents them."""
