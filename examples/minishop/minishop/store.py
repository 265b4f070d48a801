"""What the shop remembers. It lives in memory, so each start is an empty shop."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass
class User:
    id: int
    email: str
    is_admin: bool = False


@dataclass
class Product:
    id: int
    name: str
    price: int
    stock: int


@dataclass
class Order:
    id: int
    customer_id: int
    product_id: int
    quantity: int
    paid: int
    refunded_total: int = 0
    status: Literal["paid", "shipped", "cancelled"] = "paid"


@dataclass
class Store:
    users_by_email: dict[str, User] = field(default_factory=dict)
    users_by_token: dict[str, User] = field(default_factory=dict)
    products: dict[int, Product] = field(default_factory=dict)
    orders: dict[int, Order] = field(default_factory=dict)


store = Store()
