"""A small shop: products, orders, refunds."""
