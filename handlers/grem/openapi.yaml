openapi: 3.0.3
info:
  title: Onceplane, compatible with GREM
  version: '1'
  description: |
    A metered API at GREM's paths and with its rules for keys. The bodies are Onceplane's own, and **the tools give
    placeholders**. What is real is the ledger: `GET /api/v1/charges` shows what your retries would have cost. The bearer
    token is a sandbox's `GREM_API_KEY`.

    ## Retrying a write

    Send one `Idempotency-Key` with every attempt. It is private to the path and lives for 24 hours. Bodies are not
    compared, so a different request under a used key gets the first one's response.

    **†** marks our own choice, where GREM's documentation does not say.

    | The first attempt | Fault | A repeat | Charges |
    |---|---|---|---|
    | succeeded | `drop_after` | gets that response | 1 |
    | failed, or never arrived | `reject`, `drop_before` | runs | 1 |
    | is still running, also behind a 504 or 524 | `error_during` | gets 409 `idempotency_conflict` until the work ends | 1 |
    | got 502 `provider_error` | `provider_timeout` | is blocked for 15 minutes (with 409 †), and then runs. Read the list first | **2** |
    | got that 502 from `expressValuation` | `provider_timeout` | gets the finished valuation, found by the API key and the idempotency key † | 1 |
    | started a job that failed with `interrupted` | `fail_operation` with that `code` | runs | 0, then 1 |
    | started a job that failed in another way | `fail_operation` | gets the same job † | 0 |

    `createObject` and `createLead` are free, but their 502 blocks the key in the same way.

    ## What is ours

    These routes are Onceplane's own: `/planning/create`, `/drafts/create`, `/jobs/{id}`, `/charges`, and the lists of events,
    messages and uploads. So are all error codes but `idempotency_conflict` and `provider_error`. They are the cloud API's, in lower case.
security:
  - apiKey: []
tags:
  - {name: Tools, description: Each run that succeeds is charged.}
  - {name: Ledger, description: 'A page may be short, so keep paging until `nextCursor` is missing.'}
  - {name: Records, description: 'JSON objects of up to 64 KiB, stored as they are and free of charge.'}
paths:
  /api/v1/valuation/express:
    post:
      operationId: expressValuation
      tags: [Tools]
      summary: Value a property quickly
      description: A timeout frees the key, and a retry under it gets the finished valuation without a second charge.
      x-idempotency: {key: optional, dialect: metered}
      parameters: [{$ref: '#/components/parameters/Key'}, {$ref: '#/components/parameters/Prefer'}]
      requestBody: {$ref: '#/components/requestBodies/Property'}
      responses:
        '200': {$ref: '#/components/responses/Work'}
        '202': {$ref: '#/components/responses/Job'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/valuation/report:
    post:
      operationId: reportValuation
      tags: [Tools]
      summary: Write a valuation report
      x-idempotency: {key: optional, dialect: metered}
      parameters: [{$ref: '#/components/parameters/Key'}, {$ref: '#/components/parameters/Prefer'}]
      requestBody: {$ref: '#/components/requestBodies/ToolInput'}
      responses:
        '200': {$ref: '#/components/responses/Work'}
        '202': {$ref: '#/components/responses/Job'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/valuation/rental:
    post:
      operationId: rentalValuation
      tags: [Tools]
      summary: Estimate a rent
      x-idempotency: {key: optional, dialect: metered}
      parameters: [{$ref: '#/components/parameters/Key'}, {$ref: '#/components/parameters/Prefer'}]
      requestBody: {$ref: '#/components/requestBodies/ToolInput'}
      responses:
        '200': {$ref: '#/components/responses/Work'}
        '202': {$ref: '#/components/responses/Job'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/valuation/review:
    post:
      operationId: reviewValuation
      tags: [Tools]
      summary: Review a valuation
      x-idempotency: {key: optional, dialect: metered}
      parameters: [{$ref: '#/components/parameters/Key'}, {$ref: '#/components/parameters/Prefer'}]
      requestBody: {$ref: '#/components/requestBodies/ToolInput'}
      responses:
        '200': {$ref: '#/components/responses/Work'}
        '202': {$ref: '#/components/responses/Job'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/valuation/review/jobs/{id}/confirm:
    post:
      operationId: confirmReview
      tags: [Tools]
      summary: Confirm a review
      description: Free of charge. A key is ignored, and a repeat changes nothing.
      x-idempotency: {key: ignored}
      parameters: [{$ref: '#/components/parameters/ID'}]
      responses:
        '200': {$ref: '#/components/responses/Work'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/planning/create:
    post:
      operationId: createPlanning
      tags: [Tools]
      summary: Draw a floor plan
      x-idempotency: {key: optional, dialect: metered}
      parameters: [{$ref: '#/components/parameters/Key'}, {$ref: '#/components/parameters/Prefer'}]
      requestBody: {$ref: '#/components/requestBodies/ToolInput'}
      responses:
        '200': {$ref: '#/components/responses/Work'}
        '202': {$ref: '#/components/responses/Job'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/content/generate:
    post:
      operationId: generateContent
      tags: [Tools]
      summary: Write a listing
      x-idempotency: {key: optional, dialect: metered}
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/ToolInput'}
      responses:
        '200': {$ref: '#/components/responses/Work'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/flyer/create:
    post:
      operationId: createFlyer
      tags: [Tools]
      summary: Make a flyer
      x-idempotency: {key: optional, dialect: metered}
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/ToolInput'}
      responses:
        '200': {$ref: '#/components/responses/Work'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/photos/enhance:
    post:
      operationId: enhancePhoto
      tags: [Tools]
      summary: Enhance a photo
      description: Not listed in `/works`. After a 502, look in `/charges`.
      x-idempotency: {key: optional, dialect: metered}
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/ToolInput'}
      responses:
        '200': {$ref: '#/components/responses/Work'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/sites/create:
    post:
      operationId: createSite
      tags: [Tools]
      summary: Make a site
      description: Not listed in `/works`. After a 502, look in `/charges`.
      x-idempotency: {key: optional, dialect: metered}
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/ToolInput'}
      responses:
        '200': {$ref: '#/components/responses/Work'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/drafts/create:
    post:
      operationId: createDraft
      tags: [Tools]
      summary: Draft a document
      description: Not listed in `/works`. After a 502, look in `/charges`.
      x-idempotency: {key: optional, dialect: metered}
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/ToolInput'}
      responses:
        '200': {$ref: '#/components/responses/Work'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/jobs/{id}:
    get:
      operationId: getJob
      tags: [Ledger]
      summary: Poll a job
      parameters: [{$ref: '#/components/parameters/ID'}]
      responses:
        '200': {$ref: '#/components/responses/Work'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/works:
    get:
      operationId: listWorks
      tags: [Ledger]
      summary: List finished works
      parameters: [{$ref: '#/components/parameters/Limit'}, {$ref: '#/components/parameters/Cursor'}]
      responses:
        '200': {$ref: '#/components/responses/Works'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/charges:
    get:
      operationId: listCharges
      tags: [Ledger]
      summary: List charges
      parameters: [{$ref: '#/components/parameters/Limit'}, {$ref: '#/components/parameters/Cursor'}]
      responses:
        '200': {$ref: '#/components/responses/Charges'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/objects/{kind}:
    post:
      operationId: createObject
      tags: [Records]
      summary: File a property or a rental
      description: After a 502 the object may exist, so look in `/objects` before you retry.
      x-idempotency: {key: optional, dialect: metered}
      parameters: [{$ref: '#/components/parameters/Kind'}, {$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/Object'}
      responses:
        '201': {$ref: '#/components/responses/Record'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/objects:
    get:
      operationId: listObjects
      tags: [Records]
      summary: List objects
      parameters: [{$ref: '#/components/parameters/Limit'}, {$ref: '#/components/parameters/Cursor'}]
      responses:
        '200': {$ref: '#/components/responses/Records'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/leads:
    post:
      operationId: createLead
      tags: [Records]
      summary: File a lead
      description: After a 502 the lead may exist, so look in `/leads` before you retry.
      x-idempotency: {key: optional, dialect: metered}
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/Object'}
      responses:
        '201': {$ref: '#/components/responses/Record'}
        default: {$ref: '#/components/responses/Error'}
    get:
      operationId: listLeads
      tags: [Records]
      summary: List leads
      parameters: [{$ref: '#/components/parameters/Limit'}, {$ref: '#/components/parameters/Cursor'}]
      responses:
        '200': {$ref: '#/components/responses/Records'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/match/leads/{id}/events:
    post:
      operationId: createLeadEvent
      tags: [Records]
      summary: File an event of a lead
      description: The lead may have any id of up to 255 bytes. A key that does not match `^[A-Za-z0-9_.:-]{8,128}$` as it is sent, quotes included, is ignored without a word.
      x-idempotency: {key: optional, dialect: metered, pattern: '^[A-Za-z0-9_.:-]{8,128}$'}
      parameters: [{$ref: '#/components/parameters/ID'}, {$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/Object'}
      responses:
        '201': {$ref: '#/components/responses/Record'}
        default: {$ref: '#/components/responses/Error'}
    get:
      operationId: listLeadEvents
      tags: [Records]
      summary: List a lead's events
      parameters: [{$ref: '#/components/parameters/ID'}, {$ref: '#/components/parameters/Limit'}, {$ref: '#/components/parameters/Cursor'}]
      responses:
        '200': {$ref: '#/components/responses/Records'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/uploads:
    post:
      operationId: createUpload
      tags: [Records]
      summary: Upload a file
      description: A key is ignored, and a repeat makes a second upload. Only the size and SHA-256 of the body are kept, as it was sent.
      x-idempotency: {key: ignored}
      requestBody: {$ref: '#/components/requestBodies/File'}
      responses:
        '201': {$ref: '#/components/responses/Record'}
        default: {$ref: '#/components/responses/Error'}
    get:
      operationId: listUploads
      tags: [Records]
      summary: List uploads
      parameters: [{$ref: '#/components/parameters/Limit'}, {$ref: '#/components/parameters/Cursor'}]
      responses:
        '200': {$ref: '#/components/responses/Records'}
        default: {$ref: '#/components/responses/Error'}
  /api/v1/chat/messages:
    post:
      operationId: sendChatMessage
      tags: [Records]
      summary: Send a chat message
      description: A key is ignored. A repeat of a `clientMessageId` gets the first message that had it.
      x-idempotency: {key: ignored, field: clientMessageId}
      requestBody: {$ref: '#/components/requestBodies/ChatMessage'}
      responses:
        '201': {$ref: '#/components/responses/Record'}
        default: {$ref: '#/components/responses/Error'}
    get:
      operationId: listChatMessages
      tags: [Records]
      summary: List chat messages
      parameters: [{$ref: '#/components/parameters/Limit'}, {$ref: '#/components/parameters/Cursor'}]
      responses:
        '200': {$ref: '#/components/responses/Records'}
        default: {$ref: '#/components/responses/Error'}
components:
  securitySchemes:
    apiKey: {type: http, scheme: bearer, description: A sandbox's `GREM_API_KEY`.}
  parameters:
    Key:
      {name: Idempotency-Key, in: header, description: Names the request across its retries., schema: {type: string, maxLength: 255}}
    Prefer:
      {name: Prefer, in: header, description: '`respond-async` asks for a job, which takes the sandbox''s operation delay.', schema: {type: string}}
    ID:
      {name: id, in: path, required: true, schema: {type: string}}
    Kind:
      {name: kind, in: path, required: true, schema: {type: string, enum: [property, rental]}}
    Limit:
      {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    Cursor:
      {name: cursor, in: query, description: The `nextCursor` of the page before., schema: {type: string}}
  requestBodies:
    Property:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [propertyCategory, addressText, totalArea]
            properties:
              propertyCategory: {type: string, minLength: 1}
              addressText: {type: string, minLength: 1}
              totalArea: {type: number, minimum: 0, exclusiveMinimum: true}
          example: {propertyCategory: apartment, addressText: 1 Example Street, totalArea: 64}
    ToolInput:
      description: Any JSON object. Only its digest is kept.
      content:
        application/json:
          schema: {type: object}
          example: {addressText: 1 Example Street}
    Object:
      required: true
      content:
        application/json:
          schema: {type: object}
          example: {title: Two rooms by the park}
    ChatMessage:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              clientMessageId: {type: string, minLength: 1, maxLength: 255}
          example: {clientMessageId: 8e03978e-40d5-43e8-bc93-6894a57f9324, text: 'Is it still for sale?'}
    File:
      description: Up to 10 MiB of any type.
      required: true
      content:
        application/octet-stream:
          schema: {type: string, format: binary}
  responses:
    Work:
      description: The run.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Work'}
    Job:
      description: The run has started as a job.
      headers:
        Preference-Applied: {required: true, schema: {type: string, enum: [respond-async]}}
        Location: {required: true, description: Where to poll., schema: {type: string}}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Work'}
    Record:
      description: The record.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Record'}
    Works:
      description: A page, oldest first.
      content:
        application/json:
          schema:
            type: object
            required: [items]
            additionalProperties: false
            properties:
              items: {type: array, items: {$ref: '#/components/schemas/Work'}}
              nextCursor: {type: string}
    Charges:
      description: A page, oldest first.
      content:
        application/json:
          schema:
            type: object
            required: [items]
            additionalProperties: false
            properties:
              items: {type: array, items: {$ref: '#/components/schemas/Charge'}}
              nextCursor: {type: string}
    Records:
      description: A page, oldest first.
      content:
        application/json:
          schema:
            type: object
            required: [items]
            additionalProperties: false
            properties:
              items: {type: array, items: {$ref: '#/components/schemas/Record'}}
              nextCursor: {type: string}
    Error:
      description: An error.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
  schemas:
    Work:
      type: object
      required: [id, status, tool, createdAt]
      additionalProperties: false
      properties:
        id: {type: string}
        status: {type: string, enum: [running, succeeded, failed]}
        tool: {type: string, description: The operation that asked for it.}
        createdAt: {type: string, format: date-time}
        result:
          description: Once it has succeeded. It follows from the request's body alone, and means nothing.
          type: object
          required: [placeholder, inputDigest, value]
          additionalProperties: false
          properties:
            placeholder: {type: boolean, enum: [true]}
            inputDigest: {type: string}
            value: {type: integer, minimum: 1, maximum: 1000000}
        code: {type: string, description: Why it failed. `interrupted` has freed its key.}
        confirmedAt: {type: string, format: date-time}
    Charge:
      type: object
      required: [id, tool, workId, createdAt]
      additionalProperties: false
      properties:
        id: {type: string}
        tool: {type: string}
        workId: {type: string}
        idempotencyKey: {type: string}
        createdAt: {type: string, format: date-time}
    Record:
      type: object
      required: [id, createdAt, data]
      additionalProperties: false
      properties:
        id: {type: string}
        createdAt: {type: string, format: date-time}
        kind: {type: string, description: Of an object.}
        leadId: {type: string, description: Of an event.}
        clientMessageId: {type: string, description: Of a chat message.}
        data: {type: object, description: 'What was sent, or an upload''s `size` and `sha256`.'}
    Problem:
      type: object
      required: [title, status, detail]
      additionalProperties: false
      properties:
        title: {type: string, pattern: '^[a-z_]+$', description: 'The code, such as `idempotency_conflict` or `provider_error`.'}
        status: {type: integer}
        detail: {type: string, minLength: 1}
        errors:
          type: array
          items:
            type: object
            required: [field, message]
            properties:
              field: {type: string}
              message: {type: string}
