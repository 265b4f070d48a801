import unittest

import orders


class OrdersTest(unittest.TestCase):
    def test_a_new_order_has_no_refund(self):
        self.assertEqual(orders.new_order(1, 5)["refunded"], 0)

    def test_a_receipt_names_the_price(self):
        self.assertEqual(orders.receipt(orders.new_order(1, 5)), "paid 5")
