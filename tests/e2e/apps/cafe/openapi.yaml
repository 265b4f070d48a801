openapi: 3.0.3
info: {title: Cafe, version: "1"}
paths:
  /tabs:
    post:
      operationId: open_tab
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [paid]
              properties: {paid: {type: integer, minimum: 1, maximum: 50}}
      responses:
        201: &tab
          description: The tab.
          content:
            application/json:
              schema:
                type: object
                properties: {id: {type: integer}, paid: {type: integer}, refunded: {type: integer}}
  /tabs/{id}:
    parameters: &id [{name: id, in: path, required: true, schema: {type: integer}}]
    get:
      responses: {200: *tab}
  /tabs/{id}/refunds:
    parameters: *id
    post:
      operationId: refund
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [amount]
              properties: {amount: {type: integer, minimum: 1, maximum: 50}}
      responses: {200: *tab}
  /tips:
    post:
      operationId: tip
      responses: {204: {description: Described but never built.}}
