def test_an_email_signs_up_once(visitor):
    body = {"email": "once@example.test"}
    assert visitor.post("/signup", json=body).status_code == 201
    assert visitor.post("/signup", json=body).status_code == 409


def test_a_wrong_password_is_refused(visitor):
    body = {"email": "admin@minishop.test", "password": "wrong"}
    assert visitor.post("/login", json=body).status_code == 401


def test_an_unknown_token_is_refused(visitor):
    assert visitor.get("/orders/1", headers={"Authorization": "Bearer x"}).status_code == 401


def test_only_the_admin_creates_products(customer):
    body = {"name": "Mug", "price": 800, "stock": 5}
    assert customer.post("/products", json=body).status_code == 403


def test_the_api_describes_itself(visitor):
    assert "/orders/{order_id}/refunds" in visitor.get("/openapi.json").json()["paths"]
