// Every way to name a type of the shop fixture, and mistakes that must not type-check.

import * as shop from "@acme/shop-sdk";
import * as storage from "@acme/shop-sdk/storage";
import type { input } from "@acme/shop-sdk/types";
import type * as outputs from "@acme/shop-sdk/types/output";
import type * as pulumi from "@pulumi/pulumi";

const row: shop.types.input.ShelfRow = { rowHeight: 1 };
const lid: input.storage.BinLid = { hingeSide: "left" };
const args: shop.storage.BinArgs = { lid };
const shelf: shop.Shelf = new shop.Shelf("a", { label: "a", rows: [row] });
const bin: shop.storage.Bin = new storage.Bin("b", { ...args, capacity: shelf.slots });

export const read: pulumi.Output<outputs.storage.BinLid | undefined> = bin.lid;
export const retries: number = shop.config.maxRetries;
export const proxy: outputs.config.Proxy | undefined = shop.config.proxy;
export const state: shop.ShelfState = { serialNumber: "s" };

// @ts-expect-error: the label is required
new shop.Shelf("c", {});
// @ts-expect-error: an output is no input
new shop.Shelf("d", { label: "d", serialNumber: "s" });
// @ts-expect-error: a height is a number
new shop.Shelf("e", { label: "e", rows: [{ rowHeight: "tall" }] });
// @ts-expect-error: the plain form takes no Output
shop.getShelf({ label: shelf.label });
// @ts-expect-error: there is no such resource
shop.storage.Shelf;
