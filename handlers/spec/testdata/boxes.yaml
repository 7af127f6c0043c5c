openapi: 3.0.3
info: {title: Boxes, version: "1"}
paths:
  /boxes:
    get:
      operationId: listBoxes
      parameters:
        - {name: room, in: query, required: true, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100}}
        - {name: open, in: query, schema: {type: boolean}}
        - {name: size, in: query, schema: {type: array, items: {type: integer}}}
        - {name: Idempotency-Key, in: header, required: true, schema: {type: string}}
      responses: {"200": {description: The boxes.}}
    post:
      operationId: createBox
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Box"}}}
      responses: {"201": {description: The box.}}
  /boxes/{id}:
    patch:
      operationId: updateBox
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              x-changed-by: {size: growBox}
              properties: {name: {type: string}}
      responses:
        "200":
          description: The box.
          content: {application/json: {schema: {$ref: "#/components/schemas/Box"}}}
  /boxes/{id}/grow:
    post:
      operationId: growBox
      requestBody:
        content: {application/json: {schema: {type: object, additionalProperties: false}}}
      responses: {"202": {description: Accepted.}}
components:
  schemas:
    Box:
      type: object
      additionalProperties: false
      required: [name, size]
      properties:
        name: {type: string, minLength: 1, maxLength: 8}
        size: {type: integer, minimum: 1, maximum: 100}
        color: {type: string, enum: [red, blue], default: red}
        items:
          type: array
          items:
            type: object
            additionalProperties: false
            properties: {count: {type: integer, minimum: 0, maximum: 1000000000000000000}}
