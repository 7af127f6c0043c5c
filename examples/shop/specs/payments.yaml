openapi: 3.0.3
info: {title: Payments, version: "1"}
paths:
  /charges:
    post:
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Charge"}
      responses:
        "201":
          description: The customer was charged.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Charge"}
components:
  schemas:
    Charge:
      type: object
      required: [customer, cents]
      properties:
        id: {type: string, readOnly: true}
        customer: {type: string}
        cents: {type: integer, minimum: 1}
