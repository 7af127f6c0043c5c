openapi: 3.0.3
info:
  title: Onceplane admin API
  version: '1'
  description: |
    The test lab: private clouds, their clocks, faults to inject, a journal of requests, and a verdict on how a client
    retried. It works on every API that the server offers. The sandbox `default` always exists.

    A test makes a sandbox, arms a fault, runs its client with the sandbox's `env`, and asks for the verdict.

    Faults, the journal and rate limits live in one process, so a test must talk to one replica. If the server was
    started with `--admin-token`, or is reachable from other machines, send that token as a bearer token. A browser can
    write here only from the server's own origin.
servers:
  - url: /
    description: The server that gave you this document.
security:
  - {}
  - adminToken: []
tags:
  - {name: sandboxes, description: Private clouds. The credential of a request picks its sandbox.}
  - {name: clock, description: 'The time of resources, operations, tokens and keys.'}
  - {name: faults, description: 'Counted failures, never random ones.'}
  - {name: records, description: 'What clients sent, what came of it, and whether they retried safely.'}

paths:
  /_onceplane/sandboxes:
    get:
      operationId: listSandboxes
      tags: [sandboxes]
      summary: List sandboxes
      description: Lists the sandboxes, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: One page of sandboxes.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SandboxList'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createSandbox
      tags: [sandboxes]
      x-idempotency: {key: ignored, class: N}
      summary: Create a sandbox
      description: |
        Makes a cloud with credentials of its own. It is empty, or with `from` a copy of another. A server holds at
        most 1,000; past that, or if the name is taken, the response is 409.
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Settings'}
            example: {operation_delay_ms: 0}
      responses:
        '201': {$ref: '#/components/responses/Sandbox'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    get:
      operationId: getSandbox
      tags: [sandboxes]
      summary: Get a sandbox
      description: Reads a sandbox's settings and credentials.
      responses:
        '200': {$ref: '#/components/responses/Sandbox'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteSandbox
      tags: [sandboxes]
      x-idempotency: {key: ignored, class: T}
      summary: Delete a sandbox
      description: Removes a sandbox with all that it holds. `default` cannot be deleted (409); reset it.
      responses:
        '204': {description: The sandbox is gone.}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/reset:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    post:
      operationId: resetSandbox
      tags: [sandboxes]
      x-idempotency: {key: ignored, class: T}
      summary: Reset a sandbox
      description: |
        Removes its resources, operations, keys, outbox, faults and journal, and refills its rate limit. The
        credentials, clock and settings stay. Requests that were under way, held ones too, commit nothing afterwards.
      responses:
        '200': {$ref: '#/components/responses/Sandbox'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/state:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    get:
      operationId: exportState
      tags: [sandboxes]
      summary: Save the state
      description: |
        Gives the sandbox as one document, indented and ordered to be kept in git. It has no credentials, idempotency
        keys, faults, journal or outbox. If it would be over 64 MiB, the response is 409.
      responses:
        '200':
          description: The state.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/State'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}
    put:
      operationId: importState
      tags: [sandboxes]
      x-idempotency: {key: ignored, class: T}
      summary: Load a state
      description: |
        Resets the sandbox and gives it the document's resources, operations, clock and settings, wholly or not at all.
        Its name and credentials stay. The document is checked as the API would check it, and a 422 names each
        mistake's place, such as `resources.volume.3.size_gb`. It may be in UTF-8 or UTF-16, and have up to 64 MiB.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/State'}
            example: {format: 1, resources: {volume: [{id: data, name: data, status: available, size_gb: 10, type: ssd}]}}
      responses:
        '200': {$ref: '#/components/responses/Sandbox'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/collections:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    get:
      operationId: listCollections
      tags: [sandboxes]
      summary: Count the resources
      description: Counts the resources of every API, by type. A built-in flavor or image counts once the sandbox has changed it. Each list of a mock that has objects follows, by its path.
      responses:
        '200':
          description: The collections, empty ones too.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CollectionList'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/resources:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    get:
      operationId: listResources
      tags: [sandboxes]
      summary: List resources
      description: Lists one collection, oldest first. Unlike a list of the API itself, it meets no fault and leaves no entry in the journal.
      parameters:
        - name: collection
          in: query
          required: true
          description: A collection's name or type, or the path or last word of a list in a mock.
          schema: {type: string}
          example: volumes
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: One page of resources.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ResourceList'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/clock:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    get:
      operationId: getClock
      tags: [clock]
      summary: Read the clock
      description: The clock runs with real time, unless the sandbox is frozen, and jumps when it is advanced.
      responses:
        '200': {$ref: '#/components/responses/Clock'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/clock/advance:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    post:
      operationId: advanceClock
      tags: [clock]
      x-idempotency: {key: ignored, class: N}
      summary: Move the clock forward
      description: Answers once every operation that has fallen due is finished. The rate limit refills for that time too.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Advance'}
      responses:
        '200': {$ref: '#/components/responses/Clock'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/faults:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    get:
      operationId: listFaults
      tags: [faults]
      summary: List faults
      description: Lists all of the sandbox's faults, spent ones too, oldest first.
      responses:
        '200':
          description: The faults.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FaultList'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createFault
      tags: [faults]
      x-idempotency: {key: ignored, class: N}
      summary: Arm a fault
      description: |
        Arms a fault for the next requests to an operation. One fault hits a request: the oldest that is due. A fault
        that acts on the work is not spent on a request that is turned away first. A sandbox holds at most 100 faults.

        | `kind` | The work | The client sees |
        |---|---|---|
        | `reject` | never starts | `status`, 503 by default |
        | `drop_before` | never starts | a closed connection |
        | `drop_after` | commits | a closed connection |
        | `truncate` | commits | the headers and half of the body |
        | `error_after` | commits | `status`, 500 by default |
        | `error_during` | commits after `delay_ms`, with the key in flight until then | `status` at once, 504 by default |
        | `hold` | runs once released or after `delay_ms`, with the key in flight until then | a slow response |
        | `interrupt` | stops dead once it has the key | a closed connection, then a blocked key |
        | `provider_timeout` | is done, and a tool is charged (GREM only) | 502 `provider_error` |
        | `fail_operation` | is accepted, and fails with `code` when due | a 202, then a failed operation |
        | `concurrent_edit` | finds the resource just changed by someone else | 412, if it sent `If-Match` |
        | `delay` | starts after `delay_ms` | a slow response |
        | `bad_gateway` | commits | 502 with an HTML page |
        | `unavailable` | never starts | 503 with an HTML page, and `Retry-After` |
        | `throttle_date` | never starts | 429 whose `Retry-After` is a date |
        | `hang`, `crash` | commits | nothing until it hangs up or `delay_ms` is over, then a closed connection |
        | `outage` | never starts | 503, and so do its retries, for `delay_ms` or 50 attempts |
        | `drop_then_outage` | commits | a closed connection; its retries meet an `outage` |
        | `stale_read` | is a read of one resource | 404, although the resource exists |
        | `slow_operations` | is accepted, and its operation takes `delay_ms` | a 202, then a running operation |
        | `short_pages` | is a read of a list | a page of one item |
        | `new_fields` | is done; `*` covers reads too | a member that the spec lacks, in each object |
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/FaultCreate'}
            example: {operation: createVolume, kind: drop_after}
      responses:
        '201': {$ref: '#/components/responses/Fault'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/fault-choices:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    get:
      operationId: getFaultChoices
      tags: [faults]
      summary: List what a fault can name
      description: Lists the operations of every API that has a spec, and the kinds of fault. Tab completion reads it.
      responses:
        '200':
          description: The names.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FaultChoices'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/faults/{fault_id}:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
      - {$ref: '#/components/parameters/FaultId'}
    get:
      operationId: getFault
      tags: [faults]
      summary: Get a fault
      description: Reads a fault. With `wait_for_hits` a test can learn, without polling, that its request is being held.
      parameters:
        - name: wait_for_hits
          in: query
          description: Answer when the fault has this many hits, or after 30 seconds with those that it has.
          schema: {type: integer, minimum: 0, maximum: 1000000000}
      responses:
        '200': {$ref: '#/components/responses/Fault'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteFault
      tags: [faults]
      x-idempotency: {key: ignored, class: T}
      summary: Delete a fault
      description: Disarms a fault, and releases the requests that it holds.
      responses:
        '204': {description: The fault is gone.}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/faults/{fault_id}/release:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
      - {$ref: '#/components/parameters/FaultId'}
    post:
      operationId: releaseFault
      tags: [faults]
      x-idempotency: {key: ignored, class: N}
      summary: Release held requests
      description: Lets the requests that the fault holds now go on, and answers when they have run.
      responses:
        '200': {$ref: '#/components/responses/Fault'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/journal:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    get:
      operationId: listJournal
      tags: [records]
      summary: List requests
      description: Lists the latest 8 MiB of requests, oldest first. Secrets are masked, and each body is cut to 8 KiB.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/KeyFilter'}
        - {name: operation, in: query, description: Only requests to this operation., schema: {type: string}}
        - {name: after, in: query, description: Only requests with a greater `seq`., schema: {type: integer, format: int64, minimum: 0, maximum: 9007199254740992}}
        - {name: outcome, in: query, description: Only requests with this outcome., schema: {$ref: '#/components/schemas/Outcome'}}
        - {name: fault, in: query, description: Only requests that a fault of this kind hit., schema: {type: string}}
      responses:
        '200':
          description: One page of the journal.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EntryList'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: clearJournal
      tags: [records]
      x-idempotency: {key: ignored, class: T}
      summary: Clear the journal
      description: Starts a new verdict and a new contract report. Resources, keys and faults stay.
      responses:
        '204': {description: The journal is empty.}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/verdict:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    get:
      operationId: getVerdict
      tags: [records]
      summary: Judge the client's retries
      description: |
        Judges the journal. Any finding of severity `error` fails it. Otherwise it is inconclusive if a fault never
        fired, a write is still in flight, or the journal is empty or has missed writes.
      parameters:
        - name: ignore
          in: query
          description: A rule that does not fail the verdict, as `RULE` or `RULE:OPERATION`. It can be repeated.
          schema: {type: array, items: {type: string}}
      responses:
        '200':
          description: The verdict.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Verdict'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/contract:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    get:
      operationId: getContract
      tags: [records]
      summary: Report coverage and violations of the spec
      description: |
        Lists each operation of the APIs that were called, and each way in which a request left the spec. It counts all
        requests since the journal was cleared or the sandbox reset, even those that the journal has lost.
      responses:
        '200':
          description: The report.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Contract'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/keys:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    get:
      operationId: listKeys
      tags: [records]
      summary: List idempotency keys
      description: Lists the keys that the server remembers, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/KeyFilter'}
      responses:
        '200':
          description: One page of keys.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/KeyList'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

  /_onceplane/sandboxes/{id}/outbox:
    parameters:
      - {$ref: '#/components/parameters/SandboxId'}
    get:
      operationId: listOutbox
      tags: [records]
      summary: List sent messages
      description: Lists the latest 1,000 mails and webhooks that the sandbox has sent, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {name: operation, in: query, description: Only messages that this operation sent., schema: {type: string}}
        - {name: type, in: query, description: 'Only mails, or only webhooks.', schema: {type: string, enum: [email, webhook]}}
      responses:
        '200':
          description: One page of messages.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MessageList'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/ServerError'}

components:
  securitySchemes:
    adminToken:
      type: http
      scheme: bearer
      description: The value of `--admin-token`. A local server needs none.

  parameters:
    SandboxId: {name: id, in: path, required: true, description: The sandbox's id or name., schema: {type: string}, example: default}
    FaultId: {name: fault_id, in: path, required: true, description: The fault., schema: {type: string}}
    Limit: {name: limit, in: query, description: The most items on the page., schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
    Cursor: {name: cursor, in: query, description: The `next_cursor` of the page before., schema: {type: string}}
    KeyFilter: {name: key, in: query, description: Only this idempotency key., schema: {type: string}}

  responses:
    Sandbox:
      description: The sandbox.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Sandbox'}
    Clock:
      description: The clock.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Clock'}
    Fault:
      description: The fault.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Fault'}
    Refused:
      description: |
        The request is malformed (400, 413, 415) or invalid (422), lacks the admin token (401), comes from another
        origin (403), names nothing (404), or meets a limit (409).
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {title: Unprocessable Entity, status: 422, code: VALIDATION_FAILED, retryable: false, request_id: r-1,
            detail: A field is wrong., errors: [{field: seconds, message: is required}]}
    ServerError:
      description: The server or its database failed.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {title: Service Unavailable, status: 503, code: UNAVAILABLE, retryable: true, request_id: r-1,
            detail: The database failed.}

  schemas:
    Settings:
      description: How a sandbox behaves. Once it is made, only loading a state changes them.
      type: object
      additionalProperties: false
      properties:
        name:
          description: A unique name, which works wherever the id does. It has up to 100 letters, digits, dots, hyphens and underscores.
          type: string
          minLength: 1
        from:
          description: The id or name of a sandbox to copy. The settings that are left out are then that sandbox's.
          type: string
          minLength: 1
        operation_delay_ms:
          description: How long an operation runs. The default is the server's `--operation-delay`.
          type: integer
          format: int64
          minimum: 0
          maximum: 86400000
        frozen: {type: boolean, description: The clock moves only when it is advanced.}
        quotas: {$ref: '#/components/schemas/Quotas'}
        rate_limit: {$ref: '#/components/schemas/RateLimit'}

    Quotas:
      description: The most resources of each type, by the name of its collection. Types left out are unlimited.
      type: object
      additionalProperties: {type: integer, minimum: 0, maximum: 1000000000}
      example: {instances: 2}

    RateLimit:
      description: A token bucket that all of the sandbox's requests share. A request that finds it empty gets 429 with `Retry-After`.
      type: object
      additionalProperties: false
      required: [per_second]
      properties:
        per_second: {type: number, format: double, minimum: 0.0001, maximum: 1000000, description: How fast the bucket refills.}
        burst: {type: integer, minimum: 1, maximum: 1000000, description: How much it holds. The default is one second's worth.}

    Sandbox:
      description: A private cloud.
      type: object
      required: [id, project_id, token, env, operation_delay_ms, frozen, quotas, created_at]
      properties:
        id: {type: string}
        name: {type: string}
        project_id: {type: string, description: The project in the cloud API's paths.}
        token: {type: string, description: The bearer token for the cloud API.}
        env:
          description: |
            What a client needs in its environment: `ONCEPLANE_URL`, `ONCEPLANE_SANDBOX`, `ONCEPLANE_PROJECT`,
            `ONCEPLANE_TOKEN`, and the credentials for the Azure, ROS and GREM APIs under their usual names.
            With `--upstream` it also has `ONCEPLANE_API_URL`.
          type: object
          additionalProperties: {type: string}
        operation_delay_ms: {type: integer, format: int64}
        frozen: {type: boolean}
        quotas: {$ref: '#/components/schemas/Quotas'}
        rate_limit: {$ref: '#/components/schemas/RateLimit'}
        created_at: {type: string, format: date-time}

    State:
      description: What a sandbox holds. Later versions read every earlier format.
      type: object
      additionalProperties: false
      required: [format]
      properties:
        format: {type: integer, minimum: 1, maximum: 2, example: 1}
        mock_checksum: {type: string, description: "While it fits the mock's objects, they are not held against the spec."}
        settings:
          type: object
          additionalProperties: false
          properties:
            operation_delay_ms: {type: number, minimum: 0, description: Absent if it is the server's `--operation-delay`.}
            quotas: {$ref: '#/components/schemas/Quotas'}
            rate_limit: {$ref: '#/components/schemas/RateLimit'}
        clock:
          description: A frozen clock shows `started_at`, and any other the real time. Both are ahead by `advanced_seconds`.
          type: object
          additionalProperties: false
          properties:
            frozen: {type: boolean}
            started_at: {type: string, format: date-time}
            advanced_seconds: {type: number, minimum: 0}
        resources:
          description: By type, oldest first. Those of the cloud API are as it shows them.
          type: object
          additionalProperties: {type: array, items: {type: object}}
        operations:
          description: Those that are running, and those whose end a stack has yet to see.
          type: array
          items: {type: object}

    Collection:
      description: The resources of one type.
      type: object
      required: [name, type, service, count]
      properties:
        name: {type: string, example: floating_ips}
        type: {type: string, example: floating_ip, description: As a saved state has it.}
        service: {type: string, example: network}
        count: {type: integer, description: 'Up to 1,000.'}
        more: {type: boolean, description: There are more than `count`.}

    Resource:
      description: The fields that every resource has. A mock's object that has no status has an empty one.
      type: object
      required: [id, name, status, version, created_at, updated_at]
      properties:
        id: {type: string}
        name: {type: string}
        status: {type: string}
        version: {type: integer, format: int64}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}

    Clock:
      description: A sandbox's time.
      type: object
      required: [now, frozen]
      properties:
        now: {type: string, format: date-time}
        frozen: {type: boolean}

    Advance:
      description: A jump of the clock.
      type: object
      additionalProperties: false
      required: [seconds]
      properties:
        seconds: {type: number, format: double, minimum: 0, maximum: 315619200, example: 121, description: 'How far, up to ten years.'}

    FaultCreate:
      description: A fault to arm.
      type: object
      additionalProperties: false
      required: [operation, kind]
      properties:
        operation: {type: string, description: 'An operationId of any API, a ROS action, or `*` for every write.'}
        kind: {type: string, description: What goes wrong; see the table.}
        times: {type: integer, minimum: 1, maximum: 1000000000, default: 1, description: How many requests to hit.}
        skip: {type: integer, minimum: 0, maximum: 1000000000, default: 0, description: How many requests to the operation to let by first.}
        status:
          description: For `reject`, `error_after` and `error_during`, a 5xx. `reject` also takes 429.
          type: integer
          minimum: 100
          maximum: 599
        retry_after:
          description: The seconds to put in `Retry-After`, for the kinds that take `status`, `unavailable` and `throttle_date`. A 429 and `unavailable` have 1 by default, and `throttle_date` 3.
          type: integer
          minimum: 0
          maximum: 86400
        delay_ms:
          description: For `delay`, `error_during` and `slow_operations`, 1,000 by default; for `hang` and the outages, 5,000; and for `hold` and `crash`, which otherwise last until they are released, or 5 minutes.
          type: integer
          format: int64
          minimum: 0
          maximum: 300000
        code: {type: string, minLength: 1, maxLength: 64, description: 'For `fail_operation`, the code of the error.'}

    Fault:
      description: An armed fault, with the defaults of its kind filled in.
      type: object
      required: [id, operation, kind, times, skip, hits, held]
      properties:
        id: {type: string}
        operation: {type: string}
        kind: {type: string}
        times: {type: integer}
        skip: {type: integer}
        status: {type: integer}
        retry_after: {type: integer}
        delay_ms: {type: integer, format: int64}
        code: {type: string}
        hits: {type: integer, description: How many requests it has hit.}
        held: {type: integer, description: How many requests it holds now.}

    Outcome:
      description: |
        What the server did with a request. `executed` is a write that ran and succeeded, and `rejected` one that was
        refused or stopped with no effect. `in_flight`, `mismatch` and `expired` are refusals of its key. `unknown` is a
        write on which an upstream failed, perhaps after it had done the work.
      type: string
      enum: [executed, replayed, in_flight, mismatch, expired, rejected, unknown, read]

    Entry:
      description: One request, what the server did with it, and what the client was sent.
      type: object
      required: [seq, request_id, api, operation, principal, method, path, started_at, clock_at, running, committed, effects, connection_reused, request, response]
      properties:
        seq: {type: integer, format: int64, description: The order of arrival. Findings name requests by it.}
        request_id: {type: string}
        api: {type: string, example: cloud}
        operation: {type: string, description: Empty if the request named none.}
        principal: {type: string}
        method: {type: string}
        path: {type: string}
        query: {type: string}
        key: {type: string, description: 'The idempotency key, in whichever form the API takes it.'}
        fingerprint: {type: string, description: Equal for writes that ask for the same thing.}
        started_at: {type: string, format: date-time, description: In real time.}
        ended_at: {type: string, format: date-time, description: 'When it ended for the client, in real time.'}
        clock_at: {type: string, format: date-time, description: When it started on the sandbox's clock.}
        running: {type: boolean, description: 'The server is not done with it, so it has no `outcome` yet.'}
        outcome: {$ref: '#/components/schemas/Outcome'}
        status: {type: integer, description: 'What the server decided, which the client may never have seen.'}
        committed: {type: boolean, description: The request took effect.}
        effects:
          description: What it did that would cost something if done twice.
          type: array
          items: {$ref: '#/components/schemas/Effect'}
        sent: {$ref: '#/components/schemas/Sent'}
        fault: {type: string, description: The kind of the fault that hit it.}
        fault_id: {type: string}
        connection_reused: {type: boolean, description: Some HTTP libraries silently resend a request that fails on a reused connection.}
        request: {$ref: '#/components/schemas/Capture'}
        response: {$ref: '#/components/schemas/Capture'}

    Effect:
      description: One thing that a request did.
      type: object
      required: [kind]
      properties:
        kind: {type: string, description: '`resource`, `message`, `charge`, `action` or `rotation`.'}
        noun: {type: string, example: volume}
        id: {type: string, description: Of the thing that was made.}

    Sent:
      description: What the client was sent. It is absent while the client waits.
      type: object
      required: [delivery]
      properties:
        delivery:
          description: The whole response; nothing; half of it; or the client had left.
          type: string
          enum: [delivered, dropped, truncated, hung_up]
        status: {type: integer}

    Capture:
      description: The headers that matter to retries, and the start of the body.
      type: object
      required: [headers, body, size]
      properties:
        headers: {type: object, additionalProperties: {type: string}}
        body: {type: string}
        size: {type: integer, description: 'Of the whole body, in bytes.'}

    Verdict:
      description: The judgement of a journal.
      type: object
      required: [result, findings, reasons]
      properties:
        result: {type: string, enum: [pass, fail, inconclusive]}
        findings:
          description: Errors first, then in the order of their requests.
          type: array
          items: {$ref: '#/components/schemas/Finding'}
        reasons:
          description: What the journal cannot show. Any of these keeps a verdict from passing.
          type: array
          items: {type: string}
        basis:
          description: What a pass rests on. Any other result has none.
          type: string
          enum: [exact counts, responses]

    Finding:
      description: One mistake of the client's.
      type: object
      required: [rule, severity, operation, requests, message, fix]
      properties:
        rule: {type: string, example: key-changed-on-retry}
        severity: {type: string, enum: [error, warning]}
        operation: {type: string}
        requests: {type: array, items: {type: integer, format: int64}, description: The `seq` of each request that proves it.}
        message: {type: string, description: What happened and what it cost.}
        fix: {type: string, description: What to change.}
        ignored: {type: boolean, description: '`ignore` lists it.'}
        evidence: {type: string, description: 'Only on an upstream: `observed` if the traffic shows it, `inferred` if it is only likely.'}

    Contract:
      description: What the requests covered of the APIs that were called, and where they left the spec.
      type: object
      required: [operations, called, coverage, violations]
      properties:
        operations: {type: integer, description: How many operations those APIs have.}
        called: {type: integer, description: How many of them got a request.}
        unchecked:
          description: The upstreams that were called and have no spec. Nothing of theirs was checked, and their rows are only what was sent.
          type: array
          items: {type: string}
        coverage:
          description: A row for each operation, called or not.
          type: array
          items:
            type: object
            required: [api, operation, calls, statuses]
            properties:
              api: {type: string, example: cloud}
              operation: {type: string, example: createVolume}
              calls: {type: integer}
              statuses: {type: array, items: {type: integer}, description: Those that the client was sent.}
        violations:
          description: In the order of their first requests. At most 100 are kept for each rule.
          type: array
          items:
            type: object
            required: [rule, operation, requests, count, message]
            properties:
              rule: {type: string, enum: [unknown-route, unknown-parameter, invalid-request, deprecated, invalid-response]}
              operation: {type: string, description: Empty for an unknown route.}
              requests: {type: array, items: {type: integer, format: int64}, description: The `seq` of the first 20 requests that had it.}
              count: {type: integer, description: How many requests had it.}
              message: {type: string}
        omitted: {type: integer, description: How many violations were seen beyond the limit.}

    Key:
      description: What the server remembers about an idempotency key.
      type: object
      required: [key, scope, request, fingerprint, state, created_at, expires_at]
      properties:
        key: {type: string}
        scope: {type: string, description: Whose key it is.}
        request: {type: string, description: The method and path of its first request.}
        fingerprint: {type: string}
        state:
          description: |
            `in_flight` while its request runs, and `completed` once the response is stored. If the request dies or its
            outcome is unknown, `blocked` until `blocked_until` and then `abandoned`, when a retry runs. `expired` from `expires_at`.
          type: string
          enum: [in_flight, completed, blocked, abandoned, expired]
        status: {type: integer, description: Of the stored response.}
        body: {type: string, description: 'The start of the stored response, with secrets masked.'}
        created_at: {type: string, format: date-time}
        blocked_until: {type: string, format: date-time}
        expires_at: {type: string, format: date-time}

    Message:
      description: A mail or a webhook that the sandbox sent.
      type: object
      required: [id, type, operation, to, created_at, delivery]
      properties:
        id: {type: string}
        type: {type: string, enum: [email, webhook]}
        operation: {type: string, description: The call that sent it.}
        channel_id: {type: string, description: 'The notification channel that sent it, if one did.'}
        secret_version: {type: integer, description: Of the channel's secret at the time.}
        from: {type: string}
        to: {type: array, items: {type: string}, description: 'A mail''s addresses, or a webhook''s URL.'}
        cc: {type: array, items: {type: string}}
        bcc: {type: array, items: {type: string}}
        reply_to: {type: array, items: {type: string}}
        subject: {type: string}
        text: {type: string, description: 'A mail''s plain text, or a webhook''s payload.'}
        html: {type: string}
        headers: {type: object, additionalProperties: {type: string}}
        attachments:
          description: Their content is not kept.
          type: array
          items:
            type: object
            required: [name, content_type, size]
            properties:
              name: {type: string}
              content_type: {type: string}
              size: {type: integer}
        created_at: {type: string, format: date-time}
        delivery:
          description: Only a webhook to a host in `--webhook-allow` leaves the server. All else stays `captured`.
          type: string
          enum: [captured, pending, delivered, failed]
        attempts: {type: integer, description: How often delivery was tried.}
        error: {type: string, description: Why the last try failed.}

    SandboxList:
      description: A page of sandboxes.
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Sandbox'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    CollectionList:
      description: All collections.
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Collection'}}

    ResourceList:
      description: A page of resources.
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Resource'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    FaultChoices:
      description: The values that a fault's `operation` and `kind` can have.
      type: object
      required: [operations, kinds]
      properties:
        operations: {type: array, items: {type: string}}
        kinds: {type: array, items: {type: string}}

    FaultList:
      description: All of a sandbox's faults.
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Fault'}}

    EntryList:
      description: A page of the journal.
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Entry'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    KeyList:
      description: A page of keys.
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Key'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    MessageList:
      description: A page of the outbox.
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Message'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    NextCursor:
      description: The `cursor` of the next page. The last page has none.
      type: string

    Problem:
      description: An error, in the same form as the cloud API's.
      type: object
      required: [title, status, detail, code, retryable, request_id]
      properties:
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: What went wrong and what to change.}
        code: {type: string, example: VALIDATION_FAILED}
        reason: {type: string}
        retryable: {type: boolean}
        request_id: {type: string}
        errors:
          type: array
          items:
            type: object
            required: [field, message]
            properties:
              field: {type: string}
              message: {type: string}
