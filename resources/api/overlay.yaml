# What the generator sees differently from the published spec.
overlay: 1.0.0
info: {title: The cloud API as the server's code sees it, version: '1'}
actions:
  - description: The request path answers for these headers, whose absence has statuses of its own.
    target: $.paths.*.*.parameters[?search(@['$ref'], '(Key|Match)$')]
    remove: true
  - description: One function renders every error.
    target: $.paths.*.*.responses['304','400','401','403','404','409','412','413','415','422','428','429','5XX']
    remove: true
  - description: ETag is set in one place, for every resource.
    target: $.paths.*.*.responses.*.headers
    remove: true
  - description: So is Location, for every operation.
    target: $.components.responses.*.headers
    remove: true
  - description: A merge patch, under either media type, stays a document, so that null and absent stay apart.
    target: $.paths.*.patch.requestBody.content.*
    remove: true
  - target: $.paths.*.patch.requestBody.content
    update:
      application/json:
        schema: {x-go-type: json.RawMessage}
  - description: A resource embeds Resource, whose status its own enum would hide.
    target: $.components.schemas.*.allOf[1].properties.status
    remove: true
  - description: Null is a nil pointer.
    target: $.components.schemas..properties[?@.nullable == true]
    update: {x-go-type-skip-optional-pointer: false}
  - target: $.components.schemas[?@.nullable == true]
    update: {x-go-type-skip-optional-pointer: false}
  - description: Errors are defined in internal/refusal, since the lab uses them too.
    target: $.components.schemas.Problem
    update: {x-go-type: refusal.Problem, x-go-type-import: {path: github.com/onceplane/onceplane/internal/refusal}}
  - target: $.components.schemas.FieldError
    update: {x-go-type: refusal.FieldError, x-go-type-import: {path: github.com/onceplane/onceplane/internal/refusal}}
  - description: Permissions are put together in resources/iam.
    target: $.components.schemas.Permission.enum
    remove: true
