openapi: 3.0.3
info:
  title: Onceplane for Alibaba Cloud ROS
  version: '2019-09-10'
  description: |
    The stack actions of Resource Orchestration Service, so that its SDKs run against Onceplane with only their
    endpoint and credentials changed. This document is Onceplane's own. `onceplane env` prints the credentials.
    **†** marks our own choice, where Alibaba's documentation does not say.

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

    `UpdateStack` gets its replay even while the stack is busy. A repeated `DeleteStack` succeeds, and does nothing more †.

    In a fault, the operation's name is the action's. The faults `concurrent_edit` and `provider_timeout` do not apply. An injected
    429 has the code `Throttling`, a 500 has `InternalError`, and any other 5xx has `ServiceUnavailable` †.

    ## Templates

    A template that starts with `{` is read as JSON. Any other is read as YAML, in which aliases are not allowed. The text must be
    UTF-8. A byte-order mark and CRLF line endings are fine.

    | Part | Supported | `NotSupported` |
    |---|---|---|
    | Sections | `Description`, `Metadata`, `Parameters`, `Resources`, `Outputs` | `Conditions`, `Mappings`, `Rules`, `Locals`, `Transform`, `Workspace` |
    | Functions | Those under Functions, below | any other, such as `Fn::If`, `Fn::FindInMap`, `Fn::Indent` and arithmetic |
    | Parameter types | `String`, `Number`, `Boolean`, `Json`, `CommaDelimitedList` | any other |
    | Keys of a resource | `Type`, `Properties`, `DependsOn`, `Metadata` | `Condition`, `Count`, `DeletionPolicy` |

    ### Parameters

    - These keys of a parameter take effect: `Default`, `AllowedValues`, `MinValue`, `MaxValue`, `NoEcho`, and a string's
      `MinLength` and `MaxLength`.
    - `AllowedPattern` is ignored, and so are the keys that only lay out ROS's own web forms. Any other key is refused.
    - `Ref` also knows `ALIYUN::StackName`, `ALIYUN::StackId`, `ALIYUN::Region` and `ALIYUN::NoValue`.
    - `ALIYUN::AccountId` and `ALIYUN::TenantId` are the same 16-digit number. Each sandbox has its own †.

    ### Resources

    A template can use five resource types. Each becomes a resource of the sandbox's cloud API †, under that
    API's quotas and rules. **Bold** properties are required. *Italic* properties are fixed: `UpdateStack` can change
    them only by replacing the resource.

    | `ALIYUN::ECS::` | Becomes a | Properties that take effect | `Fn::GetAtt` |
    |---|---|---|---|
    | `VPC` | network | VpcName | VpcId, VpcName, VRouterId, RouteTableId |
    | `VSwitch` | subnet | ***VpcId***, ***CidrBlock***, *ZoneId*, VSwitchName | VSwitchId, VSwitchName, CidrBlock, Ipv6CidrBlock |
    | `SecurityGroup` | security group | *VpcId*, SecurityGroupName, SecurityGroupIngress, SecurityGroupEgress | SecurityGroupId, SecurityGroupName |
    | `Disk` | volume | **Size**, *DiskCategory*, *ZoneId*, DiskName, Description, Tags | DiskId, Status |
    | `Instance` | instance | **ImageId**, **InstanceType**, *VSwitchId*, *VpcId*, *ZoneId*, SecurityGroupId, SecurityGroupIds, InstanceName, HostName, UserData, Tags | InstanceId, PrivateIp, PrimaryNetworkInterfaceId, HostName, ZoneId, SecurityGroupIds, PublicIp, InnerIp |

    - `Ipv6CidrBlock`, `PublicIp` and `InnerIp` are empty, because Onceplane gives out no such addresses.
    - `VRouterId` and `RouteTableId` are ids of nothing in the cloud API †.
    - A resource with no name property is named after its entry in the template.
    - `InstanceType` is a flavor of the cloud API, or an ECS type that ends in one. So `ecs.g6.large` means `large`.
    - `ImageId` is an image of the cloud API, or an ECS name that starts like one. So `ubuntu_22_04_x64_….vhd` means
      `ubuntu-22.04`. Any `centos_…` or `aliyun_…` means `rocky-9`.
    - The disk categories `cloud` and `cloud_efficiency` become `standard`, and `cloud_ssd` becomes `ssd`. The categories
      `cloud_essd`, `cloud_essd_entry` and `cloud_auto` become `nvme`.
    - A security group's rule allows `tcp`, `udp`, `icmp` or `all`, from or to one address range.
    - These properties get `NotSupported`: a disk's `SnapshotId` and `InstanceId`, and an instance's `DiskMappings`,
      `ImageFamily` and `PrivateIpAddress`.
    - ROS's other properties, such as billing and bandwidth, are accepted and ignored. A misspelt property gets `InvalidParameter`.
    - A stack's tags are not copied to its resources.

    Onceplane accepts some things that ROS would refuse. Names are free text, `ZoneId` is optional, and `TimeoutInMinutes` may be
    under 10. A VSwitch need not lie within its VPC's `CidrBlock`.

    ### Functions

    In YAML, each function has a short form, such as `!Join` for `Fn::Join`. A function that takes text also accepts a number, and
    treats null as empty text.

    | Function | Takes | Gives |
    |---|---|---|
    | `Ref` | a name | a parameter's value, or a resource's id |
    | `Fn::GetAtt` | `[resource, attribute]` | that attribute |
    | `Fn::Sub` | `text` or `[text, {name: value}]` | the text with `${name}` and `${resource.attribute}` filled in. `${!name}` gives `${name}`. The text cannot come from a `Ref` |
    | `Fn::Join`, `Fn::Split` | `[delimiter, list]`, `[delimiter, text]` | a text, a list |
    | `Fn::Replace` | `[{old: new}, text]` | the text with each of up to 200 keys replaced, the longest first † |
    | `Fn::Str`, `Fn::Base64Encode`, `Fn::Base64Decode` | a text | a text |
    | `Fn::GetJsonValue` | `[key, JSON text]` | the key's value, or `""` † |
    | `Fn::Select` | `[index, list]` or `[key, mapping]`, then an optional default | the item, or else the default or `""`. An index may be negative, or `start:stop:step` |
    | `Fn::GetAZs` | a region, or `''` for the stack's | three zones, as `cn-hangzhou-a` to `-c` † |
    | `Fn::Index` | `[item, list]` | its position, or null |
    | `Fn::Length` | a text, a list or a mapping | its length |
    | `Fn::ListMerge` | `[list, list, …]` | one list |
    | `Fn::SelectMapList` | `[key, list of mappings]` | the key's value in each that has it |
    | `Fn::MergeMapToList` | `[{key: list}, …]` | a mapping for each position. A short list repeats its last item |

    ## The life of a stack

    A stack is built in steps, and each step takes the sandbox's operation delay. A step starts every resource whose references
    and `DependsOn` are complete. So a create takes one step more than its longest chain of dependencies. With a delay of 0, the
    stack is complete by the next read. A delete works in the reverse order.

    To see a failure, arm the fault `fail_operation`, or set a quota that the template exceeds. `StatusReason` and the stack's
    events then give the cause.

    | If | The stack ends as |
    |---|---|
    | a create fails, or takes longer than `TimeoutInMinutes` (60 by default) | `CREATE_ROLLBACK_COMPLETE`, with no resources left. With `DisableRollback`, it is `CREATE_FAILED` |
    | an update fails or times out while it adds and changes resources | `ROLLBACK_COMPLETE`, with the earlier template and parameters |
    | an update fails while it deletes resources, or fails on a stack that had already failed | `UPDATE_FAILED` |
    | a rollback fails, as when it would have to shrink a disk | `ROLLBACK_FAILED` or `CREATE_ROLLBACK_FAILED` |
    | something outside the stack uses a resource that must be deleted | `DELETE_FAILED`. Delete the stack again once the resource is free |

    You can still read a deleted stack, whose status is `DELETE_COMPLETE`. `ListStacks` shows it only if you ask for that `Status`.

    ## Parameters that are not implemented

    Parameters that would not change the result are ignored, such as `Parallelism`,
    `RamRoleName` and `LogOption`. Those below are accepted only with their default value. Any other value gets 400
    `NotSupported`, which names the parameter.

    | Action | `NotSupported` |
    |---|---|
    | `CreateStack`, `UpdateStack` | `TemplateURL`, `TemplateId`, `TemplateScratchId`, `StackPolicyBody`, `StackPolicyURL`, `ResourceGroupId` |
    | `CreateStack` | `DeletionProtection`, `CreateOption`, `CreateOptions`, `NotificationURLs` |
    | `UpdateStack` | `DryRun`, `TaintResources`, `StackPolicyDuringUpdateBody`, `StackPolicyDuringUpdateURL` |
    | `DeleteStack` | `RetainAllResources`, `RetainResources`, `DeleteOptions` |
    | `GetStack` | `ShowResourceProgress` |
    | `ListStacks` | `Tag`, `StartTime`, `EndTime`, `ParentStackId`, `ResourceGroupId` |
    | `ListStackEvents` | `ResourceType` |
    | any | `Format=XML` |

    ## Limits

    Past any of these, a request gets 400.

    | What | At most |
    |---|---|
    | Parameters in the query, and in the form | 1,000 each |
    | `SignatureNonce` | 256 bytes |
    | `SignedHeaders` | 50 |
    | A template | 512 KiB, and 64 levels |
    | Its parameters, its resources and its outputs | 200 each |
    | The values of its references, and the results of its functions | 1 MiB each, added up |
    | A resource's tags | 20, with 128 characters in a key or a value |
    | A group's rules | 50 in each direction |
    | `UserData` | 16,384 characters |

    ## Signatures

    The server verifies both V3 (`Authorization: ACS3-HMAC-SHA256 …`) and V1 (the `Signature` parameter, which the SDK calls `v2`).
    It makes these checks in order:

    | Check | Failure |
    |---|---|
    | The signature has all its parts | 400 `MissingParameter` |
    | The key id is a sandbox's | 404 `InvalidAccessKeyId.NotFound` |
    | The signature is right | 400 `SignatureDoesNotMatch` |
    | The date is within 15 minutes of the real time, whatever the sandbox's clock says | 400 `InvalidTimeStamp.Expired` |
    | The nonce is new | 400 `SignatureNonceUsed` |

    Where the server can tell, `SignatureDoesNotMatch` names what is wrong: the body, the method, the encoding, the format of the
    key, or a header, form or query that was not signed. If the server got as far as comparing signatures, the message ends
    with the text that it signed.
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

        An update does not touch a resource whose properties are the same.

        Changing a resource's type or a fixed property fails the update, unless `ReplacementOption` is `Enabled`. With that option,
        the new resource is created before the old one is deleted †, so a rollback loses nothing.

        An update must change the template, a parameter's value, or the tags †. Otherwise it gets 400 `NotSupported`, with a message
        that starts with ROS's words, `Update the completely same stack`. A new layout or order of keys is not a change †. A stack
        whose status ends in `_FAILED` accepts any update †.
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
