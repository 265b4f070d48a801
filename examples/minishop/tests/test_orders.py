def stock_of(client, product):
    return client.get(f"/products/{product['id']}").json()["stock"]


def test_buying_charges_the_total_and_takes_from_stock(customer, product, order):
    assert order["paid"] == 1600
    assert stock_of(customer, product) == 3


def test_cannot_buy_more_than_is_in_stock(customer, product):
    response = customer.post("/orders", json={"product_id": product["id"], "quantity": 6})
    assert response.status_code == 409


def test_a_declined_card_leaves_the_stock_alone(admin, customer):
    piano = admin.post("/products", json={"name": "Piano", "price": 2_000_000, "stock": 1}).json()
    response = customer.post("/orders", json={"product_id": piano["id"], "quantity": 1})
    assert response.status_code == 402
    assert stock_of(customer, piano) == 1


def test_an_order_is_hidden_from_other_customers(other_customer, order):
    assert other_customer.get(f"/orders/{order['id']}").status_code == 404


def test_partial_refunds_add_up(customer, order):
    customer.post(f"/orders/{order['id']}/refunds", json={"amount": 300})
    response = customer.post(f"/orders/{order['id']}/refunds", json={"amount": 200})
    assert response.json()["refunded_total"] == 500


def test_cannot_refund_more_than_was_paid(customer, order):
    response = customer.post(f"/orders/{order['id']}/refunds", json={"amount": 1601})
    assert response.status_code == 422


def test_cancelling_refunds_and_restocks(customer, product, order):
    cancelled = customer.post(f"/orders/{order['id']}/cancel").json()
    assert (cancelled["status"], cancelled["refunded_total"]) == ("cancelled", 1600)
    assert stock_of(customer, product) == 5


def test_a_cancelled_order_is_final(admin, customer, order):
    path = f"/orders/{order['id']}"
    customer.post(f"{path}/cancel")
    assert customer.post(f"{path}/cancel").status_code == 409
    assert customer.post(f"{path}/refunds", json={"amount": 1}).status_code == 409
    assert admin.post(f"{path}/ship").status_code == 409


def test_only_the_admin_ships(admin, customer, order):
    assert customer.post(f"/orders/{order['id']}/ship").status_code == 403
    assert admin.post(f"/orders/{order['id']}/ship").json()["status"] == "shipped"
