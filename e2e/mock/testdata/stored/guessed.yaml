# The release guessed other ids, and other lists, for these collections.
openapi: 3.1.0
paths:
  /items:
    get: {responses: &any {200: {content: {application/json: {schema: {}}}}}}
    post: &create {requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Named"}}}}, responses: *any}
  /items/{item_id}:
    get: {responses: *any}
    delete: {responses: *any}
  /users/{user_id}/items:
    get: {responses: *any}
    post: *create
  /users/{user_id}/items/{item_id}:
    get: {responses: *any}
  /v1/shelves:
    post:
      parameters: [{name: shelfId, in: query, schema: {type: string}}]
      requestBody: &named {content: {application/json: {schema: {$ref: "#/components/schemas/Named"}}}}
      responses: {200: *named}
  /v1/shelves/{shelf}:
    get: {responses: {200: *named}}
  /v1/{parent}/books:
    parameters: [{name: parent, in: path, required: true, schema: {type: string, pattern: "shelves/[^/]+"}}]
    get: {responses: {200: {content: {application/json: {schema: {items: {$ref: "#/components/schemas/Named"}}}}}}}
    post: {requestBody: *named, responses: {200: *named}}
  /boxes/create:
    post:
      parameters: [{name: Idempotency-Key, in: header, schema: {type: string}}]
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {properties: {Image: {type: string}}}}}}
      responses: {201: {content: {application/json: {schema: {properties: {Id: {type: string}}}}}}}
  /boxes/json:
    get: {responses: {200: {content: {application/json: {schema: {items: {$ref: "#/components/schemas/Box"}}}}}}}
  /boxes/{id}/json:
    get: {responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/Box"}}}}}}
components:
  schemas:
    Named: {properties: {name: {type: string}, note: {type: string}}}
    Box: {properties: {Id: {type: string}, Image: {type: string}}}
