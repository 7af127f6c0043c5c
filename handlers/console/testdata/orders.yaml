# A collection with one list, one with a list under each order, and two singletons side by side.
openapi: 3.0.3
info: {title: Orders, version: '1'}
paths:
  /orders:
    post: &create
      requestBody: &body {content: {application/json: {schema: {$ref: '#/components/schemas/Item'}}}}
      responses: {'201': &item {description: It is stored., content: {application/json: {schema: {$ref: '#/components/schemas/Item'}}}}}
  /orders/{id}/refunds:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    post: *create
  /profile: &singleton
    get: {responses: {'200': *item}}
    put: {requestBody: *body, responses: {'200': *item}}
  /theme: *singleton
components:
  schemas:
    Item:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
        status: {type: string}
