"""An order is paid when it is placed, and is then either shipped or cancelled."""

from fastapi import APIRouter, Depends, HTTPException
from pydantic import BaseModel, Field

from minishop import payments
from minishop.accounts import CurrentUser, require_admin
from minishop.products import find_product
from minishop.store import Order, User, store

router = APIRouter(prefix="/orders", tags=["orders"])


class NewOrder(BaseModel):
    product_id: int
    quantity: int = Field(gt=0)


class Refund(BaseModel):
    amount: int = Field(gt=0, description="In cents")


def find_order(order_id: int, user: User) -> Order:
    order = store.orders.get(order_id)
    if order is None or not (user.is_admin or order.customer_id == user.id):
        raise HTTPException(404, "No such order")
    return order


@router.post("", status_code=201)
async def buy(body: NewOrder, user: CurrentUser) -> Order:
    product = find_product(body.product_id)
    total = product.price * body.quantity
    if product.stock < body.quantity:
        raise HTTPException(409, "Not enough in stock")
    if not await payments.charge(total):
        raise HTTPException(402, "The card was declined")
    product.stock -= body.quantity
    order = Order(len(store.orders) + 1, user.id, product.id, body.quantity, paid=total)
    store.orders[order.id] = order
    return order


@router.get("/{order_id}")
async def get_order(order_id: int, user: CurrentUser) -> Order:
    return find_order(order_id, user)


@router.post("/{order_id}/refunds", status_code=201)
async def refund(order_id: int, body: Refund, user: CurrentUser) -> Order:
    """Gives back part or all of what was paid."""
    order = find_order(order_id, user)
    if order.status == "cancelled":
        raise HTTPException(409, "A cancelled order is already refunded")
    if body.amount > order.paid:
        raise HTTPException(422, "The refund is more than was paid")
    order.refunded_total += body.amount
    return order


@router.post("/{order_id}/ship", dependencies=[Depends(require_admin)])
async def ship(order_id: int, user: CurrentUser) -> Order:
    order = find_order(order_id, user)
    if order.status != "paid":
        raise HTTPException(409, f"The order is already {order.status}")
    order.status = "shipped"
    return order


@router.post("/{order_id}/cancel")
async def cancel(order_id: int, user: CurrentUser) -> Order:
    """Gives back the rest of the money, and puts the items back in stock."""
    order = find_order(order_id, user)
    if order.status == "cancelled":
        raise HTTPException(409, f"The order is already {order.status}")
    order.status = "cancelled"
    order.refunded_total = order.paid
    find_product(order.product_id).stock += order.quantity
    return order
