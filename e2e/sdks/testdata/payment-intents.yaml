openapi: 3.0.3
info: {title: The one operation that node/checkout-service.js needs, version: "1"}
paths:
  /v1/payment_intents:
    post:
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}}
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: {$ref: "#/components/schemas/PaymentIntent"}
      responses:
        "200":
          description: It was made.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PaymentIntent"}
        default:
          description: The SDK tells an error by this member alone, and not by the status.
          content:
            application/json:
              schema:
                required: [error]
                properties:
                  error: {type: object, properties: {message: {type: string}}}
components:
  schemas:
    PaymentIntent:
      type: object
      properties:
        id: {type: string, readOnly: true}
        amount: {type: integer}
        currency: {type: string}
