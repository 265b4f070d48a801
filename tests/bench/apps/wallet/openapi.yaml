openapi: 3.0.3
info:
  title: Wallet API
  version: 2024-06
  description: >-
    Accounts, transfers and card holds in a single currency. Errors have the body `{"detail":
    "reason"}`.
servers:
  - {url: /}
security:
  - {bearerAuth: []}
paths:
  /health:
    get:
      operationId: health
      summary: Health check
      security: []
      responses:
        '200': {description: The service is up.}
  /users:
    post:
      operationId: createUser
      summary: Create a user
      security: []
      responses:
        '201':
          description: The access token.
          content:
            application/json:
              schema:
                type: object
                required: [token]
                properties:
                  token: {type: string}
  /accounts:
    post:
      operationId: openAccount
      summary: Open an account
      description: It starts active and empty. A user may have several.
      responses:
        '201':
          description: The account.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
          links:
            GetAccount:
              operationId: getAccount
              parameters: {account_id: $response.body#/id}
            Deposit:
              operationId: deposit
              parameters: {account_id: $response.body#/id}
        '401': {description: Not signed in.}
  /accounts/{account_id}:
    parameters:
      - name: account_id
        in: path
        required: true
        schema: {type: string}
    get:
      operationId: getAccount
      summary: Get an account
      responses:
        '200':
          description: The account.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '403': {description: Not your account.}
        '404': {description: No such account.}
    patch:
      operationId: renameAccount
      summary: Rename an account
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {type: string, minLength: 1, example: savings}
      responses:
        '200':
          description: The account.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '403': {description: Not your account.}
        '409': {description: The account is not active.}
        '422': {description: Empty name.}
  /accounts/{account_id}/deposits:
    parameters:
      - name: account_id
        in: path
        required: true
        schema: {type: string}
    post:
      operationId: deposit
      summary: Pay money in
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AmountRequest'}
      responses:
        '200':
          description: The account.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '403': {description: Not your account.}
        '409': {description: The account is not active.}
        '422': {description: 'Malformed amount, or no idempotency key.'}
  /accounts/{account_id}/withdrawals:
    parameters:
      - name: account_id
        in: path
        required: true
        schema: {type: string}
    post:
      operationId: withdraw
      summary: Take money out
      description: 'There is no overdraft: only the available amount can be withdrawn.'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AmountRequest'}
      responses:
        '200':
          description: The account.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '403': {description: Not your account.}
        '409':
          description: The account is not active, or has too little available.
        '422': {description: Malformed amount.}
  /accounts/{account_id}/transfers:
    parameters:
      - name: account_id
        in: path
        required: true
        schema: {type: string}
    post:
      operationId: transfer
      summary: Transfer money
      description: Moves money to any active account, yours or another user's.
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [to, amount]
              properties:
                to: {type: string, description: The id of the receiving account.}
                amount: {$ref: '#/components/schemas/Money'}
      responses:
        '201':
          description: The source account.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '403': {description: Not your account.}
        '404': {description: No such account.}
        '409':
          description: Either account is not active, or too little is available.
        '422': {description: 'Malformed amount, or no idempotency key.'}
  /accounts/{account_id}/freeze:
    parameters:
      - name: account_id
        in: path
        required: true
        schema: {type: string}
    post:
      operationId: freezeAccount
      summary: Freeze an account
      description: >-
        Blocks deposits, withdrawals, transfers and new holds. Pending holds can still be
        settled.
      responses:
        '200':
          description: The account.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '403': {description: Not your account.}
        '409': {description: The account is not active.}
  /accounts/{account_id}/unfreeze:
    parameters:
      - name: account_id
        in: path
        required: true
        schema: {type: string}
    post:
      operationId: unfreezeAccount
      summary: Unfreeze an account
      responses:
        '200':
          description: The account.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '403': {description: Not your account.}
        '409': {description: The account is not frozen.}
  /accounts/{account_id}/close:
    parameters:
      - name: account_id
        in: path
        required: true
        schema: {type: string}
    post:
      operationId: closeAccount
      summary: Close an account
      description: The balance must be zero. Closing is permanent.
      responses:
        '200':
          description: The account.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '403': {description: Not your account.}
        '409': {description: 'The account is not active, or not empty.'}
  /accounts/{account_id}/holds:
    parameters:
      - name: account_id
        in: path
        required: true
        schema: {type: string}
    post:
      operationId: placeHold
      summary: Place a card hold
      description: >-
        Reserves money for a card payment. It stays in the balance but is no longer available.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AmountRequest'}
      responses:
        '201':
          description: The hold.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Hold'}
          links:
            Capture:
              operationId: captureHold
              parameters: {hold_id: $response.body#/id}
            Release:
              operationId: releaseHold
              parameters: {hold_id: $response.body#/id}
        '403': {description: Not your account.}
        '409':
          description: The account is not active, or has too little available.
        '422': {description: Malformed amount.}
  /holds/{hold_id}:
    parameters:
      - name: hold_id
        in: path
        required: true
        schema: {type: string}
    get:
      operationId: getHold
      summary: Get a hold
      responses:
        '200':
          description: The hold.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Hold'}
        '403': {description: Not your hold.}
        '404': {description: No such hold.}
  /holds/{hold_id}/capture:
    parameters:
      - name: hold_id
        in: path
        required: true
        schema: {type: string}
    post:
      operationId: captureHold
      summary: Capture a hold
      description: Takes the held amount from the balance.
      responses:
        '200':
          description: The hold.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Hold'}
        '403': {description: Not your hold.}
        '409': {description: The hold is not pending.}
  /holds/{hold_id}/release:
    parameters:
      - name: hold_id
        in: path
        required: true
        schema: {type: string}
    post:
      operationId: releaseHold
      summary: Release a hold
      description: Makes the held amount available again.
      responses:
        '200':
          description: The hold.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Hold'}
        '403': {description: Not your hold.}
        '409': {description: The hold is not pending.}
components:
  securitySchemes:
    bearerAuth: {type: http, scheme: bearer}
  parameters:
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      required: true
      description: >-
        A unique value of your choice. A request that repeats the key of a successful one
        gets the same reply and has no further effect.
      schema: {type: string, minLength: 1}
  schemas:
    Money:
      type: string
      pattern: ^[0-9]+\.[0-9]{2}$
      example: '25.00'
      description: A decimal with two places. Amounts that you send must be above zero.
    AmountRequest:
      type: object
      required: [amount]
      properties:
        amount: {$ref: '#/components/schemas/Money'}
    Account:
      type: object
      required: [id, name, status, balance, available, as_of]
      properties:
        id: {type: string, example: acc_1}
        name: {type: string}
        status: {type: string, enum: [active, frozen, closed]}
        balance: {$ref: '#/components/schemas/Money'}
        available:
          description: The balance less pending holds.
          allOf:
            - {$ref: '#/components/schemas/Money'}
        as_of: {type: string, format: date-time}
    Hold:
      type: object
      required: [id, amount, status]
      properties:
        id: {type: string, example: hold_1}
        amount: {$ref: '#/components/schemas/Money'}
        status: {type: string, enum: [pending, captured, released]}
