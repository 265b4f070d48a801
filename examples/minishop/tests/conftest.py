import uuid

import pytest
from fastapi.testclient import TestClient

from minishop.accounts import ADMIN, ADMIN_PASSWORD
from minishop.main import app


def signed_in(path, body):
    token = TestClient(app).post(path, json=body).json()["token"]
    return TestClient(app, headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def visitor():
    return TestClient(app)


@pytest.fixture
def admin():
    return signed_in("/login", {"email": ADMIN.email, "password": ADMIN_PASSWORD})


@pytest.fixture
def customer():
    return signed_in("/signup", {"email": f"{uuid.uuid4()}@example.test"})


@pytest.fixture
def other_customer():
    return signed_in("/signup", {"email": f"{uuid.uuid4()}@example.test"})


@pytest.fixture
def product(admin):
    return admin.post("/products", json={"name": "Mug", "price": 800, "stock": 5}).json()


@pytest.fixture
def order(customer, product):
    return customer.post("/orders", json={"product_id": product["id"], "quantity": 2}).json()
