openapi: 3.0.3
info: {title: Mail, version: "1"}
paths:
  /messages:
    post:
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Message"}
      responses:
        "201":
          description: The message was sent.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Message"}
components:
  schemas:
    Message:
      type: object
      required: [to, text]
      properties:
        id: {type: string, readOnly: true}
        to: {type: string}
        text: {type: string}
