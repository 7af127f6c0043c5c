# A spec that names a URL wherever it can. The browser must fetch none, on this server (/bait) or on another.
openapi: 3.1.0
info:
  title: <i>Parcels</i> API
  version: 1.0
  description: Sends **parcels**. <img src="/bait/html"> ![logo](/bait/markdown) <script>document.title = "ran"</script>
servers: [{url: "https://parcels.invalid/v2"}]
tags: [{name: post, description: "Parcels by post.\n\nA long story."}]
security: [{login: []}, {openid: []}]
paths:
  /parcels:
    post: {$ref: "#/x-operations/send"}
  /parcels/{id}:
    servers: [{url: "https://other.invalid/v2"}]
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getParcel
      responses: {"200": {$ref: "#/components/responses/Parcel"}}
  /stamps:
    post:
      operationId: buyStamps
      requestBody:
        content:
          application/x-www-form-urlencoded:
            encoding: {colour: {style: form, explode: true}}
            schema:
              type: object
              properties:
                price: {type: string, example: "1.10"}
                colour: {type: array, items: {type: string}, example: [red, blue]}
      responses: {"204": {description: They are bought.}}
  /label:
    get:
      operationId: getLabel
      responses: {"302": {description: The label is elsewhere., headers: {Location: {schema: {type: string}}}}}
x-operations:
  send:
    operationId: sendParcel
    tags: [post]
    description: Give a <b>weight</b>, as in `<grams>`. ![scales](https://parcels.invalid/scales.png)
    x-idempotency: {key: "header:Parcel-Token"}
    requestBody:
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Parcel"}
          examples:
            light: {value: {grams: 20}}
            heavy: {externalValue: /bait/example}
    responses: {"201": {$ref: "#/components/responses/Parcel"}}
components:
  securitySchemes:
    login: {type: oauth2, flows: {clientCredentials: {tokenUrl: "https://parcels.invalid/token", scopes: {}}}}
    openid: {type: openIdConnect, openIdConnectUrl: /bait/openid}
  responses:
    Parcel:
      description: The parcel.
      content: {application/json: {schema: {$ref: "#/components/schemas/Parcel"}}}
  schemas:
    Parcel:
      $id: https://parcels.invalid/parcel
      type: object
      properties:
        id: {type: string, readOnly: true}
        grams: {type: integer}
        address: {$ref: "https://parcels.invalid/address.json"}
        stamp: {$ref: "bait/stamp.json"}
