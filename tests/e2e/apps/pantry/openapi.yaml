openapi: 3.0.3
info: {title: Pantry, version: "1"}
paths:
  /jars:
    post:
      operationId: fill_jar
      requestBody: {$ref: "#/components/requestBodies/Quantity"}
      responses:
        "201": {$ref: "#/components/responses/Jar"}
  /jars/{id}:
    get:
      operationId: get_jar
      parameters: [{$ref: "#/components/parameters/Id"}]
      responses:
        "200": {$ref: "#/components/responses/Jar"}
  /jars/{id}/take:
    post:
      operationId: take
      parameters: [{$ref: "#/components/parameters/Id"}]
      requestBody: {$ref: "#/components/requestBodies/Quantity"}
      responses:
        "200": {$ref: "#/components/responses/Jar"}
components:
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string}}
  requestBodies:
    Quantity:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [quantity]
            properties:
              quantity: {type: integer, minimum: 1, maximum: 9}
  responses:
    Jar:
      description: The jar.
      content:
        application/json:
          schema:
            type: object
            properties:
              id: {type: string}
              stock: {type: integer, minimum: 0, description: Never negative.}
