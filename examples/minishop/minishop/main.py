"""The ASGI app: `uvicorn minishop.main:app`."""

from fastapi import FastAPI

from minishop import accounts, orders, products

app = FastAPI(title="Minishop", version="1.0.0")
app.include_router(accounts.router)
app.include_router(products.router)
app.include_router(orders.router)


@app.get("/health")
async def health() -> dict[str, str]:
    return {"status": "ok"}
