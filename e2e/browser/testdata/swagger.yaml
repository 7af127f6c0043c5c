swagger: 2.0
info: {title: Letters, version: 1}
host: letters.invalid
basePath: /v1
schemes: [https]
securityDefinitions:
  login: {type: oauth2, flow: implicit, authorizationUrl: "https://letters.invalid/login"}
paths:
  /letters:
    post:
      operationId: sendLetter
      consumes: [multipart/form-data]
      parameters: [{name: text, in: formData, type: string, required: true, default: Dear all}]
      responses:
        201:
          description: The letter.
          schema: {type: object, properties: {id: {type: string}, text: {type: string}}}
