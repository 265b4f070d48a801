# Every app beside this file has this API.
openapi: 3.0.3
info: {title: Notes, version: "1"}
paths:
  /notes:
    post:
      operationId: add_note
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties: {text: {type: string, minLength: 1, maxLength: 20}}
      responses:
        "201": {$ref: "#/components/responses/Note"}
  /notes/{id}:
    get:
      operationId: get_note
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        "200": {$ref: "#/components/responses/Note"}
components:
  responses:
    Note:
      description: A note.
      content:
        application/json:
          schema:
            type: object
            properties: {id: {type: integer}, text: {type: string}}
