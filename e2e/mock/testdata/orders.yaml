# A small API for the tests of check. Orders take no key, and payments take one.
openapi: 3.0.3
info: {title: Shop API, version: "1"}
servers: [{url: "https://shop.example/v1"}]
paths:
  /orders:
    post:
      operationId: placeOrder
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                note: {type: string}
                product: {type: string, description: The ID or name of a product.}
      responses: {"201": {$ref: "#/components/responses/Order"}, default: {$ref: "#/components/responses/Error"}}
    get:
      operationId: listOrders
      responses:
        "200":
          description: The orders.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Order"}}}}
  /orders/{id}:
    get:
      operationId: getOrder
      parameters: [&id {name: id, in: path, required: true, schema: {type: string}}]
      responses: {"200": {$ref: "#/components/responses/Order"}, default: {$ref: "#/components/responses/Error"}}
  /orders/{id}/wrap:
    post:
      operationId: wrapOrder
      parameters: [*id]
      responses: {"200": {$ref: "#/components/responses/Order"}}
  /payments:
    post:
      operationId: pay
      parameters: [{name: X-Idempotency-Key, in: header, schema: {type: string}}]
      responses:
        "201":
          description: The payment.
          content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}
components:
  schemas:
    Order:
      type: object
      required: [id]
      properties:
        id: {type: string}
        note: {type: string}
        wrapped: {type: boolean, default: false}
        product: {type: object, properties: {id: {type: integer}, name: {type: string}}}
        labels: {type: object, additionalProperties: {type: string}, example: {gift: "no"}}
  responses:
    Order:
      description: The order.
      content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}
    Error:
      description: What went wrong.
      content:
        application/json:
          schema:
            type: object
            required: [code, status, trouble]
            properties: {code: {type: string}, status: {type: integer}, trouble: {type: string, enum: [shop]}}
