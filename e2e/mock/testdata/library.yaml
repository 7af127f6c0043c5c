openapi: 3.1.0
info: {title: Library, version: "1"}
security: [{shelf: []}, {card: []}]
paths:
  /books:
    post:
      operationId: addBook
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
      responses: {201: {content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}}
    get:
      operationId: listBooks
      parameters:
        - {name: since_id, in: query, schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer}}
        - {name: archived, in: query, schema: {type: boolean}}
      responses: {200: {content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Book"}}}}}}
  /books/createMany:
    post:
      requestBody: {content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Book"}}}}}
      responses: {200: {content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Book"}}}}}}
  /books/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get:
      responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}}
    patch:
      parameters: [{name: If-Match, in: header, schema: {type: string}}]
      requestBody: {content: {application/merge-patch+json: {}, application/json-patch+json: {}}}
      responses: {204: {headers: {ETag: {required: true, schema: {type: string}}}}}
    put:
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses: {201: {content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}}
    delete:
      responses: {204: {}}
  /books/{id}/renew:
    post:
      operationId: renewBook
      parameters: [{name: If-Match, in: header, schema: {type: string}}]
      responses: {200: {content: {application/json: {schema: {required: [ok], properties: {ok: {type: boolean}}}}}}}
  /cards/{key}:
    put:
      operationId: putCard
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses: {200: {content: {application/json: {schema: {type: object}}}}}
  /readers:
    post:
      operationId: addReader
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Reader"}}}}
      responses: {201: {content: {application/json: {schema: {$ref: "#/components/schemas/Reader"}}}}}
    get:
      parameters:
        - {name: startIndex, in: query, schema: {type: integer, minimum: 1, default: 1}}
        - {name: count, in: query, schema: {type: integer}}
      responses:
        200:
          content:
            application/json:
              schema:
                required: [itemsPerPage]
                properties:
                  Resources: {type: array, items: {$ref: "#/components/schemas/Reader"}}
                  startIndex: {type: integer}
                  itemsPerPage: {type: integer, example: 10}
                  totalResults: {type: integer}
  /readers/{username}:
    parameters: [{name: username, in: path, required: true, schema: {type: string}}]
    get:
      responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/Reader"}}}}}
    delete:
      responses: {204: {}}
  /loans:
    post:
      operationId: lend
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Loan"}}}}
      responses: {201: {content: {application/json: {schema: {$ref: "#/components/schemas/Loan"}}}}}
    get:
      parameters:
        - {name: pageKey, in: query, schema: {type: string}}
        - {name: pageSize, in: query, schema: {type: integer}}
      responses:
        200:
          content:
            application/json:
              schema:
                required: [nextPageKey]
                properties:
                  loans: {type: array, items: {$ref: "#/components/schemas/Loan"}}
                  nextPageKey: {type: [string, "null"], example: abc}
  /fines:
    post:
      x-idempotency: true
      responses: {201: {content: {application/json: {schema: {properties: {id: {type: integer}}}}}}}
    put:
      operationId: issueFine
      x-onceplane: {role: create}
      responses: {201: {content: {application/json: {schema: {properties: {id: {type: integer}}}}}}}
    get:
      parameters:
        - {name: page, in: query, style: deepObject, schema: {properties: {size: {type: integer}, number: {type: integer}}}}
      responses:
        200:
          content:
            application/json:
              schema:
                properties:
                  data: {type: array, items: {properties: {id: {type: integer}}}}
                  links: {properties: {next: {type: string}}}
  /shelves:
    post:
      requestBody: {content: {application/json: {schema: {properties: {counts: {$ref: "#/components/schemas/Counts"}}}}}}
      responses:
        201:
          content:
            application/json:
              schema:
                required: [place]
                properties:
                  id: {type: integer}
                  place: {type: array, minItems: 2, prefixItems: [{type: integer}, {const: left}], items: {type: boolean}}
                  counts: {$ref: "#/components/schemas/Counts"}
  /rooms:
    get:
      parameters:
        - {name: pageable, in: query, required: true, schema: {properties: {page: {type: integer, minimum: 0}, size: {type: integer}}}}
      responses:
        200:
          content:
            "*/*":
              example: {content: [{id: 1}, {id: 2}, {id: 3}]}
              schema:
                properties:
                  content: {type: array, items: {properties: {id: {type: integer}}}}
                  number: {type: integer}
                  last: {type: boolean}
  /desks:
    get:
      parameters:
        - {name: offset, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
      responses:
        200:
          content:
            application/json:
              example: {records: [{id: 1}, {id: 2}, {id: 3}]}
              schema:
                properties:
                  records: {type: array, items: {properties: {id: {type: integer}}}}
                  offset: {type: string}
components:
  securitySchemes:
    shelf: {type: apiKey, in: header, name: X-Shelf}
    card: {type: apiKey, in: query, name: card}
  schemas:
    Book:
      required: [id, title, subtitle]
      properties:
        id: {type: integer, readOnly: true, example: 7}
        etag: {type: string, readOnly: true, example: abc}
        title: {type: string, example: Emma}
        subtitle: {type: [string, "null"], example: A novel}
        pages: {type: integer}
        archived: {type: boolean}
    Reader:
      properties:
        username: {type: string}
        name: {type: string}
    Counts: {type: object, patternProperties: {"^[a-z]{2}$": {type: integer}}, additionalProperties: false}
    Loan:
      properties:
        id: {type: string, readOnly: true}
        status: {type: string, enum: [pending, active], default: pending, readOnly: true}
