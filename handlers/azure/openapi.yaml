openapi: 3.0.3
info:
  title: Onceplane, compatible with Azure Communication Services
  version: '1'
  description: |
    Email and Rooms at Azure's own paths, so that its SDKs need only a sandbox's `COMMUNICATION_CONNECTION_STRING` and
    leave to use plain HTTP. Mail goes to the sandbox's outbox and no further. This document is Onceplane's, not Microsoft's.

    ## Retrying a write

    The two POSTs follow OASIS Repeatable Requests. Make `Repeatability-Request-ID` and `Repeatability-First-Sent` once,
    outside the retry loop, and send both with every attempt.

    | A repeat | Status | `Repeatability-Result` |
    |---|---|---|
    | after a 2xx or 4xx | the first response | `accepted` |
    | after a 5xx | runs again | `accepted` |
    | while the first attempt runs | 409 | `accepted` |
    | with another body, query or date | 400 | `rejected` |
    | more than 5 minutes from its date | 412 | `rejected` |

    PATCH and DELETE leave the same state when they are repeated, and answer 501 if they are sent these headers. GET and HEAD
    ignore the headers. A date that is over 5 minutes old gets its 412 before the key is looked up.

    Azure's documents leave these open, so they are Onceplane's own choices:

    - A date that is over 5 minutes in the future gets 412 too.
    - A new key's date may follow real time or the sandbox's clock. A stored key expires by the sandbox's clock.
    - An expired key gets 412 even with a fresh date, for at least an hour.

    ## Mail and rooms

    - A mail is in the outbox as soon as the server returns 202, unless the fault `fail_operation` hits it. Of an attachment, the
      outbox keeps the name and size.
    - An `Operation-Id` never expires.
    - Rooms have no ETags, so the fault `concurrent_edit` does not apply.
    - Fields that this document does not list are ignored. Any `api-version` is accepted, and so is none.

    ## Signatures

    The SDKs sign each request for you. Microsoft Entra tokens are not accepted. To sign by hand, send:

    ```
    Authorization: HMAC-SHA256 SignedHeaders=x-ms-date;host;x-ms-content-sha256&Signature=BASE64
    ```

    - The signature is the HMAC-SHA256 of `METHOD\nPATH?QUERY\nDATE;HOST;BODY_HASH`. Its key is the access key, decoded from base64.
    - `BODY_HASH` is the body's SHA-256, in base64.
    - `DATE` is the header `x-ms-date`, or `date`. It must be within 15 minutes of real time. The sandbox's clock does not
      count, so an SDK keeps working after you advance that clock.
    - The URL and the signed headers may have 4 KiB together. More gets 400.
    - A 401 says which part was wrong, and shows the text that the server expected you to sign. Such a request is in no journal.
    - The endpoint cannot have a path. The Java SDK leaves the port out of `Host`, so behind a port mapping it needs `--public-url`.

    A request does not say which access key signed it. So the server tries each sandbox's key, starting with the most recently used.

    ## Errors

    An error is `{"error": {"code", "message"}}`, and the header `x-ms-error-code` repeats the code. Injected faults have the same
    shape. The codes are Onceplane's own, so a client should decide by the status.

    | Status | Code |
    |---|---|
    | 400 | `BadRequest`, `InvalidRepeatabilityHeaders`, `RepeatabilityRequestMismatch` |
    | 401, 404, 405 | `Denied`, `NotFound`, `MethodNotAllowed` |
    | 409, 412 | `RepeatabilityRequestInProgress`, `RepeatabilityFirstSentOutsideWindow` |
    | 413, 415, 429 | `RequestEntityTooLarge`, `UnsupportedMediaType`, `TooManyRequests` |
    | 500 to 504 | `InternalServerError`, `NotImplemented`, `BadGateway`, `ServiceUnavailable`, `GatewayTimeout` |
    | any other 5xx | `ServerError` |
security:
  - accessKey: []
tags:
  - name: Email
  - name: Rooms
paths:
  /emails:send:
    post:
      operationId: sendEmail
      tags: [Email]
      summary: Send a mail
      description: The body may have 10 MiB. Without the repeatability headers or an `Operation-Id`, a repeat sends a second mail.
      x-idempotency: {key: optional, dialect: repeatable}
      parameters:
        - $ref: '#/components/parameters/APIVersion'
        - $ref: '#/components/parameters/RequestID'
        - $ref: '#/components/parameters/FirstSent'
        - name: Operation-Id
          in: header
          description: The id to give the operation. A second send under it is a retry if the mail is equal, and a 400 if it is not.
          schema: {type: string, format: uuid}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Mail'}
      responses:
        '202':
          description: The mail is on its way.
          headers:
            Operation-Location: {required: true, description: Where to poll., schema: {type: string}}
            Retry-After: {description: Seconds to wait before polling. A replay has none., schema: {type: integer}}
            Repeatability-Result: {$ref: '#/components/headers/Result'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SendResult'}
        default: {$ref: '#/components/responses/Error'}
  /emails/operations/{id}:
    get:
      operationId: getSendResult
      tags: [Email]
      summary: Poll a mail's operation
      parameters: &byID
        - {name: id, in: path, required: true, schema: {type: string}}
        - $ref: '#/components/parameters/APIVersion'
      responses:
        '200':
          description: The operation.
          headers:
            Retry-After: {description: 'Seconds to wait, while it is running.', schema: {type: integer}}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SendResult'}
        default: {$ref: '#/components/responses/Error'}
  /rooms:
    post:
      operationId: createRoom
      tags: [Rooms]
      summary: Create a room
      description: Without the repeatability headers, a repeat makes a second room.
      x-idempotency: {key: optional, dialect: repeatable}
      parameters:
        - $ref: '#/components/parameters/APIVersion'
        - $ref: '#/components/parameters/RequestID'
        - $ref: '#/components/parameters/FirstSent'
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                validFrom: {$ref: '#/components/schemas/ValidFrom'}
                validUntil: {$ref: '#/components/schemas/ValidUntil'}
                pstnDialOutEnabled: {type: boolean, nullable: true}
                participants: {$ref: '#/components/schemas/Participants'}
            example: {participants: {'8:acs:example': {role: Presenter}}}
      responses:
        '201':
          description: The room.
          headers:
            Location: {required: true, schema: {type: string}}
            Repeatability-Result: {$ref: '#/components/headers/Result'}
          content: &room
            application/json:
              schema: {$ref: '#/components/schemas/Room'}
        default: {$ref: '#/components/responses/Error'}
    get:
      operationId: listRooms
      tags: [Rooms]
      summary: List rooms, oldest first, 50 a page
      parameters:
        - $ref: '#/components/parameters/APIVersion'
        - {name: nextPage, in: query, description: Comes with `nextLink`., schema: {type: string}}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [value]
                additionalProperties: false
                properties:
                  value: {type: array, items: {$ref: '#/components/schemas/Room'}}
                  nextLink: {type: string, description: The URL of the next page. The last page has none.}
        default: {$ref: '#/components/responses/Error'}
  /rooms/{id}:
    get:
      operationId: getRoom
      tags: [Rooms]
      summary: Get a room
      parameters: *byID
      responses:
        '200': {description: The room., content: *room}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: updateRoom
      tags: [Rooms]
      summary: Update a room
      description: A merge patch, in which `null` restores a default. A repeat leaves the same state.
      x-idempotency: {key: refused}
      parameters: *byID
      requestBody:
        content:
          application/merge-patch+json: &roomPatch
            schema:
              type: object
              properties:
                validFrom: {$ref: '#/components/schemas/ValidFrom'}
                validUntil: {$ref: '#/components/schemas/ValidUntil'}
                pstnDialOutEnabled: {type: boolean, nullable: true}
            example: {pstnDialOutEnabled: true}
          application/json: *roomPatch
      responses:
        '200': {description: The room., content: *room}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteRoom
      tags: [Rooms]
      summary: Delete a room
      description: A room that does not exist is a 204 too, so a repeat is safe.
      x-idempotency: {key: refused}
      parameters: *byID
      responses:
        '204': {description: The room is gone.}
        default: {$ref: '#/components/responses/Error'}
  /rooms/{id}/participants:
    get:
      operationId: listParticipants
      tags: [Rooms]
      summary: List a room's participants, in the order of their ids
      parameters: *byID
      responses:
        '200':
          description: All of them.
          content:
            application/json:
              schema:
                type: object
                required: [value]
                additionalProperties: false
                properties:
                  value:
                    type: array
                    items:
                      type: object
                      required: [rawId, role]
                      additionalProperties: false
                      properties:
                        rawId: {type: string}
                        role: {$ref: '#/components/schemas/Role'}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: updateParticipants
      tags: [Rooms]
      summary: Add, change and remove participants
      description: A merge patch, in which `null` removes a participant. A repeat leaves the same state.
      x-idempotency: {key: refused}
      parameters: *byID
      requestBody:
        content:
          application/merge-patch+json: &participantsPatch
            schema:
              type: object
              properties:
                participants: {$ref: '#/components/schemas/Participants'}
            example: {participants: {'8:acs:example': {role: Consumer}}}
          application/json: *participantsPatch
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema: {type: object, additionalProperties: false}
        default: {$ref: '#/components/responses/Error'}
components:
  securitySchemes:
    accessKey:
      type: apiKey
      in: header
      name: Authorization
      description: |
        `HMAC-SHA256 SignedHeaders=x-ms-date;host;x-ms-content-sha256&Signature=…`, which the SDKs make from the access key.
  parameters:
    APIVersion:
      {name: api-version, in: query, description: Any value is accepted., schema: {type: string}}
    RequestID:
      name: Repeatability-Request-ID
      in: header
      description: A GUID that names the request across its retries. It needs `Repeatability-First-Sent`.
      schema: {type: string, format: uuid}
    FirstSent:
      name: Repeatability-First-Sent
      in: header
      description: When the first attempt was made, as an IMF-fixdate such as `Sun, 06 Nov 1994 08:49:37 GMT`.
      schema: {type: string}
  headers:
    Result:
      description: On every response to a write with a repeatability header. `rejected` promises that this attempt did nothing.
      schema: {type: string, enum: [accepted, rejected]}
  responses:
    Error:
      description: An error.
      headers:
        x-ms-error-code: {required: true, description: The error's `code`., schema: {type: string}}
        Repeatability-Result: {$ref: '#/components/headers/Result'}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Problem'}
  schemas:
    Problem:
      type: object
      required: [error]
      additionalProperties: false
      properties:
        error: {$ref: '#/components/schemas/Error'}
    Error:
      type: object
      required: [code, message]
      additionalProperties: false
      properties:
        code: {type: string, minLength: 1}
        message: {type: string, minLength: 1}
    Mail:
      type: object
      required: [senderAddress, content, recipients]
      properties:
        senderAddress: {type: string}
        content:
          type: object
          required: [subject]
          properties:
            subject: {type: string, minLength: 1}
            plainText: {type: string, nullable: true}
            html: {type: string, nullable: true}
        recipients:
          type: object
          description: At least one address, of any kind.
          properties:
            to: {$ref: '#/components/schemas/Addresses'}
            cc: {$ref: '#/components/schemas/Addresses'}
            bcc: {$ref: '#/components/schemas/Addresses'}
        replyTo: {$ref: '#/components/schemas/Addresses'}
        headers: {type: object, nullable: true, additionalProperties: {type: string}}
        attachments:
          type: array
          nullable: true
          items:
            type: object
            required: [name, contentType, contentInBase64]
            properties:
              name: {type: string, minLength: 1}
              contentType: {type: string, minLength: 1}
              contentInBase64: {type: string}
              contentId: {type: string, nullable: true}
        userEngagementTrackingDisabled: {type: boolean, nullable: true}
      example:
        senderAddress: shop@example.com
        content: {subject: Your order, plainText: It has shipped.}
        recipients: {to: [{address: customer@example.org}]}
    Addresses:
      {type: array, nullable: true, items: {$ref: '#/components/schemas/Address'}}
    Address:
      type: object
      required: [address]
      properties:
        address: {type: string, description: It must not include a name. Put that in `displayName`.}
        displayName: {type: string, nullable: true}
    SendResult:
      type: object
      required: [id, status]
      additionalProperties: false
      properties:
        id: {type: string, format: uuid}
        status: {type: string, enum: [Running, Succeeded, Failed]}
        error: {$ref: '#/components/schemas/Error'}
    Room:
      type: object
      required: [id, createdAt, validFrom, validUntil, pstnDialOutEnabled]
      additionalProperties: false
      properties:
        id: {type: string}
        createdAt: {type: string, format: date-time}
        validFrom: {type: string, format: date-time}
        validUntil: {type: string, format: date-time}
        pstnDialOutEnabled: {type: boolean}
    ValidFrom:
      {type: string, nullable: true, description: An RFC 3339 time. The default is now.}
    ValidUntil:
      {type: string, nullable: true, description: An RFC 3339 time after `validFrom`. The default is 180 days from now.}
    Participants:
      description: By raw id, of at most 255 bytes. A room holds 350.
      type: object
      nullable: true
      additionalProperties:
        type: object
        nullable: true
        properties:
          role: {$ref: '#/components/schemas/Role'}
    Role:
      {type: string, enum: [Presenter, Attendee, Consumer, Collaborator], description: A new participant's default is `Attendee`.}
