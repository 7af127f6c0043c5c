# Objects with statuses of their own, and with members that hold a pet's id by chance.
openapi: 3.0.3
info: {title: Pets, version: '1'}
paths:
  /pets:
    post:
      operationId: addPet
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}
      responses: {'201': {description: It is added., content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}}
  /users:
    post:
      operationId: addUser
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/User'}}}}
      responses: {'201': {description: It is added., content: {application/json: {schema: {$ref: '#/components/schemas/User'}}}}}
  /orders:
    post:
      operationId: addOrder
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}
      responses: {'201': {description: It is added., content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}}
components:
  schemas:
    Pet:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
        status: {type: string}
    User:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
        phone: {type: string}
        carpet: {type: integer}
        petCount: {type: integer}
    Order:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
        status: {type: string}
        quantity: {type: integer}
        petId: {type: integer}
