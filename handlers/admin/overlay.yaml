# What the generator sees differently from the published spec.
overlay: 1.0.0
info: {title: The admin API as the server's code sees it, version: '1'}
actions:
  - description: One function renders every error.
    target: $.paths.*.*.responses['4XX','5XX']
    remove: true
  - target: $.components.responses['Refused','ServerError']
    remove: true
  - target: $.components.schemas.Problem
    remove: true
  - description: Zero and absent differ in these.
    target: $.components.schemas['Settings','FaultCreate','Fault'].properties['operation_delay_ms','retry_after','delay_ms']
    update: {x-go-type-skip-optional-pointer: false}
  - description: These objects and times may be absent.
    target: $.components.schemas.*.properties['ended_at','blocked_until']
    update: {x-omitzero: true}
  - target: $.components.schemas['RateLimit','Sent']
    update: {x-go-type-skip-optional-pointer: false}
  - description: The verdict has the same JSON form in the reports of `onceplane check`.
    target: $.components.schemas.Verdict
    update:
      x-go-type: verdict.Verdict
      x-go-type-import: {path: github.com/onceplane/onceplane/lab/verdict}
  - description: So has the contract report.
    target: $.components.schemas.Contract
    update:
      x-go-type: contract.Report
      x-go-type-import: {path: github.com/onceplane/onceplane/lab/contract}
  - description: A message is shown as it is stored.
    target: $.components.schemas.Message
    update:
      x-go-type: outbox.Message
      x-go-type-import: {path: github.com/onceplane/onceplane/resources/outbox}
  - description: A state comes in and goes out as bytes, so that its line numbers and its layout are kept.
    target: $.components.schemas.State
    remove: true
  - target: $.paths['/_onceplane/sandboxes/{id}/state'].put.requestBody
    remove: true
  - target: $.paths['/_onceplane/sandboxes/{id}/state'].get.responses['200'].content['application/json']
    remove: true
  - target: $.paths['/_onceplane/sandboxes/{id}/state'].get.responses['200'].content
    update: {'application/*': {schema: {type: string, format: binary}}}
