"""Stands in for the payment provider. Amounts are in cents."""

import asyncio

CARD_LIMIT = 1_000_000
ROUND_TRIP_SECONDS = 0.002


async def charge(amount: int) -> bool:
    """Charges the customer's card, and says whether the provider accepted."""
    await asyncio.sleep(ROUND_TRIP_SECONDS)
    return amount <= CARD_LIMIT
