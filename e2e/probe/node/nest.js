// A shop behind @node-idempotency/nestjs, set up as its README says. It prints its URL.
// Node runs no decorators, so they are called as functions.
import "reflect-metadata";
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { Controller, Get, Module, Post, Req } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import { Idempotent, NodeIdempotencyModule } from "@node-idempotency/nestjs";

const lists = { orders: [], invoices: [] };

class Shop {
  async create(request) {
    await setTimeout(50); // the database
    const made = { ...request.body, id: randomUUID(), owner: request.get("X-User") };
    lists[request.params.collection].push(made);
    return made;
  }

  list(request) {
    return lists[request.params.collection];
  }
}

function decorate(method, ...decorators) {
  Req()(Shop.prototype, method, 0);
  Reflect.decorate(decorators, Shop.prototype, method, Object.getOwnPropertyDescriptor(Shop.prototype, method));
}
decorate("create", Post(":collection"), Idempotent());
decorate("list", Get(":collection"));
Controller()(Shop);

class App {}
Module({ imports: [NodeIdempotencyModule.forRootAsync({ storage: { adapter: "memory" } })], controllers: [Shop] })(App);

const app = await NestFactory.create(App, { logger: ["error"] });
await app.listen(0, "127.0.0.1");
console.log(await app.getUrl());
