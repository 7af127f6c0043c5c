openapi: 3.0.3
info: {title: Tickets, version: "1"}
paths:
  /graphql:
    post:
      operationId: runGraphQL
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                query: {type: string}
                operationName: {type: string}
                variables: {type: object}
                extensions: {type: object}
      responses:
        "200":
          description: The result.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: object}
              example:
                data: {tickets: [], createTicket: {__typename: Ticket, id: t1}}
