# Each write takes a form in another way.
openapi: 3.0.3
info: {title: Forms, version: '1'}
paths:
  /pets:
    post:
      operationId: addPet
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Note'}}
          application/x-www-form-urlencoded: {schema: {$ref: '#/components/schemas/Note'}}
      responses: {'204': {description: It is added.}}
  /notes:
    post:
      operationId: addNote
      parameters: [{name: Idempotency-Key, in: header, schema: {type: string}}]
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {$ref: '#/components/schemas/Note'}}}}
      responses: {'201': {description: The note., content: {application/json: {schema: {$ref: '#/components/schemas/Note'}}}}}
  /pings:
    post:
      operationId: ping
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {type: object, properties: {}}}}}
      responses: {'204': {description: It has no field.}}
components:
  schemas:
    Note:
      type: object
      properties:
        text: {type: string, example: Hello}
        tags: {type: array, items: {type: string}}
        lines: {type: array, items: {type: string}, example: not a list}
        author: {type: object, properties: {name: {type: string}}}
