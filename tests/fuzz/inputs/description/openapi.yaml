openapi: 3.1.0
servers: [{url: "http://localhost/{v}", variables: {v: {default: v1}}}]
security: [{key: []}]
paths:
  /loans/{id}:
    parameters: [{name: id, in: path, schema: {type: integer, minimum: 1}}]
    put:
      operationId: renew
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Loan"}}}
      responses:
        200:
          headers: {Location: {}}
          links: {again: {operationId: renew, parameters: {id: $response.body#/id}}}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}
  schemas:
    Loan:
      required: [days]
      properties:
        days: {type: [integer, "null"], exclusiveMaximum: 61, multipleOf: 0.5}
        next: {$ref: "#/components/schemas/Loan"}
