openapi: 3.0.3
info:
  title: Onceplane for Alibaba Cloud ROS
  version: '2019-09-10'
  description: |
    The stack actions of Resource Orchestration Service, so that its SDKs run against Onceplane with only their
    endpoint and credentials changed. This document is Onceplane's own. `onceplane env` prints the credentials.

    ## Calling an action

    Every action is at `/`, by GET or POST. OpenAPI cannot give one path many operations, so each is shown with a
    fragment, which is never sent. Any parameter may be in the query or in a form body. Lists count from 1, as in
    `Tags.1.Key`. Times are in UTC and have no `Z`.

    A request must be signed. The SDKs do that, and so does `/docs` where it has the sandbox's credentials. The date
    must be within 15 minutes of the real time, and the nonce must be new.

    ## Retrying a write

    Make a `ClientToken` once, outside the retry loop, and sign each attempt afresh.

    | A repeat within 24 hours | Gets |
    |---|---|
    | after a 200 | the same `StackId`, with a new `RequestId` |
    | after an error | a new run |
    | while the first attempt runs | 400 `LastTokenProcessing`: try it later |
    | with another action or other parameters | 400 `InvalidIdempotenceParameter` |
    | with the first attempt's nonce | 400 `SignatureNonceUsed` |
servers:
  - url: /
    description: The server that gave you this document.
security:
  - signatureV3: []
  - signatureV1: []
tags:
  - name: stacks
    description: Templates, and the networks, subnets, security groups, volumes and instances that are made from them.

paths:
  /#Action=CreateStack:
    post:
      operationId: CreateStack
      tags: [stacks]
      summary: Create a stack
      description: |
        Accepts a stack and makes its resources in the background, in the order of their references. If one fails, the
        others are deleted again, unless `DisableRollback` is set.

        A retry with the same `ClientToken` gets the same `StackId`. Names may repeat, so one with another token, or with
        none, makes a second stack.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {name: Action, in: query, description: 'For V1. With V3 it is the header `x-acs-action`.', schema: {type: string, enum: [CreateStack], default: CreateStack}}
        - $ref: '#/components/parameters/RegionId'
        - $ref: '#/components/parameters/ClientToken'
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {$ref: '#/components/schemas/StackCreate'}
      responses:
        '200':
          description: The stack is `CREATE_IN_PROGRESS`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StackIdReply'}
        '400': {$ref: '#/components/responses/Refused'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/BadEncoding'}
        '429': {$ref: '#/components/responses/Throttled'}
        '5XX': {$ref: '#/components/responses/Failed'}

  /#Action=UpdateStack:
    post:
      operationId: UpdateStack
      tags: [stacks]
      summary: Update a stack
      description: |
        Makes the stack match a template: adds and changes resources, then deletes those that are no longer in it. If
        adding or changing fails, the stack is rolled back. An update that changes nothing is `NotSupported`.

        A retry with the same `ClientToken` gets the first response. One without gets `ActionInProgress` while the update
        runs, and that `NotSupported` once it has completed.
      x-idempotency: {key: optional, after-expiry: new}
      parameters:
        - {name: Action, in: query, description: 'For V1. With V3 it is the header `x-acs-action`.', schema: {type: string, enum: [UpdateStack], default: UpdateStack}}
        - $ref: '#/components/parameters/RegionId'
        - $ref: '#/components/parameters/StackId'
        - $ref: '#/components/parameters/ClientToken'
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {$ref: '#/components/schemas/StackUpdate'}
      responses:
        '200':
          description: The stack is `UPDATE_IN_PROGRESS`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StackIdReply'}
        '400': {$ref: '#/components/responses/Refused'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Busy'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/BadEncoding'}
        '429': {$ref: '#/components/responses/Throttled'}
        '5XX': {$ref: '#/components/responses/Failed'}

  /#Action=DeleteStack:
    post:
      operationId: DeleteStack
      tags: [stacks]
      summary: Delete a stack
      description: |
        Deletes the stack's resources in the background, each before those that it needs. The stack stays readable, as
        `DELETE_COMPLETE`.

        It takes no token and needs none: a retry succeeds and does nothing more.
      x-idempotency: {key: ignored}
      parameters:
        - {name: Action, in: query, description: 'For V1. With V3 it is the header `x-acs-action`.', schema: {type: string, enum: [DeleteStack], default: DeleteStack}}
        - $ref: '#/components/parameters/RegionId'
        - $ref: '#/components/parameters/StackId'
      responses:
        '200':
          description: The stack is being deleted, or has been.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Reply'}
        '400': {$ref: '#/components/responses/Refused'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Busy'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/BadEncoding'}
        '429': {$ref: '#/components/responses/Throttled'}
        '5XX': {$ref: '#/components/responses/Failed'}

  /#Action=GetStack:
    post:
      operationId: GetStack
      tags: [stacks]
      summary: Read a stack
      description: |
        Gives the status, parameters and outputs. A `ClientToken` is accepted, and the response is never a replay.
      parameters:
        - {name: Action, in: query, description: 'For V1. With V3 it is the header `x-acs-action`.', schema: {type: string, enum: [GetStack], default: GetStack}}
        - $ref: '#/components/parameters/RegionId'
        - $ref: '#/components/parameters/StackId'
        - {name: OutputOption, in: query, description: '`Disabled` leaves out `Outputs`.', schema: {type: string, enum: [Enabled, Disabled]}}
      responses:
        '200':
          description: The stack.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Stack'}
        '400': {$ref: '#/components/responses/Refused'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/BadEncoding'}
        '429': {$ref: '#/components/responses/Throttled'}
        '5XX': {$ref: '#/components/responses/Failed'}

  /#Action=ListStacks:
    post:
      operationId: ListStacks
      tags: [stacks]
      summary: List stacks
      description: |
        Lists a region's stacks, newest first. Deleted ones are listed only if `Status.N` asks for `DELETE_COMPLETE`.
      parameters:
        - {name: Action, in: query, description: 'For V1. With V3 it is the header `x-acs-action`.', schema: {type: string, enum: [ListStacks], default: ListStacks}}
        - $ref: '#/components/parameters/RegionId'
        - {name: StackName.1, in: query, description: 'A name to match, in which `*` stands for any text. Up to 50.', schema: {type: string}}
        - {name: StackIds.1, in: query, description: 'An id to match. Up to 50, besides `StackId`.', schema: {type: string}}
        - $ref: '#/components/parameters/Status'
        - $ref: '#/components/parameters/PageNumber'
        - $ref: '#/components/parameters/PageSize'
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StackList'}
        '400': {$ref: '#/components/responses/Refused'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/BadEncoding'}
        '429': {$ref: '#/components/responses/Throttled'}
        '5XX': {$ref: '#/components/responses/Failed'}

  /#Action=ListStackResources:
    post:
      operationId: ListStackResources
      tags: [stacks]
      summary: List a stack's resources
      description: |
        Lists the resources that the stack has begun and not deleted, in the order in which it began them.
      parameters:
        - {name: Action, in: query, description: 'For V1. With V3 it is the header `x-acs-action`.', schema: {type: string, enum: [ListStackResources], default: ListStackResources}}
        - $ref: '#/components/parameters/RegionId'
        - $ref: '#/components/parameters/StackId'
      responses:
        '200':
          description: All of them.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ResourceList'}
        '400': {$ref: '#/components/responses/Refused'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/BadEncoding'}
        '429': {$ref: '#/components/responses/Throttled'}
        '5XX': {$ref: '#/components/responses/Failed'}

  /#Action=ListStackEvents:
    post:
      operationId: ListStackEvents
      tags: [stacks]
      summary: List a stack's events
      description: |
        Lists each change of status of the stack and of its resources, newest first.
      parameters:
        - {name: Action, in: query, description: 'For V1. With V3 it is the header `x-acs-action`.', schema: {type: string, enum: [ListStackEvents], default: ListStackEvents}}
        - $ref: '#/components/parameters/RegionId'
        - $ref: '#/components/parameters/StackId'
        - {name: LogicalResourceId.1, in: query, description: 'A name in the template to match. Up to 50.', schema: {type: string}}
        - $ref: '#/components/parameters/Status'
        - $ref: '#/components/parameters/PageNumber'
        - $ref: '#/components/parameters/PageSize'
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EventList'}
        '400': {$ref: '#/components/responses/Refused'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/BadEncoding'}
        '429': {$ref: '#/components/responses/Throttled'}
        '5XX': {$ref: '#/components/responses/Failed'}

components:
  securitySchemes:
    signatureV3:
      type: apiKey
      in: header
      name: Authorization
      description: |
        `ACS3-HMAC-SHA256 Credential=ID,SignedHeaders=…,Signature=HEX`. The signed headers must include `host`,
        `x-acs-action`, `x-acs-date` and `x-acs-signature-nonce`.
    signatureV1:
      type: apiKey
      in: query
      name: Signature
      description: HMAC-SHA1 of the other parameters, which include `AccessKeyId`, `Timestamp` and `SignatureNonce`.

  parameters:
    RegionId:
      name: RegionId
      in: query
      required: true
      description: Any region. A stack is found only in its own.
      schema: {type: string, pattern: '^[a-z0-9-]+$', maxLength: 64}
      example: cn-hangzhou
    StackId:
      name: StackId
      in: query
      required: true
      description: What `CreateStack` returned.
      schema: {type: string}
    ClientToken:
      name: ClientToken
      in: query
      description: Names this request across its retries. Printable ASCII, in which case matters.
      schema: {type: string, minLength: 1, maxLength: 64, pattern: '^[ -~]+$'}
    Status:
      name: Status.1
      in: query
      description: |
        A status to match. Up to 50. One of ROS's that is never reached here, such as `CHECK_COMPLETE`, matches nothing.
        Any other is refused.
      schema: {$ref: '#/components/schemas/Status'}
    PageNumber:
      name: PageNumber
      in: query
      description: Pages count from 1.
      schema: {type: integer, minimum: 1, maximum: 1000000, default: 1}
    PageSize:
      name: PageSize
      in: query
      description: Items on a page.
      schema: {type: integer, minimum: 1, maximum: 50, default: 10}

  responses:
    Refused:
      description: The signature, the token, a parameter or the template was refused, and nothing was done.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {RequestId: r-1, Code: MissingParameter, Message: RegionId is required.}
    NotFound:
      description: There is no such access key, action or stack.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {RequestId: r-1, Code: StackNotFound, Message: There is no stack with that id.}
    Busy:
      description: "`ActionInProgress`: the stack is busy. Wait, then retry."
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {RequestId: r-1, Code: ActionInProgress, Message: The stack is busy.}
    TooLarge:
      description: The body is over 2 MiB.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {RequestId: r-1, Code: InvalidParameter, Message: The body is over 2 MiB.}
    BadEncoding:
      description: The body is compressed with something other than gzip.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {RequestId: r-1, Code: InvalidParameter, Message: The only encoding is gzip.}
    Throttled:
      description: "`Throttling`: the sandbox's rate limit, or a fault. Nothing was done."
      headers:
        Retry-After: {description: Seconds to wait., schema: {type: integer}}
        x-acs-retry-after: {description: "The same in milliseconds, which Alibaba's SDKs read.", schema: {type: integer}}
        x-ratelimit-user: {description: 'The same for their older versions, as `TimeLeft:1000`.', schema: {type: string}}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {RequestId: r-1, Code: Throttling, Message: The rate limit has been reached.}
    Failed:
      description: A write may or may not have been done. Retry it with the same token.
      headers:
        Retry-After: {description: Seconds to wait., schema: {type: integer}}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {RequestId: r-1, Code: ServiceUnavailable, Message: The database failed.}

  schemas:
    Reply:
      description: What every response has.
      type: object
      required: [RequestId]
      properties:
        RequestId: {type: string, description: 'New in every response, a replay too, and equal to its `X-Request-Id`.'}

    Error:
      description: Only an error has a `Code`.
      type: object
      additionalProperties: false
      required: [RequestId, Code, Message]
      properties:
        RequestId: {type: string}
        Message: {type: string, description: What to change.}
        Code:
          type: string
          enum: [
            SignatureDoesNotMatch, SignatureNonceUsed, InvalidTimeStamp.Expired, InvalidAccessKeyId.NotFound,
            InvalidAction.NotFound, UnsupportedHTTPMethod, MissingParameter, InvalidParameter, NotSupported,
            InvalidIdempotenceParameter, LastTokenProcessing,
            InvalidTemplateVersion, InvalidTemplateReference, CircularDependency, UserParameterMissing, UnknownUserParameter,
            StackNotFound, ActionInProgress, Throttling, InternalError, ServiceUnavailable]

    Status:
      description: A resource has only those of `CREATE`, `UPDATE` and `DELETE`.
      type: string
      enum: [
        CREATE_IN_PROGRESS, CREATE_COMPLETE, CREATE_FAILED,
        UPDATE_IN_PROGRESS, UPDATE_COMPLETE, UPDATE_FAILED,
        DELETE_IN_PROGRESS, DELETE_COMPLETE, DELETE_FAILED,
        CREATE_ROLLBACK_IN_PROGRESS, CREATE_ROLLBACK_COMPLETE, CREATE_ROLLBACK_FAILED,
        ROLLBACK_IN_PROGRESS, ROLLBACK_COMPLETE, ROLLBACK_FAILED]

    Time:
      description: UTC, on the sandbox's clock.
      type: string
      pattern: '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$'
      example: '2026-01-02T15:04:05'

    StackChange:
      description: What a create and an update both take.
      type: object
      required: [TemplateBody]
      properties:
        TemplateBody:
          description: JSON, or YAML without aliases. At most 512 KiB and 200 resources.
          type: string
          example: '{"ROSTemplateFormatVersion": "2015-09-01"}'
        Parameters.1.ParameterKey: {type: string, description: A parameter of the template. Up to 200.}
        Parameters.1.ParameterValue: {type: string}
        Tags.1.Key: {type: string, maxLength: 128, description: 'Up to 20. In an update, they replace the earlier ones.'}
        Tags.1.Value: {type: string, maxLength: 128}
        TimeoutInMinutes:
          description: The stack fails if it takes longer. The default is 60, or in an update the earlier value.
          type: integer
          minimum: 1
          maximum: 1440

    StackCreate:
      description: A new stack.
      allOf:
        - $ref: '#/components/schemas/StackChange'
        - type: object
          required: [StackName]
          properties:
            StackName: {type: string, minLength: 1, maxLength: 255, example: web}
            DisableRollback: {type: boolean, default: false, description: Keeps what a failed create has made.}

    StackUpdate:
      description: What a stack is to become.
      allOf:
        - $ref: '#/components/schemas/StackChange'
        - type: object
          properties:
            UsePreviousParameters:
              description: A parameter that is left out keeps the value that it was last given.
              type: boolean
              default: false
            ReplacementOption:
              description: Whether a resource that cannot be changed in place may be made anew.
              type: string
              enum: [Enabled, Disabled]
              default: Disabled

    StackIdReply:
      description: The response to a create or an update.
      type: object
      additionalProperties: false
      required: [RequestId, StackId]
      properties:
        RequestId: {type: string}
        StackId: {type: string, description: A UUID.}

    StackSummary:
      description: A stack, as a list has it.
      type: object
      required: [StackId, StackName, StackType, RegionId, Status, StatusReason, CreateTime, DisableRollback, TimeoutInMinutes, Tags]
      properties:
        StackId: {type: string}
        StackName: {type: string}
        StackType: {type: string, enum: [ROS]}
        RegionId: {type: string}
        Status: {$ref: '#/components/schemas/Status'}
        StatusReason: {type: string, description: 'After a failure or a rollback, the cause.'}
        CreateTime: {$ref: '#/components/schemas/Time'}
        UpdateTime: {$ref: '#/components/schemas/Time'}
        DisableRollback: {type: boolean}
        TimeoutInMinutes: {type: integer}
        Tags:
          type: array
          items:
            type: object
            required: [Key, Value]
            properties: {Key: {type: string}, Value: {type: string}}

    Stack:
      description: A whole stack. It has an `UpdateTime` once it has been updated.
      allOf:
        - $ref: '#/components/schemas/Reply'
        - $ref: '#/components/schemas/StackSummary'
        - type: object
          required: [Description, TemplateDescription, Parameters]
          properties:
            Description: {type: string, description: The template's.}
            TemplateDescription: {type: string}
            Parameters:
              type: array
              items:
                type: object
                required: [ParameterKey, ParameterValue]
                properties:
                  ParameterKey: {type: string}
                  ParameterValue: {type: string, description: Asterisks if it is `NoEcho`.}
            Outputs:
              description: As of the last create, update or rollback that completed. It is there unless `OutputOption` is `Disabled`.
              type: array
              items:
                type: object
                required: [OutputKey, OutputValue, Description]
                properties:
                  OutputKey: {type: string}
                  OutputValue: {nullable: true, description: Any JSON value.}
                  Description: {type: string}

    Page:
      description: Where a page stands in its list.
      type: object
      required: [RequestId, PageNumber, PageSize, TotalCount]
      properties:
        RequestId: {type: string}
        PageNumber: {type: integer}
        PageSize: {type: integer}
        TotalCount: {type: integer}

    StackList:
      description: One page of stacks.
      allOf:
        - $ref: '#/components/schemas/Page'
        - type: object
          required: [Stacks]
          properties:
            Stacks: {type: array, items: {$ref: '#/components/schemas/StackSummary'}}

    Standing:
      description: Where a resource stands, or stood at an event.
      type: object
      required: [StackId, StackName, LogicalResourceId, PhysicalResourceId, ResourceType, Status, StatusReason, CreateTime]
      properties:
        StackId: {type: string}
        StackName: {type: string}
        LogicalResourceId: {type: string, description: Its name in the template.}
        PhysicalResourceId: {type: string, description: 'Its id in the cloud API, or empty before it has one.'}
        ResourceType: {type: string, example: 'ALIYUN::ECS::VPC'}
        Status: {$ref: '#/components/schemas/Status'}
        StatusReason: {type: string}
        CreateTime: {$ref: '#/components/schemas/Time'}

    ResourceList:
      description: A stack's resources.
      type: object
      required: [RequestId, Resources]
      properties:
        RequestId: {type: string}
        Resources:
          type: array
          items:
            allOf:
              - $ref: '#/components/schemas/Standing'
              - {type: object, required: [UpdateTime], properties: {UpdateTime: {$ref: '#/components/schemas/Time'}}}

    EventList:
      description: One page of events. Those of the stack itself have the type `ALIYUN::ROS::Stack`.
      allOf:
        - $ref: '#/components/schemas/Page'
        - type: object
          required: [Events]
          properties:
            Events:
              type: array
              items:
                allOf:
                  - $ref: '#/components/schemas/Standing'
                  - {type: object, required: [EventId], properties: {EventId: {type: string}}}
