openapi: 3.0.3
info: {title: Hosting, version: '1'}
servers: [{url: 'https://hosting.example/v1'}]
paths:
  /servers:
    get:
      operationId: listServers
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1}}
        - {name: ids, in: query, schema: {type: array, items: {type: integer}}}
        - {name: labels, in: query, style: deepObject, schema: {type: object, properties: {team: {type: string}}}}
        - {name: order, in: query, deprecated: true, schema: {type: string}}
      responses:
        '200':
          description: The servers.
          content:
            application/json:
              schema:
                type: object
                required: [servers]
                properties:
                  servers: {type: array, items: {$ref: '#/components/schemas/Server'}}
    post:
      operationId: createServer
      parameters: [{name: Idempotency-Key, in: header, required: true, schema: {type: string}}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Server'}}}}
      responses: {'201': {$ref: '#/components/responses/Server'}}
  /servers/{id}:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get: {operationId: getServer, responses: {'200': {$ref: '#/components/responses/Server'}}}
    delete: {operationId: deleteServer, responses: {'204': {description: It is gone.}}}
  /servers/{id}/reboot:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post: {operationId: rebootServer, deprecated: true, responses: {'204': {description: It reboots.}}}
  /servers/{id}/backups:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: createBackup
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Backup'}}}}
      responses: {'201': {description: The backup., content: {application/json: {schema: {$ref: '#/components/schemas/Backup'}}}}}
    get:
      operationId: listBackups
      responses: {'200': {description: The backups., content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Backup'}}}}}}
  /volumes:
    post:
      operationId: addVolume
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Volume'}}}}
      responses: {'201': {description: The volume., content: {application/json: {schema: {$ref: '#/components/schemas/Volume'}}}}}
  /networks:
    post:
      operationId: addNetwork
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Network'}}}}
      responses: {'201': {description: The network., content: {application/json: {schema: {$ref: '#/components/schemas/Network'}}}}}
  /account:
    get: {operationId: getAccount, responses: {'200': {$ref: '#/components/responses/Account'}}}
    patch:
      operationId: updateAccount
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}}
      responses: {'200': {$ref: '#/components/responses/Account'}}
components:
  securitySchemes:
    key: {type: apiKey, in: query, name: auth}
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: integer}}
  responses:
    Server: {description: The server., content: {application/json: {schema: {$ref: '#/components/schemas/Server'}}}}
    Account: {description: The account., content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}}
  schemas:
    Account:
      type: object
      properties:
        company: {type: string}
    Server:
      type: object
      required: [id, name]
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
        status: {type: string, readOnly: true, enum: [starting, running, failed]}
        cores: {type: integer, minimum: 1}
        password: {type: string}
        network_ids: {type: array, items: {type: integer}}
        labels: {type: object, additionalProperties: {type: string}}
    Backup:
      type: object
      properties:
        id: {type: string, format: uuid, readOnly: true}
        name: {type: string}
    Volume:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
        server: {type: integer}
    Network:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
