# An API that has each of the shapes that the mock knows.
openapi: 3.0.3
info: {title: Shop, version: "1"}
servers:
  - url: https://shop.example/{version}
    variables: {version: {default: v2}}
paths:
  /orders:
    post:
      operationId: createOrder
      parameters: [{name: Idempotency-Key, in: header, schema: {type: string}}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [item]
              properties: {item: {type: string}, quantity: {type: integer, minimum: 1}, labels: {type: object}}
      responses:
        "201":
          description: Made
          content:
            application/json:
              schema:
                type: object
                properties:
                  order: {$ref: "#/components/schemas/Order"}
                  job: {$ref: "#/components/schemas/Job"}
                  errors: {type: array, items: {type: string}, example: [never]}
        default: {$ref: "#/components/responses/Error"}
    get:
      operationId: listOrders
      parameters:
        - {name: page, in: query, schema: {type: integer, default: 1}}
        - {name: per_page, in: query, schema: {type: integer, default: 2}}
        - {name: item, in: query, schema: {type: string}}
      responses:
        "200":
          description: A page
          content:
            application/json:
              schema:
                type: object
                properties:
                  orders: {type: array, items: {$ref: "#/components/schemas/Order"}}
                  meta:
                    type: object
                    properties:
                      next_page: {type: integer, nullable: true, example: 7}
                      total: {type: integer, example: 99}
  /orders/{order_id}:
    parameters: [{name: order_id, in: path, required: true, schema: {type: integer}}]
    get:
      operationId: getOrder
      responses: &order
        "200":
          description: The order
          content:
            application/json:
              schema: {type: object, properties: {order: {$ref: "#/components/schemas/Order"}}}
        default: {$ref: "#/components/responses/Error"}
    patch:
      operationId: updateOrder
      parameters: [{name: If-Match, in: header, schema: {type: string}}]
      requestBody:
        content:
          application/merge-patch+json: {schema: {type: object}}
          application/json-patch+json: {schema: {type: array}}
      responses: *order
    delete:
      operationId: deleteOrder
      responses: {"204": {description: Gone}}
  /orders/{order_id}/cancel:
    post: {operationId: cancelOrder, responses: *order}
  /orders/{order_id}/notes:
    post:
      operationId: createNote
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: {type: object, properties: {BodyText: {type: string}, UniqueName: {type: string}, Pinned: {type: boolean}}}
      responses: &note
        "200":
          description: The note
          content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}
    get:
      operationId: listNotes
      parameters:
        - {name: cursor, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
      responses:
        "200":
          description: A page
          content:
            application/json:
              schema:
                type: object
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Note"}}
                  next_cursor: {type: string, example: more}
                  has_more: {type: boolean}
  /orders/{order_id}/notes/{sid}:
    get: {operationId: getNote, parameters: [{name: sid, in: path, schema: {type: string}}], responses: *note}
  /jobs/{id}:
    get:
      operationId: getJob
      responses:
        "200":
          description: The job
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
  /payments:
    post:
      operationId: createPayment
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [idempotency_key]
              properties: {idempotency_key: {type: string}, amount: {type: integer}, card_number: {type: string}}
      responses: &payment
        "200":
          description: The payment
          content: {application/json: {schema: {$ref: "#/components/schemas/Payment"}}}
    get:
      operationId: listPayments
      parameters:
        - {name: offset, in: query, schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer}}
      responses:
        "200":
          description: A page
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Payment"}}}}
  /payments/estimates:
    post: {operationId: estimatePayment, responses: *payment}
  /exports:
    post:
      operationId: createExport
      responses:
        "202":
          description: Begun
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
  /exports/{id}:
    get:
      operationId: getExport
      responses:
        "200":
          description: The export
          content: {application/json: {schema: {type: object, properties: {id: {type: string, format: uuid}, rows: {type: integer}}}}}
  /shelves/{name}:
    put:
      operationId: putShelf
      requestBody: &shelf
        description: The shelf
        content: {application/json: {schema: {type: object, properties: {name: {type: string}, height: {type: integer}}}}}
      responses: {"200": *shelf, "201": *shelf}
    get: {operationId: getShelf, responses: {"200": *shelf}}
  /sizes:
    get:
      operationId: listSizes
      responses:
        "200":
          description: All
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Size"}}
              example: [{slug: small}, {slug: large}]
  /sizes/{slug}:
    get:
      operationId: getSize
      responses: {"200": {description: The size, content: {application/json: {schema: {$ref: "#/components/schemas/Size"}}}}}
    delete: {operationId: deleteSize, responses: {"204": {description: Gone}}}
  /settings:
    get:
      operationId: getSettings
      responses:
        "200": &settings
          description: The settings
          content: {application/json: {schema: {type: object, properties: {currency: {type: string, default: EUR}, open: {type: boolean}}}}}
    patch: {operationId: updateSettings, requestBody: *settings, responses: {"200": *settings}}
components:
  securitySchemes:
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: "https://login.example/oauth/token", scopes: {}}}}
  responses:
    Error:
      description: An error
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties: {error: {type: object, properties: {code: {type: string}, message: {type: string}, field: {type: string}}}}
  schemas:
    Order:
      type: object
      required: [id, item, state, created_at, coupon, warehouse]
      properties:
        id: {type: integer}
        item: {type: string}
        quantity: {type: integer, default: 1}
        labels: {type: object, additionalProperties: {type: string}}
        state: {type: string, enum: [pending, ready, failed, cancelled]}
        created_at: {type: string, format: date-time, example: "2001-01-01T00:00:00Z"}
        updated_at: {type: string, format: date-time}
        carrier: {type: string, example: post}
        tracking: {type: string}
        coupon: {type: string, nullable: true}
        warehouse: {type: string, pattern: "^W[0-9]{3}$"}
    Job:
      type: object
      required: [id, status]
      properties:
        id: {type: string, example: job_4f9a8c2e71}
        status: {type: string, enum: [running, succeeded, failed]}
        resource_id: {type: string}
        url: {type: string, example: "https://shop.example/v2/jobs/1"}
        error: {type: object, properties: {message: {type: string}}}
    Note:
      type: object
      properties:
        sid: {type: string, pattern: "^NT[0-9a-f]{32}$"}
        order_id: {type: integer}
        body_text: {type: string}
        pinned: {type: boolean}
    Payment:
      type: object
      properties: {id: {type: string, example: pay_Zx81Kq02mN}, amount: {type: integer}}
    Size:
      type: object
      properties: {slug: {type: string}, litres: {type: integer, example: 5}}
