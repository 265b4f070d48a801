"""A till's rules, with two mistakes: refunds are not added up, and a tip may be negative."""


class Refused(Exception):
    pass


def new_order(number, price):
    return {"id": number, "paid": price, "refunded": 0, "tips": 0}


def refund(order, amount):
    if amount > order["paid"]:
        raise Refused("more than was paid")
    order["refunded"] += amount


def tip(order, amount):
    order["tips"] += amount


def receipt(order):
    return f"paid {order['paid']}"
