"""The catalogue."""

from fastapi import APIRouter, Depends, HTTPException
from pydantic import BaseModel, Field

from minishop.accounts import require_admin
from minishop.store import Product, store

router = APIRouter(prefix="/products", tags=["products"])


class NewProduct(BaseModel):
    name: str = Field(min_length=1)
    price: int = Field(gt=0, description="In cents")
    stock: int = Field(ge=0)


def find_product(product_id: int) -> Product:
    product = store.products.get(product_id)
    if product is None:
        raise HTTPException(404, "No such product")
    return product


@router.post("", status_code=201, dependencies=[Depends(require_admin)])
async def create_product(body: NewProduct) -> Product:
    product = Product(len(store.products) + 1, body.name, body.price, body.stock)
    store.products[product.id] = product
    return product


@router.get("/{product_id}")
async def get_product(product_id: int) -> Product:
    return find_product(product_id)
