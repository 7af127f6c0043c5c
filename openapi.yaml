openapi: 3.0.3
info:
  title: Onceplane cloud API
  version: '1'
  description: |
    A cloud control plane that keeps real state and runs no real machines. On a local server, use the project `demo`
    and the bearer token `pc_local`.

    ## Retrying a write

    Each write's `x-idempotency` gives its retry class, and its description says what a repeat does.

    | Class | `x-idempotency` | Used by | To retry safely |
    |---|---|---|---|
    | **R** | `key: required` | creates that answer 202 | send the same `Idempotency-Key` |
    | **O** | `key: optional` | actions, deletes and most other writes | send the same `Idempotency-Key` |
    | **U** | `key: optional`, `format: uuid` | identity writes | send the same `Idempotency-Key`, a UUID |
    | **M** | `key: ignored`, `if-match: required` | updates of instances, volumes and networking | send the same `If-Match`, and read after a 412 |
    | **T** | `key: ignored`, `if-match: optional` | tags | send it again |
    | **N** | `key: ignored` | rotate and send | read first: it runs every time |

    Make a key once for each request, outside the retry loop. A repeat gets the first answer's status and body, but
    not its `Location` or `ETag`. While the first attempt runs, a repeat gets a retryable 409 `key_in_flight`; a
    different request under the same key gets 409 `key_mismatch`. A key lives for 24 hours, and `after-expiry` says
    what a repeat gets from then until the seventh day.

    ## Operations

    A 202 carries an operation. The resource can be read at once, in a passing state such as `creating`. Poll the
    operation's `url` until it has `succeeded` or `failed`. Meanwhile updates and tags work, other actions get a
    retryable 409 `resource_busy`, and a delete supersedes the operation.

    ## Limits

    A body is at most 1 MiB after decompression and 64 levels deep. Unknown and repeated fields are refused.
servers:
  - url: /
    description: The server that gave you this document.
security:
  - bearer: []
tags:
  - name: compute
    description: Instances, and the flavors and images that they are made from.
  - name: volume
    description: Block storage.
  - name: storage
    description: Object storage.
  - name: operations
    description: Work that was accepted with a 202.

paths:
  /api/v1/scopes/{project_id}/compute/flavors:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listFlavors
      tags: [compute]
      summary: List flavors
      description: |
        Lists the sizes that an instance can have, smallest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of flavors.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FlavorList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/flavors/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getFlavor
      tags: [compute]
      summary: Get a flavor
      description: |
        Reads one flavor. Its id is its name, such as `small`.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The flavor.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Flavor'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/images:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listImages
      tags: [compute]
      summary: List images
      description: |
        Lists the catalogue's images, then the project's own, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of images.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ImageList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/images/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getImage
      tags: [compute]
      summary: Get an image
      description: |
        Reads one image, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The image.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Image'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/images/{id}/tags:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    put:
      operationId: replaceImageTags
      tags: [compute]
      summary: Replace an image's tags
      description: |
        Replaces all of the image's tags. It works while an operation is running.

        **Retry:** keys are ignored. A repeat sets the same tags again, or gets 412 if it carries `If-Match`.
      x-idempotency: {key: ignored, if-match: optional}
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TagsUpdate'}
      responses:
        '200':
          description: The image with its new tags.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Image'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listInstances
      tags: [compute]
      summary: List instances
      description: |
        Lists the project's instances, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of instances.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/InstanceList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createInstance
      tags: [compute]
      summary: Create an instance
      description: |
        Creates an instance, which goes from `creating` to `running`.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first answer and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/InstanceCreate'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getInstance
      tags: [compute]
      summary: Get an instance
      description: |
        Reads one instance, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The instance.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Instance'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    patch:
      operationId: updateInstance
      tags: [compute]
      summary: Update an instance
      description: |
        Applies a merge patch. The flavor and the image change through `resize` and `rebuild`.

        **Retry:** `If-Match` is required and keys are ignored. A repeat of an update that was applied gets 412: read
        the resource to see whether your change is there.
      x-idempotency: {key: ignored, if-match: required}
      parameters:
        - {$ref: '#/components/parameters/RequiredIfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/InstanceUpdate'}
          application/merge-patch+json:
            schema: {$ref: '#/components/schemas/InstanceUpdate'}
      responses:
        '200':
          description: The updated instance.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Instance'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '428': {$ref: '#/components/responses/PreconditionRequired'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteInstance
      tags: [compute]
      summary: Delete an instance
      description: |
        Deletes an instance in any state, unless it is locked. Its volumes are detached and kept.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat
        gets the running operation, and 404 once the instance is gone.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances/{id}/tags:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    put:
      operationId: replaceInstanceTags
      tags: [compute]
      summary: Replace an instance's tags
      description: |
        Replaces all of the instance's tags. It works while an operation is running.

        **Retry:** keys are ignored. A repeat sets the same tags again, or gets 412 if it carries `If-Match`.
      x-idempotency: {key: ignored, if-match: optional}
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TagsUpdate'}
      responses:
        '200':
          description: The instance with its new tags.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Instance'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances/{id}/actions/start:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: startInstance
      tags: [compute]
      summary: Start an instance
      description: |
        Takes a `stopped` instance through `starting` to `running`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat is
        refused with 409, as the state has changed.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances/{id}/actions/stop:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: stopInstance
      tags: [compute]
      summary: Stop an instance
      description: |
        Takes an instance that is `running` or in `error` through `stopping` to `stopped`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat is
        refused with 409, as the state has changed.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances/{id}/actions/reboot:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: rebootInstance
      tags: [compute]
      summary: Reboot an instance
      description: |
        Takes a `running` instance through `rebooting` and back. A hard reboot also works when it is `stopped`,
        `paused`, `suspended` or in `error`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat
        reboots it again.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/InstanceReboot'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances/{id}/actions/pause:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: pauseInstance
      tags: [compute]
      summary: Pause an instance
      description: |
        Takes a `running` instance through `pausing` to `paused`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat is
        refused with 409, as the state has changed.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances/{id}/actions/unpause:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: unpauseInstance
      tags: [compute]
      summary: Unpause an instance
      description: |
        Takes a `paused` instance through `starting` to `running`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat is
        refused with 409, as the state has changed.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances/{id}/actions/suspend:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: suspendInstance
      tags: [compute]
      summary: Suspend an instance
      description: |
        Takes a `running` instance through `suspending` to `suspended`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat is
        refused with 409, as the state has changed.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances/{id}/actions/resume:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: resumeInstance
      tags: [compute]
      summary: Resume an instance
      description: |
        Takes a `suspended` instance through `starting` to `running`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat is
        refused with 409, as the state has changed.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances/{id}/actions/resize:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: resizeInstance
      tags: [compute]
      summary: Resize an instance
      description: |
        Changes the flavor of a `running` or `stopped` instance, which passes through `resizing` and returns to its
        state.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat
        resizes it again.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/InstanceResize'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances/{id}/actions/rebuild:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: rebuildInstance
      tags: [compute]
      summary: Rebuild an instance
      description: |
        Reinstalls an instance that is `running`, `stopped` or in `error` from an image. It passes through
        `rebuilding` and ends `running`, or `stopped` if it was.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat
        rebuilds it again.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/InstanceRebuild'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances/{id}/actions/lock:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: lockInstance
      tags: [compute]
      summary: Lock an instance
      description: |
        Locks an instance in any stable state. It then refuses every action but `lock` and `unlock`, and cannot be
        deleted.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat is
        accepted and leaves it locked.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/compute/instances/{id}/actions/unlock:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: unlockInstance
      tags: [compute]
      summary: Unlock an instance
      description: |
        Lifts the lock of an instance.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat is
        accepted and leaves it unlocked.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/volume/volumes:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listVolumes
      tags: [volume]
      summary: List volumes
      description: |
        Lists the project's volumes, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of volumes.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/VolumeList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createVolume
      tags: [volume]
      summary: Create a volume
      description: |
        Creates an empty volume, which goes from `creating` to `available`.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first answer and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/VolumeCreate'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/volume/volumes/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getVolume
      tags: [volume]
      summary: Get a volume
      description: |
        Reads one volume, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The volume.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Volume'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    patch:
      operationId: updateVolume
      tags: [volume]
      summary: Update a volume
      description: |
        Applies a merge patch, in which `null` restores a default. The size changes through `extend`.

        **Retry:** `If-Match` is required and keys are ignored. A repeat of an update that was applied gets 412: read
        the resource to see whether your change is there.
      x-idempotency: {key: ignored, if-match: required}
      parameters:
        - {$ref: '#/components/parameters/RequiredIfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/VolumeUpdate'}
          application/merge-patch+json:
            schema: {$ref: '#/components/schemas/VolumeUpdate'}
      responses:
        '200':
          description: The updated volume.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Volume'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '428': {$ref: '#/components/responses/PreconditionRequired'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteVolume
      tags: [volume]
      summary: Delete a volume
      description: |
        Deletes a volume. One that is attached or has snapshots is refused as `in_use`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat
        gets the running operation, and 404 once the volume is gone.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/volume/volumes/{id}/tags:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    put:
      operationId: replaceVolumeTags
      tags: [volume]
      summary: Replace a volume's tags
      description: |
        Replaces all of the volume's tags. It works while an operation is running.

        **Retry:** keys are ignored. A repeat sets the same tags again, or gets 412 if it carries `If-Match`.
      x-idempotency: {key: ignored, if-match: optional}
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TagsUpdate'}
      responses:
        '200':
          description: The volume with its new tags.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Volume'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/volume/volumes/{id}/actions/attach:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: attachVolume
      tags: [volume]
      summary: Attach a volume
      description: |
        Takes an `available` volume through `attaching` to `in_use`. It is reserved for the instance as soon as the
        request is accepted.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat is
        refused with 409, as the state has changed.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/VolumeAttach'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/volume/volumes/{id}/actions/detach:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: detachVolume
      tags: [volume]
      summary: Detach a volume
      description: |
        Takes a volume that is `in_use` through `detaching` to `available`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat is
        refused with 409, as the state has changed.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/volume/volumes/{id}/actions/extend:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: extendVolume
      tags: [volume]
      summary: Extend a volume
      description: |
        Grows a volume that is `available` or `in_use`. It passes through `extending` and returns to its state.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first answer. Without one, a repeat is
        refused, as the volume is busy or has that size already.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/VolumeExtend'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/volume/volumes/{id}/actions/clone:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: cloneVolume
      tags: [volume]
      summary: Clone a volume
      description: |
        Makes a new volume of the same size and type from one that is `available` or `in_use`. The operation's
        `resource_id` is the new volume.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first answer and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/VolumeClone'}
      responses:
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/storage/temp-url-key:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: getTempUrlKey
      tags: [storage]
      summary: Get the Temp-URL key
      description: |
        Reads the project's one key for signing temporary URLs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The current key.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TempUrlKey'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/storage/temp-url-key/actions/rotate:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    post:
      operationId: rotateTempUrlKey
      tags: [storage]
      summary: Rotate the Temp-URL key
      description: |
        Replaces the key with a new one and raises its `version`.

        **Retry:** keys are ignored, and a repeat runs again. After a lost answer, read the key and compare its
        `version` before you rotate again.
      x-idempotency: {key: ignored}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        '200':
          description: The new key.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TempUrlKey'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedMediaType'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/operations:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listOperations
      tags: [operations]
      summary: List operations
      description: |
        Lists the project's operations, running and finished, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of operations.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OperationList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/operations/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getOperation
      tags: [operations]
      summary: Get an operation
      description: |
        Reads one operation. Poll it until its `status` is no longer `running`.
      responses:
        '200':
          description: The operation.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Operation'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: A sandbox's token (`pc_local` on a local server), an API token or a service account's key.

  parameters:
    ProjectId:
      name: project_id
      in: path
      required: true
      description: The token's project. Any other is a 404.
      schema: {type: string}
      example: demo
    Id:
      name: id
      in: path
      required: true
      description: The resource's id.
      schema: {type: string}
    Limit:
      name: limit
      in: query
      description: The most items on a page.
      schema: {type: integer, minimum: 1, maximum: 1000, default: 50}
    Cursor:
      name: cursor
      in: query
      description: The `next_cursor` of the page before.
      schema: {type: string}
    NameFilter:
      name: name
      in: query
      description: Only items with exactly this name.
      schema: {type: string}
    StatusFilter:
      name: status
      in: query
      description: Only items with this status.
      schema: {type: string}
    RequiredKey:
      name: Idempotency-Key
      in: header
      required: true
      description: A value of up to 255 bytes that is unique to this request and the same on each of its retries.
      schema: {type: string, minLength: 1, maxLength: 255}
    OptionalKey:
      name: Idempotency-Key
      in: header
      description: A value of up to 255 bytes that is unique to this request and the same on each of its retries.
      schema: {type: string, minLength: 1, maxLength: 255}
    RequiredIfMatch:
      name: If-Match
      in: header
      required: true
      description: The `ETag` that you read, quotes included; a list of them; or `*`.
      schema: {type: string}
    IfMatch:
      name: If-Match
      in: header
      description: Write only if the resource still has this `ETag`, quotes included.
      schema: {type: string}
    IfNoneMatch:
      name: If-None-Match
      in: header
      description: Answer 304 if the resource still has this `ETag`.
      schema: {type: string}

  headers:
    ETag:
      description: >-
        The resource's strong entity tag, which changes with every write and every change of state. A replay does not
        have it, since the resource may have changed since the first answer.
      schema: {type: string}
    Location:
      description: The operation's `url`. A replay has no header of the first answer, so read the URL from the body.
      schema: {type: string}
    RetryAfter:
      description: The seconds to wait before a retry.
      schema: {type: integer}

  responses:
    Accepted:
      description: The work was accepted. The operation is always `running` here, in a replay too.
      headers:
        Location: {$ref: '#/components/headers/Location'}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Operation'}
    NotModified:
      description: The resource still has the tag in `If-None-Match`.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
    BadRequest:
      description: >-
        `BAD_REQUEST`: the body, a header or the cursor is malformed. `IDEMPOTENCY_KEY_REQUIRED`: the operation needs
        a key.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Unauthenticated:
      description: >-
        `UNAUTHENTICATED`: the token is missing, unknown, deleted or expired.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Forbidden:
      description: >-
        `FORBIDDEN`: the caller's roles do not allow this.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    NotFound:
      description: >-
        `NOT_FOUND`: there is no such resource, or the project is not the token's.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Conflict:
      description: >-
        `CONFLICT`, with a `reason`. Retry after `key_in_flight` and `resource_busy`; the other reasons are final.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    PreconditionFailed:
      description: >-
        `PRECONDITION_FAILED`: the resource has changed since you read it. Read it again.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    PayloadTooLarge:
      description: >-
        `PAYLOAD_TOO_LARGE`: the body is over 1 MiB after decompression.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    UnsupportedMediaType:
      description: >-
        `UNSUPPORTED_MEDIA_TYPE`: the body is not labelled as JSON, or is compressed with anything but gzip.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    ValidationFailed:
      description: >-
        `VALIDATION_FAILED`: `errors` lists every field that is wrong, unknown, or refers to nothing.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    PreconditionRequired:
      description: >-
        `PRECONDITION_REQUIRED`: the update needs `If-Match`.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    RateLimited:
      description: >-
        `RATE_LIMITED`: nothing ran. Wait for `Retry-After`, then retry.
      headers:
        Retry-After: {$ref: '#/components/headers/RetryAfter'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    ServerError:
      description: >-
        `INTERNAL` or `UNAVAILABLE`: a write may or may not have taken effect. Retry it under the same key, unless it
        is a rotate or a send.
      headers:
        Retry-After: {$ref: '#/components/headers/RetryAfter'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}

  schemas:
    Problem:
      description: An error, in the form of RFC 9457.
      type: object
      required: [title, status, detail, code, retryable, request_id]
      properties:
        title: {type: string, description: The name of the HTTP status., example: Conflict}
        status: {type: integer, example: 409}
        detail: {type: string, description: What went wrong and what to change.}
        code:
          type: string
          enum:
            - BAD_REQUEST
            - IDEMPOTENCY_KEY_REQUIRED
            - UNAUTHENTICATED
            - FORBIDDEN
            - NOT_FOUND
            - METHOD_NOT_ALLOWED
            - CONFLICT
            - PRECONDITION_FAILED
            - PRECONDITION_REQUIRED
            - PAYLOAD_TOO_LARGE
            - UNSUPPORTED_MEDIA_TYPE
            - VALIDATION_FAILED
            - RATE_LIMITED
            - INTERNAL
            - UNAVAILABLE
          example: CONFLICT
        reason:
          type: string
          description: Which conflict it is.
          enum: [key_in_flight, resource_busy, key_mismatch, key_expired, invalid_state, in_use, already_exists, quota_exceeded]
        retryable: {type: boolean, description: Whether the same request may succeed later and is safe to send again.}
        request_id: {type: string, description: The `X-Request-Id` of the answer that first carried this error.}
        errors:
          type: array
          items: {$ref: '#/components/schemas/FieldError'}

    FieldError:
      description: What is wrong with one field, parameter or header.
      type: object
      required: [field, message]
      properties:
        field: {type: string, example: size_gb}
        message: {type: string, example: number must be at least 1}

    Resource:
      description: What every resource has.
      type: object
      required: [id, name, status, version, created_at, updated_at]
      properties:
        id: {type: string, description: 'A UUID, or a readable name for what is built in.'}
        name: {$ref: '#/components/schemas/Name'}
        status: {type: string}
        version: {type: integer, format: int64, description: 'Starts at 1, and grows with every write and every change of state.'}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}

    Name:
      description: Free text. It need not be unique, unless the resource says so.
      type: string
      minLength: 1
      maxLength: 255

    Description:
      description: Free text. The default is empty.
      type: string
      maxLength: 1024

    Tags:
      description: Up to 50 labels. A key has 1 to 255 characters.
      type: object
      maxProperties: 50
      additionalProperties: {type: string, maxLength: 255}
      example: {env: test}

    TagsUpdate:
      description: The tags that replace all of a resource's.
      type: object
      additionalProperties: false
      required: [tags]
      properties:
        tags: {$ref: '#/components/schemas/Tags'}
      example: {tags: {env: test}}

    Empty:
      description: No arguments. The body may be left out.
      type: object
      additionalProperties: false
      example: {}

    NextCursor:
      description: Pass it as `cursor` for the next page. The last page has none.
      type: string

    Operation:
      description: Work that goes on after its request was answered.
      type: object
      required: [id, url, kind, status, resource_type, resource_id, error, created_at, finished_at]
      properties:
        id: {type: string}
        url: {type: string, description: Where to poll.}
        kind: {type: string, description: The operationId of the request., example: createVolume}
        status: {type: string, enum: [running, succeeded, failed]}
        resource_type: {type: string, example: volume}
        resource_id: {type: string}
        error: {$ref: '#/components/schemas/OperationError'}
        created_at: {type: string, format: date-time}
        finished_at: {type: string, format: date-time, nullable: true}

    OperationError:
      description: Why an operation failed; null if it has not.
      type: object
      nullable: true
      required: [code, message]
      properties:
        code: {type: string, description: '`superseded` if the resource was deleted meanwhile.'}
        message: {type: string}

    OperationList:
      description: One page of operations.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Operation'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    Flavor:
      description: A size of instance.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [vcpus, memory_mb, disk_gb]
          properties:
            status: {type: string, enum: [active]}
            vcpus: {type: integer}
            memory_mb: {type: integer}
            disk_gb: {type: integer}

    FlavorList:
      description: One page of flavors.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Flavor'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    Image:
      description: What an instance boots from. The tags of a catalogue image belong to the project.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [public, tags]
          properties:
            status: {type: string, enum: [creating, active, deleting, error]}
            public: {type: boolean, description: Whether it is from the catalogue.}
            tags: {$ref: '#/components/schemas/Tags'}

    ImageList:
      description: One page of images.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Image'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    Instance:
      description: A virtual machine.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [flavor_id, image_id, user_data, locked, volume_ids, tags]
          properties:
            status:
              type: string
              enum: [creating, running, stopping, stopped, starting, rebooting, pausing, paused, suspending, suspended, resizing, rebuilding, deleting, error]
            flavor_id: {type: string}
            image_id: {type: string}
            user_data: {type: string}
            locked: {type: boolean}
            volume_ids:
              description: The volumes that are attached or on their way, oldest first.
              type: array
              items: {type: string}
            tags: {$ref: '#/components/schemas/Tags'}

    InstanceList:
      description: One page of instances.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Instance'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    InstanceCreate:
      description: A new instance.
      type: object
      additionalProperties: false
      required: [name, flavor_id, image_id]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        flavor_id: {type: string, minLength: 1}
        image_id: {type: string, minLength: 1}
        user_data: {type: string, maxLength: 65535, description: Kept as it is sent. The default is empty.}
        tags: {$ref: '#/components/schemas/Tags'}
      example: {name: web-1, flavor_id: small, image_id: debian-12}

    InstanceUpdate:
      description: A merge patch of an instance.
      type: object
      additionalProperties: false
      x-changed-by: {flavor_id: resizeInstance, image_id: rebuildInstance, locked: lockInstance, volume_ids: attachVolume, tags: replaceInstanceTags}
      properties:
        name: {$ref: '#/components/schemas/Name'}
      example: {name: web-2}

    InstanceReboot:
      description: How to reboot.
      type: object
      additionalProperties: false
      properties:
        hard: {type: boolean, default: false, description: Whether to cycle the power.}
      example: {hard: false}

    InstanceResize:
      description: The flavor to change to.
      type: object
      additionalProperties: false
      required: [flavor_id]
      properties:
        flavor_id: {type: string, minLength: 1}
      example: {flavor_id: medium}

    InstanceRebuild:
      description: The image to reinstall from.
      type: object
      additionalProperties: false
      required: [image_id]
      properties:
        image_id: {type: string, minLength: 1}
      example: {image_id: ubuntu-24.04}

    Volume:
      description: A disk.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [size_gb, type, description, instance_id, source_volume_id, tags]
          properties:
            status: {type: string, enum: [creating, available, attaching, in_use, detaching, extending, deleting, error]}
            size_gb: {$ref: '#/components/schemas/SizeGb'}
            type: {$ref: '#/components/schemas/VolumeType'}
            description: {$ref: '#/components/schemas/Description'}
            instance_id: {type: string, nullable: true, description: The instance that it is attached to or reserved for.}
            source_volume_id: {type: string, nullable: true, description: 'The volume that it was cloned from, which may be gone.'}
            tags: {$ref: '#/components/schemas/Tags'}

    VolumeList:
      description: One page of volumes.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Volume'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    SizeGb:
      description: A size in GiB.
      type: integer
      minimum: 1
      maximum: 65536

    VolumeType:
      description: The class of storage.
      type: string
      enum: [standard, ssd, nvme]
      default: standard

    VolumeCreate:
      description: A new volume.
      type: object
      additionalProperties: false
      required: [name, size_gb]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        size_gb: {$ref: '#/components/schemas/SizeGb'}
        type: {$ref: '#/components/schemas/VolumeType'}
        description: {$ref: '#/components/schemas/Description'}
        tags: {$ref: '#/components/schemas/Tags'}
      example: {name: data, size_gb: 10}

    VolumeUpdate:
      description: A merge patch of a volume.
      type: object
      additionalProperties: false
      x-changed-by: {size_gb: extendVolume, instance_id: attachVolume, tags: replaceVolumeTags}
      properties:
        name: {$ref: '#/components/schemas/Name'}
        description: {type: string, maxLength: 1024, nullable: true}
      example: {description: Holds the database}

    VolumeAttach:
      description: The instance to attach to.
      type: object
      additionalProperties: false
      required: [instance_id]
      properties:
        instance_id: {type: string, minLength: 1}

    VolumeExtend:
      description: The new size, which must be larger.
      type: object
      additionalProperties: false
      required: [size_gb]
      properties:
        size_gb: {$ref: '#/components/schemas/SizeGb'}
      example: {size_gb: 20}

    VolumeClone:
      description: The name of the copy.
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {$ref: '#/components/schemas/Name'}
      example: {name: data-copy}

    TempUrlKey:
      description: The secret with which a project signs temporary URLs. Its `version` counts rotations from 1.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [key]
          properties:
            status: {type: string, enum: [active]}
            key: {type: string}
