// Copied into a project of its own. It applies its decorators by hand, so that it needs no compiler.
/* global console, fetch */
import { Body, ConflictException, Controller, Module, Post } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import { step } from "@order-once/idempotency";
import { idempotent } from "@order-once/idempotency/express";
import { ambient, pgStore } from "@order-once/idempotency/pg";
import pg from "pg";

const pool = ambient(new pg.Pool({ connectionString: process.env.DATABASE_URL }));
let tickets = 0;

class Bookings {
  async create({ seat }) {
    await pool.query("INSERT INTO booking VALUES ($1)", [seat]);
    if (seat === "taken") throw new ConflictException("Taken");
    return { seat, ticket: await step("ticket", { seat }, () => ++tickets) };
  }
}
Body()(Bookings.prototype, "create", 0);
Post()(Bookings.prototype, "create", Object.getOwnPropertyDescriptor(Bookings.prototype, "create"));
Controller("bookings")(Bookings);

class App {
  configure(consumer) {
    consumer.apply(idempotent({ store: pgStore(pool), scope: () => "ada" })).forRoutes(Bookings);
  }
}
Module({ controllers: [Bookings] })(App);

const app = await NestFactory.create(App, { logger: false });
await app.listen(0, "127.0.0.1");

async function book(key, seat) {
  const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
  const response = await fetch(`${await app.getUrl()}/bookings`, {
    method: "POST",
    headers,
    body: JSON.stringify({ seat }),
  });
  return [response.status, await response.text(), response.headers.get("Idempotent-Replayed")];
}
const answers = [await book("a", "1A"), await book("a", "1A"), await book("a", "2B")];
console.log(JSON.stringify([...answers, await book("b", "taken"), await book("b", "taken")]));
await Promise.all([app.close(), pool.end()]);
