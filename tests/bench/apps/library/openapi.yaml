openapi: 3.0.0
info:
  title: Lending library
  version: '3'
  description: >-
    Loans, holds and reviews. Requests are form posts and replies are JSON. Without a session,
    anything but looking at a book answers 401.
servers:
  - {url: 'http://localhost:3000'}
security:
  - {cookieAuth: []}
paths:
  /health:
    get:
      summary: Health check
      security: []
      responses:
        '200': {description: The service is up.}
  /members:
    post:
      summary: Join the library
      security: []
      responses:
        '201':
          description: Signed in as the new member
          headers:
            Set-Cookie:
              description: The `sid` session cookie
              schema: {type: string}
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: {type: integer}
  /staff-login:
    post:
      summary: Sign in as a librarian
      security: []
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [password]
              properties:
                password: {type: string, format: password}
              example: {password: dewey}
      responses:
        '201':
          description: Signed in
          headers:
            Set-Cookie:
              description: The `sid` session cookie
              schema: {type: string}
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: {type: integer}
        '401': {description: Wrong password}
  /books:
    post:
      summary: Add a book to the catalogue
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [copies]
              properties:
                copies: {type: integer, minimum: 1, maximum: 5}
      responses:
        '201':
          description: The book
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Book'}
        '403': {description: Librarians only}
        '422': {description: Too few or too many copies}
  /books/{id}:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    get:
      summary: See where the copies of a book are
      security: []
      responses:
        '200':
          description: The book
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Book'}
        '404': {description: No such book}
  /books/{id}/copies:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    post:
      summary: Add one more copy
      description: >-
        It is set aside for the first member in the queue, if any, and otherwise shelved.
      responses:
        '200':
          description: The book
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Book'}
        '403': {description: Librarians only}
  /books/{id}/loans:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    post:
      summary: Borrow a copy
      description: >-
        Loans run for 14 days. A member can have one loan or hold per book at a time.
      responses:
        '201':
          description: The loan
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Loan'}
        '409':
          description: No copy is on the shelf, or you have a loan or a hold already
  /books/{id}/holds:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    post:
      summary: Join the queue for a book
      description: Possible when no copy is on the shelf. Holds are served in order.
      responses:
        '201':
          description: The hold
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Hold'}
        '409':
          description: A copy is on the shelf, or you have a loan or a hold already
  /books/{id}/reviews:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    post:
      summary: Review a book
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [stars]
              properties:
                stars: {type: integer, minimum: 1, maximum: 5}
      responses:
        '201':
          description: The review
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: {type: integer}
        '422': {description: Stars out of range}
  /loans/{id}:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    get:
      summary: See one of your loans
      responses:
        '200':
          description: The loan
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Loan'}
        '403': {description: Another member's loan}
        '404': {description: No such loan}
  /loans/{id}/return:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    post:
      summary: Return a copy
      description: >-
        It is set aside for the first member in the queue, if any, and otherwise shelved.
      responses:
        '200':
          description: The loan
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Loan'}
        '403': {description: Another member's loan}
        '409': {description: The loan is not active}
  /loans/{id}/lost:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    post:
      summary: Report a copy lost
      description: Ends the loan and writes the copy off.
      responses:
        '200':
          description: The loan
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Loan'}
        '403': {description: Another member's loan}
        '409': {description: The loan is not active}
  /loans/{id}/renew:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    post:
      summary: Renew a loan
      description: >-
        Adds 14 days. A loan can be renewed three times, and not while others are waiting.
      responses:
        '200':
          description: The loan
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Loan'}
        '403': {description: Another member's loan}
        '409':
          description: The loan is not active, others are waiting, or no renewals are left
  /loans/{id}/branch:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    post:
      summary: Move a loan to another branch
      description: Loans start at `central`.
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [branch]
              properties:
                branch: {type: string, minLength: 1, example: riverside}
      responses:
        '200':
          description: The loan
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Loan'}
        '403': {description: Another member's loan}
        '409': {description: 'The loan is not active, or is at that branch'}
        '422': {description: The branch is empty}
  /holds/{id}:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    get:
      summary: See one of your holds
      responses:
        '200':
          description: The hold
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Hold'}
        '403': {description: Another member's hold}
        '404': {description: No such hold}
  /holds/{id}/collect:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    post:
      summary: Collect the copy set aside for you
      responses:
        '201':
          description: The new loan
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Loan'}
        '403': {description: Another member's hold}
        '409': {description: The hold is not ready}
  /holds/{id}/cancel:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    post:
      summary: Cancel a hold
      description: A copy that was set aside passes to the next member, or back to the shelf.
      responses:
        '200':
          description: The hold
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Hold'}
        '403': {description: Another member's hold}
        '409': {description: The hold is collected or cancelled}
  /reviews/{id}:
    parameters:
      - name: id
        in: path
        required: true
        schema: {type: integer}
    delete:
      summary: Withdraw your review
      responses:
        '200': {description: Withdrawn}
        '403': {description: Another member's review}
        '404': {description: No such review}
components:
  securitySchemes:
    cookieAuth: {type: apiKey, in: cookie, name: sid}
  schemas:
    Book:
      type: object
      properties:
        id: {type: integer}
        copies: {type: integer, description: Copies that the library owns}
        on_shelf: {type: integer}
        on_loan: {type: integer}
        set_aside: {type: integer, description: Copies waiting to be collected}
        waiting: {type: integer, description: Members in the queue}
        rating:
          type: number
          nullable: true
          description: Average stars, if it has reviews
    Loan:
      type: object
      properties:
        id: {type: integer}
        book_id: {type: integer}
        status: {type: string, enum: [active, returned, lost]}
        days: {type: integer, description: Length of the loan}
        branch: {type: string}
    Hold:
      type: object
      properties:
        id: {type: integer}
        book_id: {type: integer}
        status:
          type: string
          enum: [waiting, ready, collected, cancelled]
