"""Every way to name a type of the shop fixture, and mistakes that must not type-check."""

import acme_shop as shop
import pulumi
from acme_shop import outputs, storage
from acme_shop._inputs import ShelfRowArgsDict
from acme_shop.storage.bin import Bin

row: ShelfRowArgsDict = {"row_height": 1}
shelf = shop.Shelf("a", label="a", rows=[row, shop.ShelfRowArgs(row_height=2)])
first: storage.Bin = Bin("b", storage.BinArgs(capacity=shelf.width))
second = shop.storage.Bin("c", lid=first.lid)

light: pulumi.Output[outputs.ShelfLight | None] = shelf.light
retries: int = shop.config.max_retries
serial: str = shop.get_shelf(label="a", filters=[{"field_name": "f"}]).serial_number

shop.Shelf("d", serial_number="s")  # type: ignore[call-overload]
shop.ShelfArgs()  # type: ignore[call-arg]
tall: ShelfRowArgsDict = {"row_height": "tall"}  # type: ignore[typeddict-item]
shop.get_shelf(label=shelf.label)  # type: ignore[arg-type]
missing = shop.storage.Shelf  # type: ignore[attr-defined]
