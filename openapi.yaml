openapi: 3.0.3
info:
  title: Onceplane cloud API
  version: '1'
  description: |
    A cloud control plane that keeps real state and runs no real machines. On a local server, use the project `demo`
    and the bearer token `pc_local`. The examples work there as they stand, once you have replaced any UUID in them with
    the id of a resource of your own.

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

    Make a key once for each request, outside the retry loop. A repeat gets the first response's status and body, but
    not its `Location` or `ETag`. While the first attempt runs, a repeat gets a retryable 409 `key_in_flight`; a
    different request under the same key gets 409 `key_mismatch`. A key lives for 24 hours, and `after-expiry` says
    what a repeat gets from then until the seventh day.

    ## Operations

    A 202 carries an operation. The resource can be read at once, in a passing state such as `creating`. Poll the
    operation's `url` until it has `succeeded` or `failed`. Meanwhile updates and tags work, other actions get a
    retryable 409 `resource_busy`. So does a request that refers to a resource that is still `creating`.

    - A delete ends the resource's running operation with the error `superseded`. Overlapping deletes share one operation.
    - An operation reserves what it needs as soon as it is accepted. So `instance_id` shows an attachment before it is complete.
    - A failed create leaves the resource in `error`, for you to delete.
    - A failed action gives up what it reserved, and leaves the resource as it was. An instance is the exception: it goes to `error`.

    ## References

    A delete of something that is in use gets 409 `in_use`, which names what blocks it. That includes the source of a clone, a
    restore or an image that is still being made. While a floating IP is associated, its router must keep both its gateway and
    the subnet.

    So a reference always names a resource that exists. The exceptions only record where something came from, as
    `source_volume_id` does.

    ## Permissions

    A call needs `SERVICE:read` for GET and `SERVICE:write` otherwise, where the service is its tag. The sandbox's own
    token has every permission, and so has the built-in role `admin`. `editor` lacks `iam:write`, and `viewer` only reads.

    The *principal* is who a request acts as. Permissions and idempotency keys belong to it. An API token is a principal of its
    own. A service account's keys all act as the account, so a retry may use another of them. Users have no credentials.

    - A credential gets 401 once it is deleted, or once the sandbox's clock reaches its `expires_at`.
    - A change to a role or an assignment applies from the next request, even if that request would have been a replay.
    - You cannot grant a permission that you lack, or make a credential that outlives your own.

    ## Limits

    A body is at most 1 MiB after decompression and 64 levels deep. Unknown and repeated fields are refused.

    A page may hold fewer items than `limit`, since it also ends once it has 4 MiB. Only a missing `next_cursor` ends a list.

    A security group has at most 2,000 rules, a router 200 subnets, an instance 200 volumes and interfaces, a service
    account 1,000 keys, and a principal 200 role assignments. One more gets 409 `quota_exceeded`.

    A finished operation can be read for 30 days.
servers:
  - url: /
    description: The server that gave you this document.
security:
  - bearer: []
tags:
  - name: compute
    description: Instances, their snapshots, and the flavors, images and key pairs that they are made from.
  - name: volume
    description: Block storage and its snapshots.
  - name: network
    description: Networks, their addresses, and what routes, filters and balances traffic.
  - name: storage
    description: Object storage.
  - name: notifications
    description: Channels that send mail and signed webhooks.
  - name: iam
    description: Who may call the API, and what each may do.
  - name: billing
    description: Commitments to pay for capacity.
  - name: quotas
    description: Limits, and how much of each is used.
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
    post:
      operationId: createImage
      tags: [compute]
      summary: Create an image
      description: |
        Makes an image of the project's own from an instance snapshot. It goes from `creating` to `active`.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ImageCreate'}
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
    delete:
      operationId: deleteImage
      tags: [compute]
      summary: Delete an image
      description: |
        Deletes one of the project's own images. One that an instance uses is refused as `in_use`, and one from the
        catalogue as `invalid_state`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets the running operation, and 404 once the image is gone.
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

  /api/v1/scopes/{project_id}/compute/key-pairs:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listKeyPairs
      tags: [compute]
      summary: List key pairs
      description: |
        Lists the project's key pairs, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of key pairs.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/KeyPairList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createKeyPair
      tags: [compute]
      summary: Create a key pair
      description: |
        Stores a public key for instances to be created with.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        makes a second one.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/KeyPairCreate'}
      responses:
        '201':
          description: The new key pair.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/KeyPair'}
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

  /api/v1/scopes/{project_id}/compute/key-pairs/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getKeyPair
      tags: [compute]
      summary: Get a key pair
      description: |
        Reads one key pair, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The key pair.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/KeyPair'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteKeyPair
      tags: [compute]
      summary: Delete a key pair
      description: |
        Deletes a key pair. Instances that were created with it keep its id.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets 404.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      responses:
        '204': {$ref: '#/components/responses/Deleted'}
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
        Creates an instance, which goes from `creating` to `running`. With a `subnet_id` it gets a primary interface,
        which has the subnet's lowest free address and the instance's security groups.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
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
        Applies a merge patch. New `security_group_ids` also replace those of the primary interface. The flavor and
        the image change through `resize` and `rebuild`.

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
        Deletes an instance in any state, unless it is locked. Its primary interface goes with it. Its volumes and
        other interfaces are detached and kept.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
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

  /api/v1/scopes/{project_id}/compute/snapshots:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listInstanceSnapshots
      tags: [compute]
      summary: List instance snapshots
      description: |
        Lists the project's instance snapshots, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of instance snapshots.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/InstanceSnapshotList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createInstanceSnapshot
      tags: [compute]
      summary: Create an instance snapshot
      description: |
        Captures an instance's disk, from which an image can then be made. It goes from `creating` to `active`, and
        outlives the instance.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/InstanceSnapshotCreate'}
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

  /api/v1/scopes/{project_id}/compute/snapshots/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getInstanceSnapshot
      tags: [compute]
      summary: Get an instance snapshot
      description: |
        Reads one instance snapshot, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The instance snapshot.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/InstanceSnapshot'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteInstanceSnapshot
      tags: [compute]
      summary: Delete an instance snapshot
      description: |
        Deletes an instance snapshot. Images that were made from it stay.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets the running operation, and 404 once the instance snapshot is gone.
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

  /api/v1/scopes/{project_id}/compute/snapshots/{id}/tags:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    put:
      operationId: replaceInstanceSnapshotTags
      tags: [compute]
      summary: Replace an instance snapshot's tags
      description: |
        Replaces all of the instance snapshot's tags. It works while an operation is running.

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
          description: The instance snapshot with its new tags.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/InstanceSnapshot'}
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

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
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

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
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

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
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

  /api/v1/scopes/{project_id}/volume/snapshots:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listVolumeSnapshots
      tags: [volume]
      summary: List volume snapshots
      description: |
        Lists the project's volume snapshots, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of volume snapshots.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/VolumeSnapshotList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createVolumeSnapshot
      tags: [volume]
      summary: Create a volume snapshot
      description: |
        Captures a volume, which cannot be deleted while the snapshot exists. It goes from `creating` to `active`.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/VolumeSnapshotCreate'}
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

  /api/v1/scopes/{project_id}/volume/snapshots/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getVolumeSnapshot
      tags: [volume]
      summary: Get a volume snapshot
      description: |
        Reads one volume snapshot, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The volume snapshot.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/VolumeSnapshot'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteVolumeSnapshot
      tags: [volume]
      summary: Delete a volume snapshot
      description: |
        Deletes a volume snapshot. Volumes that were restored from it stay.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets the running operation, and 404 once the volume snapshot is gone.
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

  /api/v1/scopes/{project_id}/volume/snapshots/{id}/actions/restore:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: restoreVolumeSnapshot
      tags: [volume]
      summary: Restore a volume snapshot
      description: |
        Makes a new volume with the snapshot's size and type. The operation's `resource_id` is the new volume.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/VolumeSnapshotRestore'}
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

  /api/v1/scopes/{project_id}/network/networks:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listNetworks
      tags: [network]
      summary: List networks
      description: |
        Lists the project's networks, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of networks.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NetworkList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createNetwork
      tags: [network]
      summary: Create a network
      description: |
        Creates a network with no subnets. It goes from `creating` to `active`.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NetworkCreate'}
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

  /api/v1/scopes/{project_id}/network/networks/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getNetwork
      tags: [network]
      summary: Get a network
      description: |
        Reads one network, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The network.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Network'}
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
      operationId: updateNetwork
      tags: [network]
      summary: Update a network
      description: |
        Applies a merge patch, which can change the name.

        **Retry:** `If-Match` is required and keys are ignored. A repeat of an update that was applied gets 412: read
        the resource to see whether your change is there.
      x-idempotency: {key: ignored, if-match: required}
      parameters:
        - {$ref: '#/components/parameters/RequiredIfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NetworkUpdate'}
          application/merge-patch+json:
            schema: {$ref: '#/components/schemas/NetworkUpdate'}
      responses:
        '200':
          description: The updated network.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Network'}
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
      operationId: deleteNetwork
      tags: [network]
      summary: Delete a network
      description: |
        Deletes a network. One that has subnets is refused as `in_use`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets the running operation, and 404 once the network is gone.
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

  /api/v1/scopes/{project_id}/network/subnets:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listSubnets
      tags: [network]
      summary: List subnets
      description: |
        Lists the project's subnets, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of subnets.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SubnetList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createSubnet
      tags: [network]
      summary: Create a subnet
      description: |
        Gives a network a range of addresses. One that overlaps another subnet of the network is refused as
        `already_exists`.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SubnetCreate'}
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

  /api/v1/scopes/{project_id}/network/subnets/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getSubnet
      tags: [network]
      summary: Get a subnet
      description: |
        Reads one subnet, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The subnet.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Subnet'}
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
      operationId: updateSubnet
      tags: [network]
      summary: Update a subnet
      description: |
        Applies a merge patch, which can change the name. The network and the range never change.

        **Retry:** `If-Match` is required and keys are ignored. A repeat of an update that was applied gets 412: read
        the resource to see whether your change is there.
      x-idempotency: {key: ignored, if-match: required}
      parameters:
        - {$ref: '#/components/parameters/RequiredIfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SubnetUpdate'}
          application/merge-patch+json:
            schema: {$ref: '#/components/schemas/SubnetUpdate'}
      responses:
        '200':
          description: The updated subnet.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Subnet'}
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
      operationId: deleteSubnet
      tags: [network]
      summary: Delete a subnet
      description: |
        Deletes a subnet. One that has interfaces, a router or a load balancer is refused as `in_use`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets the running operation, and 404 once the subnet is gone.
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

  /api/v1/scopes/{project_id}/network/routers:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listRouters
      tags: [network]
      summary: List routers
      description: |
        Lists the project's routers, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of routers.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RouterList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createRouter
      tags: [network]
      summary: Create a router
      description: |
        Creates a router with no subnets. It goes from `creating` to `active`.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RouterCreate'}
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

  /api/v1/scopes/{project_id}/network/routers/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getRouter
      tags: [network]
      summary: Get a router
      description: |
        Reads one router, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The router.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Router'}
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
      operationId: updateRouter
      tags: [network]
      summary: Update a router
      description: |
        Applies a merge patch. Taking the gateway away is refused as `in_use` while a floating IP depends on it.

        **Retry:** `If-Match` is required and keys are ignored. A repeat of an update that was applied gets 412: read
        the resource to see whether your change is there.
      x-idempotency: {key: ignored, if-match: required}
      parameters:
        - {$ref: '#/components/parameters/RequiredIfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RouterUpdate'}
          application/merge-patch+json:
            schema: {$ref: '#/components/schemas/RouterUpdate'}
      responses:
        '200':
          description: The updated router.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Router'}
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
      operationId: deleteRouter
      tags: [network]
      summary: Delete a router
      description: |
        Deletes a router. One that has subnets is refused as `in_use`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets the running operation, and 404 once the router is gone.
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

  /api/v1/scopes/{project_id}/network/routers/{id}/actions/add-subnet:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: addRouterSubnet
      tags: [network]
      summary: Add a subnet to a router
      description: |
        Connects a subnet, which is reserved as soon as the request is accepted. A subnet has at most one router, and
        a router's subnets cannot overlap.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
        refused with 409, as the subnet has a router.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RouterSubnet'}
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

  /api/v1/scopes/{project_id}/network/routers/{id}/actions/remove-subnet:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: removeRouterSubnet
      tags: [network]
      summary: Remove a subnet from a router
      description: |
        Disconnects a subnet. It is refused as `in_use` while an interface in that subnet has a floating IP.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
        refused with 409, as the state has changed.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RouterSubnet'}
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

  /api/v1/scopes/{project_id}/network/interfaces:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listInterfaces
      tags: [network]
      summary: List interfaces
      description: |
        Lists the project's interfaces, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of interfaces.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/InterfaceList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createInterface
      tags: [network]
      summary: Create an interface
      description: |
        Creates an interface with the address given, or else the subnet's lowest free one. An address that is taken is
        refused as `already_exists`, and a full subnet as `quota_exceeded`.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/InterfaceCreate'}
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

  /api/v1/scopes/{project_id}/network/interfaces/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getInterface
      tags: [network]
      summary: Get an interface
      description: |
        Reads one interface, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The interface.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Interface'}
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
      operationId: updateInterface
      tags: [network]
      summary: Update an interface
      description: |
        Applies a merge patch. The subnet and the address never change.

        **Retry:** `If-Match` is required and keys are ignored. A repeat of an update that was applied gets 412: read
        the resource to see whether your change is there.
      x-idempotency: {key: ignored, if-match: required}
      parameters:
        - {$ref: '#/components/parameters/RequiredIfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/InterfaceUpdate'}
          application/merge-patch+json:
            schema: {$ref: '#/components/schemas/InterfaceUpdate'}
      responses:
        '200':
          description: The updated interface.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Interface'}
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
      operationId: deleteInterface
      tags: [network]
      summary: Delete an interface
      description: |
        Deletes an interface, frees its address and disassociates its floating IP. One that is attached is refused as
        `in_use`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets the running operation, and 404 once the interface is gone.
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

  /api/v1/scopes/{project_id}/network/interfaces/{id}/actions/attach:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: attachInterface
      tags: [network]
      summary: Attach an interface
      description: |
        Attaches a free interface to an instance, for which it is reserved as soon as the request is accepted.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
        refused with 409, as the state has changed.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/InterfaceAttach'}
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

  /api/v1/scopes/{project_id}/network/interfaces/{id}/actions/detach:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: detachInterface
      tags: [network]
      summary: Detach an interface
      description: |
        Takes an interface off its instance. An instance's primary interface cannot be detached.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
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

  /api/v1/scopes/{project_id}/network/security-groups:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listSecurityGroups
      tags: [network]
      summary: List security groups
      description: |
        Lists the project's security groups, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of security groups.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SecurityGroupList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createSecurityGroup
      tags: [network]
      summary: Create a security group
      description: |
        Creates a security group with no rules. It goes from `creating` to `active`.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SecurityGroupCreate'}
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

  /api/v1/scopes/{project_id}/network/security-groups/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getSecurityGroup
      tags: [network]
      summary: Get a security group
      description: |
        Reads one security group, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The security group.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SecurityGroup'}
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
      operationId: updateSecurityGroup
      tags: [network]
      summary: Update a security group
      description: |
        Applies a merge patch, which can change the name. Rules have routes of their own.

        **Retry:** `If-Match` is required and keys are ignored. A repeat of an update that was applied gets 412: read
        the resource to see whether your change is there.
      x-idempotency: {key: ignored, if-match: required}
      parameters:
        - {$ref: '#/components/parameters/RequiredIfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SecurityGroupUpdate'}
          application/merge-patch+json:
            schema: {$ref: '#/components/schemas/SecurityGroupUpdate'}
      responses:
        '200':
          description: The updated security group.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SecurityGroup'}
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
      operationId: deleteSecurityGroup
      tags: [network]
      summary: Delete a security group
      description: |
        Deletes a security group and its rules. One that an instance or an interface has is refused as `in_use`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets the running operation, and 404 once the security group is gone.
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

  /api/v1/scopes/{project_id}/network/security-groups/{id}/rules:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: listSecurityGroupRules
      tags: [network]
      summary: List security group rules
      description: |
        Lists a security group's rules, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of security group rules.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SecurityGroupRuleList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createSecurityGroupRule
      tags: [network]
      summary: Create a security group rule
      description: |
        Adds a rule to a group. One that matches the same traffic as another is refused as `already_exists`.
        `If-Match` is compared with the group's tag.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
        refused as `already_exists`.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SecurityGroupRuleCreate'}
      responses:
        '201':
          description: The new rule.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SecurityGroupRule'}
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

  /api/v1/scopes/{project_id}/network/security-groups/{id}/rules/{rule_id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
      - {$ref: '#/components/parameters/RuleId'}
    get:
      operationId: getSecurityGroupRule
      tags: [network]
      summary: Get a security group rule
      description: |
        Reads one security group rule, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The security group rule.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SecurityGroupRule'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteSecurityGroupRule
      tags: [network]
      summary: Delete a security group rule
      description: |
        Takes a rule out of its group at once.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets 404.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      responses:
        '204': {$ref: '#/components/responses/Deleted'}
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

  /api/v1/scopes/{project_id}/network/floating-ips:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listFloatingIps
      tags: [network]
      summary: List floating IPs
      description: |
        Lists the project's floating IPs, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of floating IPs.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FloatingIpList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createFloatingIp
      tags: [network]
      summary: Create a floating IP
      description: |
        Takes the project's lowest free address in 198.18.0.0/15. It goes from `creating` to `active`.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/FloatingIpCreate'}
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

  /api/v1/scopes/{project_id}/network/floating-ips/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getFloatingIp
      tags: [network]
      summary: Get a floating IP
      description: |
        Reads one floating IP, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The floating IP.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FloatingIp'}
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
      operationId: updateFloatingIp
      tags: [network]
      summary: Update a floating IP
      description: |
        Applies a merge patch, which can change the name. Null names it after its address.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        applies the patch again, over any change made in between.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/FloatingIpUpdate'}
          application/merge-patch+json:
            schema: {$ref: '#/components/schemas/FloatingIpUpdate'}
      responses:
        '200':
          description: The updated floating IP.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FloatingIp'}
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
    delete:
      operationId: deleteFloatingIp
      tags: [network]
      summary: Delete a floating IP
      description: |
        Deletes a floating IP, associated or not, and frees its address.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets the running operation, and 404 once the floating IP is gone.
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

  /api/v1/scopes/{project_id}/network/floating-ips/{id}/actions/associate:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: associateFloatingIp
      tags: [network]
      summary: Associate a floating IP
      description: |
        Points a free floating IP at an interface that has none. The interface's subnet needs a router with
        `external_gateway`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
        refused with 409, as the state has changed.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/FloatingIpAssociate'}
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

  /api/v1/scopes/{project_id}/network/floating-ips/{id}/actions/disassociate:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: disassociateFloatingIp
      tags: [network]
      summary: Disassociate a floating IP
      description: |
        Takes a floating IP off its interface. It keeps its address.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat is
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

  /api/v1/scopes/{project_id}/network/load-balancers:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listLoadBalancers
      tags: [network]
      summary: List load balancers
      description: |
        Lists the project's load balancers, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of load balancers.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/LoadBalancerList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createLoadBalancer
      tags: [network]
      summary: Create a load balancer
      description: |
        Creates a load balancer on the subnet's lowest free address. It goes from `creating` to `active`.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/LoadBalancerCreate'}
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

  /api/v1/scopes/{project_id}/network/load-balancers/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getLoadBalancer
      tags: [network]
      summary: Get a load balancer
      description: |
        Reads one load balancer, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The load balancer.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/LoadBalancer'}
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
      operationId: updateLoadBalancer
      tags: [network]
      summary: Update a load balancer
      description: |
        Applies a merge patch of the name and the listeners. Members have a route of their own.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        applies the patch again, over any change made in between.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/LoadBalancerUpdate'}
          application/merge-patch+json:
            schema: {$ref: '#/components/schemas/LoadBalancerUpdate'}
      responses:
        '200':
          description: The updated load balancer.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/LoadBalancer'}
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
    delete:
      operationId: deleteLoadBalancer
      tags: [network]
      summary: Delete a load balancer
      description: |
        Deletes a load balancer and frees its address.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets the running operation, and 404 once the load balancer is gone.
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

  /api/v1/scopes/{project_id}/network/load-balancers/{id}/members:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    put:
      operationId: replaceLoadBalancerMembers
      tags: [network]
      summary: Replace a load balancer's members
      description: |
        Replaces the whole list of members. It works while an operation is running.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        sets the same members again, over any change made in between.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/LoadBalancerMembers'}
      responses:
        '200':
          description: The load balancer with its new members.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/LoadBalancer'}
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

  /api/v1/scopes/{project_id}/storage/buckets:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listBuckets
      tags: [storage]
      summary: List buckets
      description: |
        Lists the project's buckets, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of buckets.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/BucketList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createBucket
      tags: [storage]
      summary: Create a bucket
      description: |
        Creates a bucket, which goes from `creating` to `active`. A name that another bucket has is refused as
        `already_exists`.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/BucketCreate'}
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

  /api/v1/scopes/{project_id}/storage/buckets/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getBucket
      tags: [storage]
      summary: Get a bucket
      description: |
        Reads one bucket, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The bucket.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Bucket'}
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
      operationId: updateBucket
      tags: [storage]
      summary: Update a bucket
      description: |
        Applies a merge patch, which can change the name to one that no other bucket has.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        applies the patch again, over any change made in between.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/BucketUpdate'}
          application/merge-patch+json:
            schema: {$ref: '#/components/schemas/BucketUpdate'}
      responses:
        '200':
          description: The updated bucket.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Bucket'}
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
    delete:
      operationId: deleteBucket
      tags: [storage]
      summary: Delete a bucket
      description: |
        Deletes a bucket. Its name is free again once it is gone.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets the running operation, and 404 once the bucket is gone.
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

        **Retry:** keys are ignored, and a repeat runs again. After a lost response, read the key and compare its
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

  /api/v1/scopes/{project_id}/notifications/channels:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listChannels
      tags: [notifications]
      summary: List channels
      description: |
        Lists the project's channels, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of channels.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ChannelList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createChannel
      tags: [notifications]
      summary: Create a channel
      description: |
        Creates a channel. Only this response, its replays and `rotate-secret` show the signing secret.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        makes a second one.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ChannelCreate'}
      responses:
        '201':
          description: The new channel.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ChannelWithSecret'}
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

  /api/v1/scopes/{project_id}/notifications/channels/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getChannel
      tags: [notifications]
      summary: Get a channel
      description: |
        Reads one channel, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The channel.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Channel'}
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
      operationId: updateChannel
      tags: [notifications]
      summary: Update a channel
      description: |
        Applies a merge patch of the name and the target. The type never changes.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        applies the patch again, over any change made in between.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ChannelUpdate'}
          application/merge-patch+json:
            schema: {$ref: '#/components/schemas/ChannelUpdate'}
      responses:
        '200':
          description: The updated channel.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Channel'}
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
    delete:
      operationId: deleteChannel
      tags: [notifications]
      summary: Delete a channel
      description: |
        Deletes a channel. Messages that it has sent stay in the outbox, and are still delivered.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets 404.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      responses:
        '204': {$ref: '#/components/responses/Deleted'}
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

  /api/v1/scopes/{project_id}/notifications/channels/{id}/actions/rotate-secret:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: rotateChannelSecret
      tags: [notifications]
      summary: Rotate a channel's secret
      description: |
        Replaces the signing secret and raises `secret_version`. Only the new secret verifies what is sent from now
        on.

        **Retry:** keys are ignored, and a repeat runs again. After a lost response, read the channel and compare its
        `secret_version` before you rotate again.
      x-idempotency: {key: ignored}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        '200':
          description: The channel with its new secret.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ChannelWithSecret'}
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

  /api/v1/scopes/{project_id}/notifications/channels/{id}/actions/send-test:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: sendChannelTest
      tags: [notifications]
      summary: Send a test message
      description: |
        Puts a `channel.test` event or a test mail in the sandbox's outbox and raises `messages_sent`. A webhook is
        signed as Standard Webhooks, and is delivered if the server's `--webhook-allow` lists its host.

        **Retry:** keys are ignored, and a repeat runs again. After a lost response, read the channel and compare its
        `messages_sent` before you send again.
      x-idempotency: {key: ignored}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        '200':
          description: The channel, and the id of the message.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ChannelWithMessage'}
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

  /api/v1/scopes/{project_id}/notifications/channels/{id}/actions/send-verification:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    post:
      operationId: sendChannelVerification
      tags: [notifications]
      summary: Send a verification message
      description: |
        Puts a `channel.verification` event or a mail, with a six-digit code, in the sandbox's outbox and raises
        `messages_sent`. A webhook is signed as Standard Webhooks, and is delivered if the server's `--webhook-allow`
        lists its host.

        **Retry:** keys are ignored, and a repeat runs again. After a lost response, read the channel and compare its
        `messages_sent` before you send again.
      x-idempotency: {key: ignored}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Empty'}
      responses:
        '200':
          description: The channel, and the id of the message.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ChannelWithMessage'}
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

  /api/v1/scopes/{project_id}/iam/roles:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listRoles
      tags: [iam]
      summary: List roles
      description: |
        Lists the built-in `admin`, `editor` and `viewer`, then the project's own roles, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of roles.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RoleList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createRole
      tags: [iam]
      summary: Create a role
      description: |
        Creates a role, which goes from `creating` to `active`. The caller must have each of its permissions.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RoleCreate'}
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

  /api/v1/scopes/{project_id}/iam/roles/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getRole
      tags: [iam]
      summary: Get a role
      description: |
        Reads one role, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The role.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Role'}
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
      operationId: updateRole
      tags: [iam]
      summary: Update a role
      description: |
        Applies a merge patch, which holds for all who have the role from their next request. The caller must have
        each permission that it adds. A built-in role is refused as `invalid_state`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        applies the patch again, over any change made in between.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {$ref: '#/components/parameters/OptionalKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RoleUpdate'}
          application/merge-patch+json:
            schema: {$ref: '#/components/schemas/RoleUpdate'}
      responses:
        '200':
          description: The updated role.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Role'}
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
    delete:
      operationId: deleteRole
      tags: [iam]
      summary: Delete a role
      description: |
        Deletes a role. One that a token or an assignment has is refused as `in_use`, and a built-in one as
        `invalid_state`.

        **Retry:** with an `Idempotency-Key`, a repeat within 24 hours gets the first response. Without one, a repeat
        gets the running operation, and 404 once the role is gone.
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

  /api/v1/scopes/{project_id}/iam/users:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listUsers
      tags: [iam]
      summary: List users
      description: |
        Lists the project's users, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of users.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/UserList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createUser
      tags: [iam]
      summary: Create a user
      description: |
        Creates a user. An email address or a name that another user has is refused as `already_exists`.

        **Retry:** with an `Idempotency-Key`, which must be a UUID, a repeat within 7 days gets the first response.
        Without one, a repeat is refused as `already_exists`.
      x-idempotency: {key: optional, format: uuid, after-expiry: replay}
      parameters:
        - {$ref: '#/components/parameters/UuidKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/UserCreate'}
      responses:
        '201':
          description: The new user.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/User'}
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

  /api/v1/scopes/{project_id}/iam/users/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getUser
      tags: [iam]
      summary: Get a user
      description: |
        Reads one user, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The user.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/User'}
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
      operationId: updateUser
      tags: [iam]
      summary: Update a user
      description: |
        Applies a merge patch, which can change the name. Null names the user after the email address.

        **Retry:** with an `Idempotency-Key`, which must be a UUID, a repeat within 7 days gets the first response.
        Without one, a repeat applies the patch again, over any change made in between.
      x-idempotency: {key: optional, format: uuid, after-expiry: replay}
      parameters:
        - {$ref: '#/components/parameters/UuidKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/UserUpdate'}
          application/merge-patch+json:
            schema: {$ref: '#/components/schemas/UserUpdate'}
      responses:
        '200':
          description: The updated user.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/User'}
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
    delete:
      operationId: deleteUser
      tags: [iam]
      summary: Delete a user
      description: |
        Deletes a user and the user's role assignments.

        **Retry:** with an `Idempotency-Key`, which must be a UUID, a repeat within 7 days gets the first response.
        Without one, a repeat gets 404.
      x-idempotency: {key: optional, format: uuid, after-expiry: replay}
      parameters:
        - {$ref: '#/components/parameters/UuidKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      responses:
        '204': {$ref: '#/components/responses/Deleted'}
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

  /api/v1/scopes/{project_id}/iam/invitations:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listInvitations
      tags: [iam]
      summary: List invitations
      description: |
        Lists the project's invitations, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of invitations.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/InvitationList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createInvitation
      tags: [iam]
      summary: Create an invitation
      description: |
        Invites someone to the project, with a mail that lands in the sandbox's outbox. It grants nothing.

        **Retry:** with an `Idempotency-Key`, which must be a UUID, a repeat within 7 days gets the first response.
        Without one, a repeat makes a second invitation and sends a second mail.
      x-idempotency: {key: optional, format: uuid, after-expiry: replay}
      parameters:
        - {$ref: '#/components/parameters/UuidKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/InvitationCreate'}
      responses:
        '201':
          description: The new invitation.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Invitation'}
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

  /api/v1/scopes/{project_id}/iam/invitations/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getInvitation
      tags: [iam]
      summary: Get an invitation
      description: |
        Reads one invitation, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The invitation.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Invitation'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteInvitation
      tags: [iam]
      summary: Delete an invitation
      description: |
        Withdraws an invitation. Its mail stays in the outbox.

        **Retry:** with an `Idempotency-Key`, which must be a UUID, a repeat within 7 days gets the first response.
        Without one, a repeat gets 404.
      x-idempotency: {key: optional, format: uuid, after-expiry: replay}
      parameters:
        - {$ref: '#/components/parameters/UuidKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      responses:
        '204': {$ref: '#/components/responses/Deleted'}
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

  /api/v1/scopes/{project_id}/iam/service-accounts:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listServiceAccounts
      tags: [iam]
      summary: List service accounts
      description: |
        Lists the project's service accounts, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of service accounts.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ServiceAccountList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createServiceAccount
      tags: [iam]
      summary: Create a service account
      description: |
        Creates a principal for a program. It may do nothing until it is assigned a role.

        **Retry:** with an `Idempotency-Key`, which must be a UUID, a repeat within 7 days gets the first response.
        Without one, a repeat makes a second one.
      x-idempotency: {key: optional, format: uuid, after-expiry: replay}
      parameters:
        - {$ref: '#/components/parameters/UuidKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ServiceAccountCreate'}
      responses:
        '201':
          description: The new service account.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ServiceAccount'}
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

  /api/v1/scopes/{project_id}/iam/service-accounts/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getServiceAccount
      tags: [iam]
      summary: Get a service account
      description: |
        Reads one service account, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The service account.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ServiceAccount'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteServiceAccount
      tags: [iam]
      summary: Delete a service account
      description: |
        Deletes a service account with its role assignments and its keys, which stop working at once.

        **Retry:** with an `Idempotency-Key`, which must be a UUID, a repeat within 7 days gets the first response.
        Without one, a repeat gets 404.
      x-idempotency: {key: optional, format: uuid, after-expiry: replay}
      parameters:
        - {$ref: '#/components/parameters/UuidKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      responses:
        '204': {$ref: '#/components/responses/Deleted'}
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

  /api/v1/scopes/{project_id}/iam/service-accounts/{id}/keys:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: listServiceAccountKeys
      tags: [iam]
      summary: List service account keys
      description: |
        Lists a service account's keys, oldest first and without their secrets.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of service account keys.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ServiceAccountKeyList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createServiceAccountKey
      tags: [iam]
      summary: Create a service account key
      description: |
        Creates a bearer token that authenticates as the service account, whose permissions the caller must all have.
        Only this response and its replays show the `secret`. `If-Match` is compared with the account's tag.

        **Retry:** with an `Idempotency-Key`, which must be a UUID, a repeat within 7 days gets the first response.
        Without one, a repeat makes a second key.
      x-idempotency: {key: optional, format: uuid, after-expiry: replay}
      parameters:
        - {$ref: '#/components/parameters/UuidKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ServiceAccountKeyCreate'}
      responses:
        '201':
          description: The new key and its secret.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ServiceAccountKeyWithSecret'}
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

  /api/v1/scopes/{project_id}/iam/service-accounts/{id}/keys/{key_id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
      - {$ref: '#/components/parameters/KeyId'}
    get:
      operationId: getServiceAccountKey
      tags: [iam]
      summary: Get a service account key
      description: |
        Reads one key, without its secret.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The service account key.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ServiceAccountKey'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteServiceAccountKey
      tags: [iam]
      summary: Delete a service account key
      description: |
        Deletes a key, which stops working at once.

        **Retry:** with an `Idempotency-Key`, which must be a UUID, a repeat within 7 days gets the first response.
        Without one, a repeat gets 404.
      x-idempotency: {key: optional, format: uuid, after-expiry: replay}
      parameters:
        - {$ref: '#/components/parameters/UuidKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      responses:
        '204': {$ref: '#/components/responses/Deleted'}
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

  /api/v1/scopes/{project_id}/iam/api-tokens:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listApiTokens
      tags: [iam]
      summary: List API tokens
      description: |
        Lists the project's API tokens, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of API tokens.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ApiTokenList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createApiToken
      tags: [iam]
      summary: Create an API token
      description: |
        Creates a bearer token that is a principal of its own. It has the role given, whose permissions the caller
        must all have, or else a copy of the caller's permissions. Only this response and its replays show the `secret`.

        **Retry:** with an `Idempotency-Key`, which must be a UUID, a repeat within 7 days gets the first response.
        Without one, a repeat makes a second one.
      x-idempotency: {key: optional, format: uuid, after-expiry: replay}
      parameters:
        - {$ref: '#/components/parameters/UuidKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ApiTokenCreate'}
      responses:
        '201':
          description: The new API token.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ApiTokenWithSecret'}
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

  /api/v1/scopes/{project_id}/iam/api-tokens/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getApiToken
      tags: [iam]
      summary: Get an API token
      description: |
        Reads one token, without its secret.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The API token.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ApiToken'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteApiToken
      tags: [iam]
      summary: Delete an API token
      description: |
        Deletes a token and its role assignments. It stops working at once.

        **Retry:** with an `Idempotency-Key`, which must be a UUID, a repeat within 7 days gets the first response.
        Without one, a repeat gets 404.
      x-idempotency: {key: optional, format: uuid, after-expiry: replay}
      parameters:
        - {$ref: '#/components/parameters/UuidKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      responses:
        '204': {$ref: '#/components/responses/Deleted'}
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

  /api/v1/scopes/{project_id}/iam/role-assignments:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listRoleAssignments
      tags: [iam]
      summary: List role assignments
      description: |
        Lists the project's role assignments, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of role assignments.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RoleAssignmentList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createRoleAssignment
      tags: [iam]
      summary: Create a role assignment
      description: |
        Gives a role to a user, a service account or an API token. The caller must have each of the role's
        permissions.

        **Retry:** with an `Idempotency-Key`, which must be a UUID, a repeat within 7 days gets the first response.
        Without one, a repeat is refused as `already_exists`.
      x-idempotency: {key: optional, format: uuid, after-expiry: replay}
      parameters:
        - {$ref: '#/components/parameters/UuidKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RoleAssignmentCreate'}
      responses:
        '201':
          description: The new role assignment.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RoleAssignment'}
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

  /api/v1/scopes/{project_id}/iam/role-assignments/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getRoleAssignment
      tags: [iam]
      summary: Get a role assignment
      description: |
        Reads one role assignment, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The role assignment.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RoleAssignment'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteRoleAssignment
      tags: [iam]
      summary: Delete a role assignment
      description: |
        Takes a role away, from the next request on.

        **Retry:** with an `Idempotency-Key`, which must be a UUID, a repeat within 7 days gets the first response.
        Without one, a repeat gets 404.
      x-idempotency: {key: optional, format: uuid, after-expiry: replay}
      parameters:
        - {$ref: '#/components/parameters/UuidKey'}
        - {$ref: '#/components/parameters/IfMatch'}
      responses:
        '204': {$ref: '#/components/responses/Deleted'}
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

  /api/v1/scopes/{project_id}/billing/commitments:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listCommitments
      tags: [billing]
      summary: List commitments
      description: |
        Lists the project's commitments, oldest first.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/NameFilter'}
        - {$ref: '#/components/parameters/StatusFilter'}
      responses:
        '200':
          description: One page of commitments.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CommitmentList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createCommitment
      tags: [billing]
      summary: Create a commitment
      description: |
        Commits the project to instances of a flavor for a term. It goes from `creating` to `active`, and can be
        neither changed nor deleted.

        **Retry:** `Idempotency-Key` is required. A repeat under the same key gets the first response and makes nothing
        new. After 24 hours the key is refused as `key_expired`.
      x-idempotency: {key: required, after-expiry: reject}
      parameters:
        - {$ref: '#/components/parameters/RequiredKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CommitmentCreate'}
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

  /api/v1/scopes/{project_id}/billing/commitments/{id}:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getCommitment
      tags: [billing]
      summary: Get a commitment
      description: |
        Reads one commitment, with the `ETag` that a conditional write needs.
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      responses:
        '200':
          description: The commitment.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Commitment'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/scopes/{project_id}/quotas:
    parameters:
      - {$ref: '#/components/parameters/ProjectId'}
    get:
      operationId: listQuotas
      tags: [quotas]
      summary: List quotas
      description: |
        Lists every quota by name, with its use. A create past a limit is refused as `quota_exceeded`. There are no
        limits unless the sandbox sets them.
      responses:
        '200':
          description: All quotas.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/QuotaList'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/PayloadTooLarge'}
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
        Reads one operation. Poll it until its `status` is no longer `running`. Any write permission is enough for
        this, so that whoever gets a 202 can follow it.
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
    RuleId:
      name: rule_id
      in: path
      required: true
      description: The rule's id.
      schema: {type: string}
    KeyId:
      name: key_id
      in: path
      required: true
      description: The key's id.
      schema: {type: string}
    Limit:
      name: limit
      in: query
      description: >-
        The most items on a page. A page may hold fewer, since it also ends once it has 4 MiB. Only a missing
        `next_cursor` ends the list.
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
    UuidKey:
      name: Idempotency-Key
      in: header
      description: A UUID that is unique to this request and the same on each of its retries.
      schema: {type: string, format: uuid}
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
        have it, since the resource may have changed since the first response.
      schema: {type: string}
    Location:
      description: The operation's `url`. A replay has no header of the first response, so read the URL from the body.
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
    Deleted:
      description: The resource is gone.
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
          example: {title: Bad Request, status: 400, code: BAD_REQUEST, retryable: false, request_id: r-1,
            detail: The body is not JSON.}
    Unauthenticated:
      description: >-
        `UNAUTHENTICATED`: the token is missing, unknown, deleted or expired.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {title: Unauthorized, status: 401, code: UNAUTHENTICATED, retryable: false, request_id: r-1,
            detail: The token is not known.}
    Forbidden:
      description: >-
        `FORBIDDEN`: the caller's roles do not allow this.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {title: Forbidden, status: 403, code: FORBIDDEN, retryable: false, request_id: r-1,
            detail: The caller's roles do not allow this.}
    NotFound:
      description: >-
        `NOT_FOUND`: there is no such resource, or the project is not the token's.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {title: Not Found, status: 404, code: NOT_FOUND, retryable: false, request_id: r-1,
            detail: There is no such resource.}
    Conflict:
      description: >-
        `CONFLICT`, with a `reason`. Retry after `key_in_flight` and `resource_busy`; the other reasons are final.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {title: Conflict, status: 409, code: CONFLICT, retryable: true, request_id: r-1,
            detail: An earlier request with this key is still running., reason: key_in_flight}
    PreconditionFailed:
      description: >-
        `PRECONDITION_FAILED`: the resource has changed since you read it. Read it again.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {title: Precondition Failed, status: 412, code: PRECONDITION_FAILED, retryable: false, request_id: r-1,
            detail: The resource has changed since it was read.}
    PayloadTooLarge:
      description: >-
        `PAYLOAD_TOO_LARGE`: the body is over 1 MiB after decompression.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {title: Request Entity Too Large, status: 413, code: PAYLOAD_TOO_LARGE, retryable: false, request_id: r-1,
            detail: The body is over 1 MiB.}
    UnsupportedMediaType:
      description: >-
        `UNSUPPORTED_MEDIA_TYPE`: the body is not labelled as JSON, or is compressed with anything but gzip.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {title: Unsupported Media Type, status: 415, code: UNSUPPORTED_MEDIA_TYPE, retryable: false, request_id: r-1,
            detail: The body must be application/json.}
    ValidationFailed:
      description: >-
        `VALIDATION_FAILED`: `errors` lists every field that is wrong, unknown, or refers to nothing.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {title: Unprocessable Entity, status: 422, code: VALIDATION_FAILED, retryable: false, request_id: r-1,
            detail: A field is wrong., errors: [{field: name, message: is required}]}
    PreconditionRequired:
      description: >-
        `PRECONDITION_REQUIRED`: the update needs `If-Match`.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {title: Precondition Required, status: 428, code: PRECONDITION_REQUIRED, retryable: false, request_id: r-1,
            detail: The update needs If-Match.}
    RateLimited:
      description: >-
        `RATE_LIMITED`: nothing ran. Wait for `Retry-After`, then retry.
      headers:
        Retry-After: {$ref: '#/components/headers/RetryAfter'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {title: Too Many Requests, status: 429, code: RATE_LIMITED, retryable: true, request_id: r-1,
            detail: The sandbox's rate limit has been reached.}
    ServerError:
      description: >-
        `INTERNAL` or `UNAVAILABLE`: a write may or may not have taken effect. Retry it under the same key, unless it
        is a rotate or a send.
      headers:
        Retry-After: {$ref: '#/components/headers/RetryAfter'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {title: Service Unavailable, status: 503, code: UNAVAILABLE, retryable: true, request_id: r-1,
            detail: The database failed.}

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
        request_id: {type: string, description: The `X-Request-Id` of the response that first carried this error.}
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
      description: Pass it as `cursor` for the next page. Only the last page has none; any page may hold fewer items than `limit`.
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
          required: [public, snapshot_id, tags]
          properties:
            status: {type: string, enum: [creating, active, deleting, error]}
            public: {type: boolean, description: Whether it is from the catalogue.}
            snapshot_id: {type: string, nullable: true, description: 'The snapshot that it was made from, which may be gone.'}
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

    ImageCreate:
      description: A new image.
      type: object
      additionalProperties: false
      required: [name, snapshot_id]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        snapshot_id: {type: string, minLength: 1, description: An instance snapshot.}
      example: {name: golden, snapshot_id: 00000000-0000-4000-8000-000000000000}

    KeyPair:
      description: A public key for signing in to instances.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [public_key]
          properties:
            status: {type: string, enum: [active]}
            public_key: {type: string}

    KeyPairList:
      description: One page of key pairs.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/KeyPair'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    KeyPairCreate:
      description: A new key pair.
      type: object
      additionalProperties: false
      required: [name, public_key]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        public_key: {type: string, minLength: 1, maxLength: 16384, description: 'Kept as it is sent, and never parsed.'}
      example: {name: laptop, public_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f}

    Instance:
      description: A virtual machine.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [flavor_id, image_id, subnet_id, security_group_ids, key_pair_id, user_data, locked, volume_ids, interface_ids, addresses, tags]
          properties:
            status:
              type: string
              enum: [creating, running, stopping, stopped, starting, rebooting, pausing, paused, suspending, suspended, resizing, rebuilding, deleting, error]
            flavor_id: {type: string}
            image_id: {type: string}
            subnet_id: {type: string, nullable: true, description: The subnet of its primary interface.}
            security_group_ids: {$ref: '#/components/schemas/SecurityGroupIds'}
            key_pair_id: {type: string, nullable: true, description: 'The key pair that it was created with, which may be gone.'}
            user_data: {type: string}
            locked: {type: boolean}
            volume_ids:
              description: The volumes that are attached or on their way, oldest first.
              type: array
              items: {type: string}
            interface_ids:
              description: The interfaces that are attached or on their way, oldest first.
              type: array
              items: {type: string}
            addresses:
              description: The `ip_address` of each of those interfaces, in the same order.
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
        subnet_id: {type: string, minLength: 1}
        security_group_ids: {$ref: '#/components/schemas/SecurityGroupIds'}
        key_pair_id: {type: string, minLength: 1}
        user_data: {type: string, maxLength: 65535, description: Kept as it is sent. The default is empty.}
        tags: {$ref: '#/components/schemas/Tags'}
      example: {name: web-1, flavor_id: small, image_id: debian-12}

    InstanceUpdate:
      description: A merge patch of an instance.
      type: object
      additionalProperties: false
      x-changed-by: {flavor_id: resizeInstance, image_id: rebuildInstance, locked: lockInstance, volume_ids: attachVolume, interface_ids: attachInterface, tags: replaceInstanceTags}
      properties:
        name: {$ref: '#/components/schemas/Name'}
        security_group_ids:
          description: Replaces the list. Null empties it.
          type: array
          nullable: true
          maxItems: 50
          uniqueItems: true
          items: {type: string, minLength: 1}
      example: {name: web-2}

    InstanceReboot:
      description: How to reboot.
      type: object
      additionalProperties: false
      properties:
        hard: {type: boolean, description: Whether to cycle the power. The default is false.}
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

    InstanceSnapshot:
      description: A copy of an instance's disk.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [instance_id, tags]
          properties:
            status: {type: string, enum: [creating, active, deleting, error]}
            instance_id: {type: string, description: 'The instance that it was taken of, which may be gone.'}
            tags: {$ref: '#/components/schemas/Tags'}

    InstanceSnapshotList:
      description: One page of instance snapshots.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/InstanceSnapshot'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    InstanceSnapshotCreate:
      description: A new instance snapshot.
      type: object
      additionalProperties: false
      required: [name, instance_id]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        instance_id: {type: string, minLength: 1}
      example: {name: before-upgrade, instance_id: 00000000-0000-4000-8000-000000000000}

    Volume:
      description: A disk.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [size_gb, type, description, instance_id, source_volume_id, source_snapshot_id, tags]
          properties:
            status: {type: string, enum: [creating, available, attaching, in_use, detaching, extending, deleting, error]}
            size_gb: {$ref: '#/components/schemas/SizeGb'}
            type: {$ref: '#/components/schemas/VolumeType'}
            description: {$ref: '#/components/schemas/Description'}
            instance_id: {type: string, nullable: true, description: The instance that it is attached to or reserved for.}
            source_volume_id: {type: string, nullable: true, description: 'The volume that it was cloned from, which may be gone.'}
            source_snapshot_id: {type: string, nullable: true, description: 'The snapshot that it was restored from, which may be gone.'}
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
      description: The class of storage. The default is `standard`.
      type: string
      enum: [standard, ssd, nvme]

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
      example: {instance_id: 00000000-0000-4000-8000-000000000000}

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

    VolumeSnapshot:
      description: A copy of a volume at one moment.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [volume_id, size_gb, type]
          properties:
            status: {type: string, enum: [creating, active, deleting, error]}
            volume_id: {type: string}
            size_gb: {$ref: '#/components/schemas/SizeGb'}
            type: {$ref: '#/components/schemas/VolumeType'}

    VolumeSnapshotList:
      description: One page of volume snapshots.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/VolumeSnapshot'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    VolumeSnapshotCreate:
      description: A new volume snapshot.
      type: object
      additionalProperties: false
      required: [name, volume_id]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        volume_id: {type: string, minLength: 1}
      example: {name: nightly, volume_id: 00000000-0000-4000-8000-000000000000}

    VolumeSnapshotRestore:
      description: The name of the volume to make.
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {$ref: '#/components/schemas/Name'}
      example: {name: data-restored}

    Network:
      description: A private network. Its addresses are in its subnets.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          properties:
            status: {type: string, enum: [creating, active, deleting, error]}

    NetworkList:
      description: One page of networks.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Network'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    NetworkCreate:
      description: A new network.
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {$ref: '#/components/schemas/Name'}
      example: {name: production}

    NetworkUpdate:
      description: A merge patch of a network.
      type: object
      additionalProperties: false
      properties:
        name: {$ref: '#/components/schemas/Name'}
      example: {name: staging}

    Subnet:
      description: A range of a network's addresses. Its first, its last and the gateway's are never handed out.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [network_id, cidr, gateway_ip]
          properties:
            status: {type: string, enum: [creating, active, deleting, error]}
            network_id: {type: string}
            cidr: {type: string}
            gateway_ip: {type: string, description: 'The range''s second address.'}

    SubnetList:
      description: One page of subnets.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Subnet'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    SubnetCreate:
      description: A new subnet.
      type: object
      additionalProperties: false
      required: [name, network_id, cidr]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        network_id: {type: string, minLength: 1}
        cidr: {type: string, maxLength: 64, description: 'An IPv4 range, from /8 to /30.'}
      example: {name: web, network_id: 00000000-0000-4000-8000-000000000000, cidr: 10.0.1.0/24}

    SubnetUpdate:
      description: A merge patch of a subnet.
      type: object
      additionalProperties: false
      properties:
        name: {$ref: '#/components/schemas/Name'}
      example: {name: frontend}

    Router:
      description: Connects subnets to each other, and with a gateway to the outside.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [external_gateway, subnet_ids]
          properties:
            status: {type: string, enum: [creating, active, deleting, error]}
            external_gateway: {type: boolean}
            subnet_ids:
              description: The subnets that are connected or on their way, in the order of their adding.
              type: array
              items: {type: string}

    RouterList:
      description: One page of routers.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Router'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    RouterCreate:
      description: A new router.
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        external_gateway: {type: boolean, description: 'Whether it reaches the outside, as floating IPs need. The default is false.'}
      example: {name: edge, external_gateway: true}

    RouterUpdate:
      description: A merge patch of a router.
      type: object
      additionalProperties: false
      x-changed-by: {subnet_ids: addRouterSubnet}
      properties:
        name: {$ref: '#/components/schemas/Name'}
        external_gateway: {type: boolean, nullable: true}
      example: {external_gateway: true}

    RouterSubnet:
      description: The subnet to add or remove.
      type: object
      additionalProperties: false
      required: [subnet_id]
      properties:
        subnet_id: {type: string, minLength: 1}
      example: {subnet_id: 00000000-0000-4000-8000-000000000000}

    Interface:
      description: An address in a subnet, which an instance can be given.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [subnet_id, ip_address, security_group_ids, instance_id, primary]
          properties:
            status: {type: string, enum: [creating, active, deleting, error]}
            subnet_id: {type: string}
            ip_address: {type: string}
            security_group_ids: {$ref: '#/components/schemas/SecurityGroupIds'}
            instance_id: {type: string, nullable: true, description: The instance that it is attached to or reserved for.}
            primary: {type: boolean, description: Whether its instance made it and will take it along when deleted.}

    InterfaceList:
      description: One page of interfaces.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Interface'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    InterfaceCreate:
      description: A new interface.
      type: object
      additionalProperties: false
      required: [name, subnet_id]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        subnet_id: {type: string, minLength: 1}
        ip_address: {type: string, minLength: 1, maxLength: 64, description: 'The default is the subnet''s lowest free address.'}
        security_group_ids: {$ref: '#/components/schemas/SecurityGroupIds'}
      example: {name: eth1, subnet_id: 00000000-0000-4000-8000-000000000000}

    InterfaceUpdate:
      description: A merge patch of an interface.
      type: object
      additionalProperties: false
      x-changed-by: {instance_id: attachInterface}
      properties:
        name: {$ref: '#/components/schemas/Name'}
        security_group_ids:
          description: Replaces the list. Null empties it.
          type: array
          nullable: true
          maxItems: 50
          uniqueItems: true
          items: {type: string, minLength: 1}
      example: {name: eth2}

    InterfaceAttach:
      description: The instance to attach to.
      type: object
      additionalProperties: false
      required: [instance_id]
      properties:
        instance_id: {type: string, minLength: 1}
      example: {instance_id: 00000000-0000-4000-8000-000000000000}

    SecurityGroupIds:
      description: Security groups, in the order given. The default is none.
      type: array
      maxItems: 50
      uniqueItems: true
      items: {type: string, minLength: 1}

    SecurityGroup:
      description: A set of rules that say which traffic may pass.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [rules]
          properties:
            status: {type: string, enum: [creating, active, deleting, error]}
            rules:
              description: Its rules, oldest first.
              type: array
              items: {$ref: '#/components/schemas/SecurityGroupRule'}

    SecurityGroupList:
      description: One page of security groups.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/SecurityGroup'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    SecurityGroupCreate:
      description: A new security group.
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {$ref: '#/components/schemas/Name'}
      example: {name: web}

    SecurityGroupUpdate:
      description: A merge patch of a security group.
      type: object
      additionalProperties: false
      x-changed-by: {rules: createSecurityGroupRule}
      properties:
        name: {$ref: '#/components/schemas/Name'}
      example: {name: frontend}

    SecurityGroupRule:
      description: Traffic that a security group lets pass.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [security_group_id, direction, protocol, port_min, port_max, remote_cidr]
          properties:
            status: {type: string, enum: [active]}
            security_group_id: {type: string}
            direction: {$ref: '#/components/schemas/RuleDirection'}
            protocol: {$ref: '#/components/schemas/RuleProtocol'}
            port_min: {type: integer, nullable: true, description: Null means every port.}
            port_max: {type: integer, nullable: true}
            remote_cidr: {type: string}

    SecurityGroupRuleList:
      description: One page of security group rules.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/SecurityGroupRule'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    RuleDirection:
      description: Whether the traffic comes in or goes out.
      type: string
      enum: [ingress, egress]

    RuleProtocol:
      description: The traffic's protocol. The default is `any`.
      type: string
      enum: [any, tcp, udp, icmp]

    SecurityGroupRuleCreate:
      description: A new rule. Only `tcp` and `udp` have ports.
      type: object
      additionalProperties: false
      required: [direction]
      properties:
        name: {type: string, minLength: 1, maxLength: 255, description: The default describes the traffic.}
        direction: {$ref: '#/components/schemas/RuleDirection'}
        protocol: {$ref: '#/components/schemas/RuleProtocol'}
        port_min: {type: integer, minimum: 1, maximum: 65535, description: The default is every port.}
        port_max: {type: integer, minimum: 1, maximum: 65535, description: 'The default is `port_min`.'}
        remote_cidr: {type: string, minLength: 1, maxLength: 64, description: 'The other end, as an IPv4 or IPv6 range. The default is 0.0.0.0/0.'}
      example: {direction: ingress, protocol: tcp, port_min: 443, port_max: 443}

    FloatingIp:
      description: A public address that can move between interfaces.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [address, interface_id, router_id]
          properties:
            status: {type: string, enum: [creating, active, deleting, error]}
            address: {type: string}
            interface_id: {type: string, nullable: true, description: The interface that it points at or is reserved for.}
            router_id: {type: string, nullable: true, description: The router through which it reaches that interface.}

    FloatingIpList:
      description: One page of floating IPs.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/FloatingIp'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    FloatingIpCreate:
      description: A new floating IP. The body may be left out.
      type: object
      additionalProperties: false
      properties:
        name: {type: string, minLength: 1, maxLength: 255, description: The default is its address.}
      example: {name: www}

    FloatingIpUpdate:
      description: A merge patch of a floating IP.
      type: object
      additionalProperties: false
      x-changed-by: {interface_id: associateFloatingIp}
      properties:
        name: {type: string, minLength: 1, maxLength: 255, nullable: true}
      example: {name: api}

    FloatingIpAssociate:
      description: The interface to point at.
      type: object
      additionalProperties: false
      required: [interface_id]
      properties:
        interface_id: {type: string, minLength: 1}
      example: {interface_id: 00000000-0000-4000-8000-000000000000}

    LoadBalancer:
      description: Spreads the traffic to its listeners over its members.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [subnet_id, ip_address, listeners, members]
          properties:
            status: {type: string, enum: [creating, active, deleting, error]}
            subnet_id: {type: string}
            ip_address: {type: string, description: Its address in the subnet.}
            listeners:
              description: Where it listens, in the order given.
              type: array
              items: {$ref: '#/components/schemas/Listener'}
            members:
              description: Where traffic goes, in the order given.
              type: array
              items: {$ref: '#/components/schemas/Member'}

    LoadBalancerList:
      description: One page of load balancers.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/LoadBalancer'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    Listener:
      description: A port that a load balancer listens on. Two can share one only if just one of them is `udp`.
      type: object
      additionalProperties: false
      required: [protocol, port]
      properties:
        protocol: {type: string, enum: [tcp, udp, http, https]}
        port: {type: integer, minimum: 1, maximum: 65535}

    Member:
      description: A destination of a load balancer.
      type: object
      additionalProperties: false
      required: [address, port]
      properties:
        address: {type: string, maxLength: 64, description: 'An IP address, which need not be in the project.'}
        port: {type: integer, minimum: 1, maximum: 65535}

    LoadBalancerCreate:
      description: A new load balancer.
      type: object
      additionalProperties: false
      required: [name, subnet_id]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        subnet_id: {type: string, minLength: 1}
        listeners:
          description: The default is none.
          type: array
          maxItems: 50
          items: {$ref: '#/components/schemas/Listener'}
      example: {name: www, subnet_id: 00000000-0000-4000-8000-000000000000, listeners: [{protocol: http, port: 80}]}

    LoadBalancerUpdate:
      description: A merge patch of a load balancer.
      type: object
      additionalProperties: false
      x-changed-by: {members: replaceLoadBalancerMembers}
      properties:
        name: {$ref: '#/components/schemas/Name'}
        listeners:
          description: Replaces the list. Null empties it.
          type: array
          nullable: true
          maxItems: 50
          items: {$ref: '#/components/schemas/Listener'}
      example: {listeners: [{protocol: https, port: 443}]}

    LoadBalancerMembers:
      description: The members that replace all of a load balancer's.
      type: object
      additionalProperties: false
      required: [members]
      properties:
        members:
          description: No two may be the same.
          type: array
          maxItems: 1000
          uniqueItems: true
          items: {$ref: '#/components/schemas/Member'}
      example: {members: [{address: 10.0.1.10, port: 8080}]}

    Bucket:
      description: A container of objects. No two in a project have the same name.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          properties:
            status: {type: string, enum: [creating, active, deleting, error]}

    BucketList:
      description: One page of buckets.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Bucket'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    BucketCreate:
      description: A new bucket.
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {$ref: '#/components/schemas/Name'}
      example: {name: logs}

    BucketUpdate:
      description: A merge patch of a bucket.
      type: object
      additionalProperties: false
      properties:
        name: {$ref: '#/components/schemas/Name'}
      example: {name: audit-logs}

    TempUrlKey:
      description: The secret with which a project signs temporary URLs. Its `version` counts rotations from 1.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [key]
          properties:
            status: {type: string, enum: [active]}
            key: {type: string}

    Channel:
      description: Somewhere to send notifications.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [type, target, secret_version, messages_sent]
          properties:
            status: {type: string, enum: [active]}
            type: {$ref: '#/components/schemas/ChannelType'}
            target: {type: string}
            secret_version: {type: integer, description: Starts at 1 and grows with each rotation.}
            messages_sent: {type: integer, description: How many messages it has put in the outbox.}

    ChannelList:
      description: One page of channels.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Channel'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    ChannelType:
      description: How a channel sends.
      type: string
      enum: [webhook, email]

    ChannelWithSecret:
      description: A channel, with the secret that no read shows.
      allOf:
        - $ref: '#/components/schemas/Channel'
        - type: object
          required: [signing_secret]
          properties:
            signing_secret: {type: string, description: 'Starts with `whsec_`, as the Standard Webhooks libraries take it.'}

    ChannelWithMessage:
      description: A channel that has just sent a message.
      allOf:
        - $ref: '#/components/schemas/Channel'
        - type: object
          required: [message_id]
          properties:
            message_id: {type: string, description: 'The message''s id in the outbox, and a webhook''s `webhook-id`.'}

    ChannelCreate:
      description: A new channel.
      type: object
      additionalProperties: false
      required: [name, type, target]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        type: {$ref: '#/components/schemas/ChannelType'}
        target: {type: string, minLength: 1, maxLength: 2048, description: 'An http or https URL for a webhook, or an email address.'}
      example: {name: alerts, type: webhook, target: 'http://127.0.0.1:9000/hooks'}

    ChannelUpdate:
      description: A merge patch of a channel.
      type: object
      additionalProperties: false
      x-changed-by: {secret_version: rotateChannelSecret, signing_secret: rotateChannelSecret}
      properties:
        name: {$ref: '#/components/schemas/Name'}
        target: {type: string, minLength: 1, maxLength: 2048, description: 'An http or https URL for a webhook, or an email address.'}
      example: {name: pager}

    Permission:
      description: Leave to read or to write one service. Neither implies the other, and `*` is everything.
      type: string
      enum:
        - '*'
        - compute:read
        - compute:write
        - volume:read
        - volume:write
        - network:read
        - network:write
        - storage:read
        - storage:write
        - notifications:read
        - notifications:write
        - iam:read
        - iam:write
        - billing:read
        - billing:write
        - quotas:read
        - quotas:write
        - operations:read
        - operations:write

    Role:
      description: A set of permissions. The built-in roles have their names as ids.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [permissions, builtin]
          properties:
            status: {type: string, enum: [creating, active, deleting, error]}
            permissions:
              description: In the order given.
              type: array
              items: {$ref: '#/components/schemas/Permission'}
            builtin: {type: boolean}

    RoleList:
      description: One page of roles.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Role'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    RoleCreate:
      description: A new role.
      type: object
      additionalProperties: false
      required: [name, permissions]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        permissions:
          description: What it allows.
          type: array
          uniqueItems: true
          items: {$ref: '#/components/schemas/Permission'}
      example: {name: disks, permissions: ['volume:read', 'volume:write']}

    RoleUpdate:
      description: A merge patch of a role.
      type: object
      additionalProperties: false
      properties:
        name: {$ref: '#/components/schemas/Name'}
        permissions:
          description: Replaces the list. Null empties it.
          type: array
          nullable: true
          uniqueItems: true
          items: {$ref: '#/components/schemas/Permission'}
      example: {permissions: ['volume:read']}

    User:
      description: A person. No two have the same name, or the same address in any letter case.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [email]
          properties:
            status: {type: string, enum: [active]}
            email: {type: string}

    UserList:
      description: One page of users.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/User'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    UserCreate:
      description: A new user.
      type: object
      additionalProperties: false
      required: [email]
      properties:
        email: {type: string, maxLength: 254, description: A bare address.}
        name: {type: string, minLength: 1, maxLength: 255, description: The default is the address.}
      example: {email: ops@example.com, name: Operations}

    UserUpdate:
      description: A merge patch of a user.
      type: object
      additionalProperties: false
      properties:
        name: {type: string, minLength: 1, maxLength: 255, nullable: true}
      example: {name: On call}

    Invitation:
      description: An offer to join the project.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [email]
          properties:
            status: {type: string, enum: [active]}
            email: {type: string}

    InvitationList:
      description: One page of invitations.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Invitation'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    InvitationCreate:
      description: A new invitation.
      type: object
      additionalProperties: false
      required: [email]
      properties:
        email: {type: string, maxLength: 254, description: A bare address.}
        name: {type: string, minLength: 1, maxLength: 255, description: The default is the address.}
      example: {email: new@example.com}

    ServiceAccount:
      description: A principal for a program, which authenticates with its keys.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          properties:
            status: {type: string, enum: [active]}

    ServiceAccountList:
      description: One page of service accounts.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/ServiceAccount'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    ServiceAccountCreate:
      description: A new service account.
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {$ref: '#/components/schemas/Name'}
      example: {name: deploy}

    ServiceAccountKey:
      description: A credential of a service account.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [service_account_id, expires_at]
          properties:
            status: {type: string, enum: [active]}
            service_account_id: {type: string}
            expires_at: {type: string, format: date-time, nullable: true, description: From then on it gets 401. Null means never.}

    ServiceAccountKeyList:
      description: One page of service account keys.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/ServiceAccountKey'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    ServiceAccountKeyWithSecret:
      description: A key, with the secret that no read shows.
      allOf:
        - $ref: '#/components/schemas/ServiceAccountKey'
        - type: object
          required: [secret]
          properties:
            secret: {type: string, description: The bearer token.}

    ServiceAccountKeyCreate:
      description: A new key. The body may be left out.
      type: object
      additionalProperties: false
      properties:
        name: {type: string, minLength: 1, maxLength: 255, description: 'The default is the account''s.'}
        expires_at: {type: string, format: date-time, nullable: true, description: 'A time in the future, by the sandbox''s clock. The default, and the latest allowed, is when the caller expires, which may be never.'}
      example: {name: ci}

    ApiToken:
      description: A credential that is a principal of its own.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [role_id, permissions, expires_at]
          properties:
            status: {type: string, enum: [active]}
            role_id: {type: string, nullable: true, description: The role that it was created with.}
            permissions:
              description: What it copied from its creator. It is empty if there is a `role_id`.
              type: array
              items: {$ref: '#/components/schemas/Permission'}
            expires_at: {type: string, format: date-time, nullable: true, description: From then on it gets 401. Null means never.}

    ApiTokenList:
      description: One page of API tokens.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/ApiToken'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    ApiTokenWithSecret:
      description: A token, with the secret that no read shows.
      allOf:
        - $ref: '#/components/schemas/ApiToken'
        - type: object
          required: [secret]
          properties:
            secret: {type: string, description: The bearer token.}

    ApiTokenCreate:
      description: A new API token.
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        role_id: {type: string, minLength: 1}
        expires_at: {type: string, format: date-time, nullable: true, description: 'A time in the future, by the sandbox''s clock. The default, and the latest allowed, is when the caller expires, which may be never.'}
      example: {name: dashboard, role_id: viewer}

    RoleAssignment:
      description: A principal's having a role. It is named after the role.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [role_id, principal_id, principal_type]
          properties:
            status: {type: string, enum: [active]}
            role_id: {type: string}
            principal_id: {type: string}
            principal_type: {$ref: '#/components/schemas/PrincipalType'}

    RoleAssignmentList:
      description: One page of role assignments.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/RoleAssignment'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    PrincipalType:
      description: What can have a role.
      type: string
      enum: [user, service_account, api_token]

    RoleAssignmentCreate:
      description: A new role assignment.
      type: object
      additionalProperties: false
      required: [role_id, principal_id]
      properties:
        role_id: {type: string, minLength: 1}
        principal_id: {type: string, minLength: 1, description: 'A user, a service account or an API token.'}
      example: {role_id: editor, principal_id: 00000000-0000-4000-8000-000000000000}

    Commitment:
      description: A promise to pay for instances, whether they run or not.
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [flavor_id, count, term_months, ends_at]
          properties:
            status: {type: string, enum: [creating, active, error]}
            flavor_id: {type: string}
            count: {type: integer}
            term_months: {type: integer}
            ends_at: {type: string, format: date-time}

    CommitmentList:
      description: One page of commitments.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Commitment'}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    CommitmentCreate:
      description: A new commitment.
      type: object
      additionalProperties: false
      required: [name, flavor_id, count, term_months]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        flavor_id: {type: string, minLength: 1}
        count: {type: integer, minimum: 1, maximum: 100000, description: How many instances.}
        term_months: {type: integer, minimum: 1, maximum: 120}
      example: {name: baseline, flavor_id: medium, count: 4, term_months: 12}

    Quota:
      description: The limit on one kind of resource.
      type: object
      required: [name, limit, used]
      properties:
        name: {type: string, example: instances}
        limit: {type: integer, nullable: true, description: Null means unlimited.}
        used: {type: integer}

    QuotaList:
      description: All quotas. The list has one page.
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Quota'}
