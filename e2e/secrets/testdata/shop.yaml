openapi: 3.1.0
info: {title: Shop, version: "1"}
paths:
  /users:
    get:
      responses:
        "200": {description: All, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/User'}}}}}
    post:
      parameters: [{name: Idempotency-Key, in: header, schema: {type: string}}]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/NewUser'}}}}
      responses:
        "201": &user {description: One, content: {application/json: {schema: {$ref: '#/components/schemas/User'}}}}
  /users/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get: {responses: {"200": *user}}
  /key/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get: {responses: {"200": *user}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/User'}}}}
      responses: {"201": *user}
components:
  schemas:
    NewUser:
      type: object
      properties:
        name: {type: string}
        phrase: {anyOf: [{type: "null"}, {type: string, format: password}]}
        door_code: {type: string, format: password}
        cvv: {type: string, pattern: '^\d{3}$'}
    User:
      type: object
      properties:
        id: {type: string}
        name: {type: string}
        age: {type: integer}
        door_code: {type: string, format: password}
        answer: {type: string, writeOnly: true}
        logins:
          type: array
          items: {type: object, properties: {site: {type: string}, word: {type: string, writeOnly: true}}}
