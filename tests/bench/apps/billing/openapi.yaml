openapi: 3.0.3
info:
  title: Billing API
  version: 1.4.0
  description: |
    Plans, subscriptions and invoices. Register as a merchant to get an API key, and send it in
    `X-Api-Key`. A merchant has access only to its own records.

    Successful replies are wrapped in `data`. Amounts are strings with two decimals.
security:
  - ApiKey: []
paths:
  /health:
    get:
      operationId: health
      summary: Check that the service is up
      security: []
      responses:
        '200': {description: The service is up.}
  /merchants:
    post:
      operationId: registerMerchant
      summary: Register a merchant
      description: The key is shown only once.
      security: []
      responses:
        '201':
          description: The new merchant's key.
          content:
            application/json:
              schema:
                type: object
                properties:
                  data:
                    type: object
                    properties:
                      api_key: {type: string, format: uuid}
  /plans:
    post:
      operationId: createPlan
      summary: Create a plan
      description: The price is per seat and billing period.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [price]
              properties:
                price: {$ref: '#/components/schemas/Amount'}
      responses:
        '201':
          description: The new plan.
          content:
            application/json:
              schema:
                type: object
                properties:
                  data: {$ref: '#/components/schemas/Plan'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '422': {$ref: '#/components/responses/Invalid'}
  /subscriptions:
    post:
      operationId: createSubscription
      summary: Start a subscription
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [plan_id, seats]
              properties:
                plan_id: {type: integer}
                seats: {$ref: '#/components/schemas/Seats'}
      responses:
        '201': {$ref: '#/components/responses/Subscription'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
  /subscriptions/{id}:
    parameters:
      - $ref: '#/components/parameters/Id'
    get:
      operationId: getSubscription
      summary: Retrieve a subscription with its invoices
      responses:
        '200': {$ref: '#/components/responses/Subscription'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
    patch:
      operationId: updateSubscription
      summary: Change the number of seats
      description: Applies to future invoices. The subscription must be active.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [seats]
              properties:
                seats: {$ref: '#/components/schemas/Seats'}
      responses:
        '200': {$ref: '#/components/responses/Subscription'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
  /subscriptions/{id}/welcome-discount:
    parameters:
      - $ref: '#/components/parameters/Id'
    post:
      operationId: claimWelcomeDiscount
      summary: Claim the welcome discount
      description: Takes 20% off the next invoice. An active subscription can claim it once.
      responses:
        '200': {$ref: '#/components/responses/Subscription'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
  /subscriptions/{id}/cancel:
    parameters:
      - $ref: '#/components/parameters/Id'
    post:
      operationId: cancelSubscription
      summary: Cancel a subscription
      description: Works on an active or suspended subscription. Open invoices stay payable.
      responses:
        '200': {$ref: '#/components/responses/Subscription'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
  /subscriptions/{id}/reactivate:
    parameters:
      - $ref: '#/components/parameters/Id'
    post:
      operationId: reactivateSubscription
      summary: Reactivate a subscription
      description: Makes a cancelled subscription active again.
      responses:
        '200': {$ref: '#/components/responses/Subscription'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
  /subscriptions/{id}/invoices:
    parameters:
      - $ref: '#/components/parameters/Id'
    post:
      operationId: issueInvoice
      summary: Issue the next invoice
      description: Bills the plan's price for each seat. The subscription must be active.
      responses:
        '201': {$ref: '#/components/responses/Invoice'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
  /invoices/{id}:
    parameters:
      - $ref: '#/components/parameters/Id'
    get:
      operationId: getInvoice
      summary: Retrieve an invoice
      responses:
        '200': {$ref: '#/components/responses/Invoice'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
  /invoices/{id}/payments:
    parameters:
      - $ref: '#/components/parameters/Id'
    post:
      operationId: payInvoice
      summary: Record a payment
      description: >-
        Pays an open invoice in full or in part; the amount cannot exceed what is due. When nothing
        is left due the invoice becomes `paid`, and a suspended subscription resumes.
      requestBody: {$ref: '#/components/requestBodies/Amount'}
      responses:
        '200': {$ref: '#/components/responses/Invoice'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
  /invoices/{id}/declines:
    parameters:
      - $ref: '#/components/parameters/Id'
    post:
      operationId: recordDecline
      summary: Record a declined charge
      description: >-
        An open invoice is charged up to six times. The sixth decline suspends an active
        subscription, and further ones are refused.
      responses:
        '200': {$ref: '#/components/responses/Invoice'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
  /invoices/{id}/refunds:
    parameters:
      - $ref: '#/components/parameters/Id'
    post:
      operationId: refundInvoice
      summary: Refund a payment
      description: Partial refunds are allowed, up to the amount paid. The status does not change.
      requestBody: {$ref: '#/components/requestBodies/Amount'}
      responses:
        '200': {$ref: '#/components/responses/Invoice'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
  /invoices/{id}/instalments:
    parameters:
      - $ref: '#/components/parameters/Id'
    post:
      operationId: splitInvoice
      summary: Split an invoice into instalments
      description: Divides an open invoice's total into `count` parts, replacing any earlier schedule.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [count]
              properties:
                count: {type: integer, minimum: 2, maximum: 12}
      responses:
        '200': {$ref: '#/components/responses/Invoice'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
  /invoices/{id}/reissue:
    parameters:
      - $ref: '#/components/parameters/Id'
    post:
      operationId: reissueInvoice
      summary: Reissue an invoice
      description: >-
        Voids an open invoice and returns a new one for the same total. Refused once any of it has
        been paid.
      responses:
        '201': {$ref: '#/components/responses/Invoice'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
components:
  securitySchemes:
    ApiKey: {type: apiKey, in: header, name: X-Api-Key}
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: integer}}
  requestBodies:
    Amount:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [amount]
            properties:
              amount: {$ref: '#/components/schemas/Amount'}
  responses:
    Subscription:
      description: The subscription.
      content:
        application/json:
          schema:
            type: object
            properties:
              data: {$ref: '#/components/schemas/Subscription'}
    Invoice:
      description: The invoice.
      content:
        application/json:
          schema:
            type: object
            properties:
              data: {$ref: '#/components/schemas/Invoice'}
    Unauthorized:
      description: The API key is missing or unknown.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
    Forbidden:
      description: The record belongs to another merchant.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
    NotFound:
      description: There is no such record.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
    Conflict:
      description: The record's state does not allow this.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
    Invalid:
      description: A value is malformed or out of range.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
  schemas:
    Amount:
      type: string
      pattern: '^\d{1,9}\.\d\d$'
      description: In a request, at least 0.01.
      example: '19.90'
    Seats: {type: integer, minimum: 1, maximum: 10}
    Plan:
      type: object
      properties:
        id: {type: integer}
        price: {$ref: '#/components/schemas/Amount'}
    Subscription:
      type: object
      properties:
        id: {type: integer}
        status: {type: string, enum: [active, suspended, cancelled]}
        seats: {$ref: '#/components/schemas/Seats'}
        invoices:
          type: array
          items: {$ref: '#/components/schemas/Invoice'}
    Invoice:
      type: object
      properties:
        id: {type: integer}
        status: {type: string, enum: [open, paid, void]}
        total: {$ref: '#/components/schemas/Amount'}
        paid: {$ref: '#/components/schemas/Amount'}
        due: {$ref: '#/components/schemas/Amount'}
        refunded: {$ref: '#/components/schemas/Amount'}
        discounted: {type: boolean, description: Whether the welcome discount was applied.}
        instalments:
          type: array
          description: The payment schedule. Empty unless the invoice was split.
          items: {$ref: '#/components/schemas/Amount'}
        declines: {type: integer, description: Declined charges so far.}
    Error:
      type: object
      properties:
        error: {type: string}
