"""What to buy for a quote, in the packs that suppliers sell."""

from collections import defaultdict
from decimal import ROUND_CEILING, Decimal
from typing import NamedTuple

from nexus.domain.estimating.catalogue import Item
from nexus.domain.estimating.quote import Quote
from nexus.domain.money import cents


class Order(NamedTuple):
    item: Item
    needed: Decimal
    """In the item's own unit, with waste."""
    packs: Decimal
    cost: Decimal


def order_list(quote: Quote) -> list[Order]:
    """Each item once, rounded up to whole packs after all its lines are added together."""
    needs: defaultdict[tuple[Item, Decimal], Decimal] = defaultdict(Decimal)
    for line in quote.lines:
        if line.build_up and line.quantity and line.amount is not None:
            for material in line.build_up.materials:
                if material.item:
                    needs[material.item, material.net_cost] += line.quantity * material.gross_quantity
    orders = []
    for (item, net_cost), needed in needs.items():
        if needed > 0:
            # A third of a length, taken three times, must not become two lengths.
            packs = round(needed / item.pack_size, 9).to_integral_value(ROUND_CEILING)
            orders.append(Order(item, needed, packs, cents(packs * item.pack_size * net_cost)))
    return sorted(orders, key=lambda order: (order.item.supplier, order.item.group, order.item.code))
