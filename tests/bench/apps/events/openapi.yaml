swagger: '2.0'
info:
  title: Box office
  version: '1.0'
  description: >-
    Sells tickets for events. Resources come as `data`, with `type`, `id` and `attributes`;
    refusals come as `error`.
schemes: [http]
consumes: [application/json]
produces: [application/json]
securityDefinitions:
  Bearer:
    type: apiKey
    in: header
    name: Authorization
    description: The word `Bearer`, a space, and the token.
security:
  - {Bearer: []}
paths:
  /health:
    get:
      operationId: health
      summary: Health check
      security: []
      responses:
        '200': {description: The service is up.}
  /fans:
    post:
      tags: [accounts]
      operationId: sign_up
      summary: Sign up as a fan
      security: []
      responses:
        '201':
          description: A session for the new fan.
          schema: {$ref: '#/definitions/SessionReply'}
  /organiser-login:
    post:
      tags: [accounts]
      operationId: organiser_login
      summary: Log in as an organiser
      description: Organisers manage events and work the door.
      security: []
      parameters:
        - name: body
          in: body
          required: true
          schema:
            type: object
            required: [password]
            properties:
              password: {type: string, format: password, example: encore}
      responses:
        '201':
          description: A session for the organiser.
          schema: {$ref: '#/definitions/SessionReply'}
        '401': {description: Wrong password.}
  /me:
    get:
      tags: [accounts]
      operationId: get_me
      summary: Your loyalty card
      description: >-
        Each booking earns a stamp, and every fifth stamp a voucher. A refund takes the stamp
        back.
      responses:
        '200':
          description: The caller.
          schema:
            type: object
            properties:
              data: {$ref: '#/definitions/Fan'}
        '401': {description: Not signed in.}
  /events:
    post:
      tags: [events]
      operationId: create_event
      summary: Create an event
      description: Tickets go on sale at once.
      parameters:
        - name: body
          in: body
          required: true
          schema:
            type: object
            required: [capacity]
            properties:
              capacity: {type: integer, minimum: 1, maximum: 500}
      responses:
        '201':
          description: The event.
          schema: {$ref: '#/definitions/EventReply'}
        '403': {description: Organisers only.}
        '422': {description: The capacity is out of range.}
  /events/{event_id}:
    parameters:
      - {name: event_id, in: path, required: true, type: integer}
    get:
      tags: [events]
      operationId: get_event
      summary: Show an event
      security: []
      responses:
        '200':
          description: The event.
          schema: {$ref: '#/definitions/EventReply'}
        '404': {description: No such event.}
    patch:
      tags: [events]
      operationId: resize_event
      summary: Change an event's capacity
      parameters:
        - name: body
          in: body
          required: true
          schema:
            type: object
            required: [capacity]
            properties:
              capacity: {type: integer, minimum: 1, maximum: 500}
      responses:
        '200':
          description: The event.
          schema: {$ref: '#/definitions/EventReply'}
        '403': {description: Organisers only.}
        '409': {description: More seats than that are already sold.}
        '422': {description: The capacity is out of range.}
  /events/{event_id}/open:
    parameters:
      - {name: event_id, in: path, required: true, type: integer}
    post:
      tags: [events]
      operationId: open_sales
      summary: Reopen sales
      responses:
        '200':
          description: The event.
          schema: {$ref: '#/definitions/EventReply'}
        '403': {description: Organisers only.}
        '409': {description: Sales are open already.}
  /events/{event_id}/close:
    parameters:
      - {name: event_id, in: path, required: true, type: integer}
    post:
      tags: [events]
      operationId: close_sales
      summary: Close sales
      description: Tickets that were sold stay valid.
      responses:
        '200':
          description: The event.
          schema: {$ref: '#/definitions/EventReply'}
        '403': {description: Organisers only.}
        '409': {description: Sales are closed already.}
  /events/{event_id}/tickets:
    parameters:
      - {name: event_id, in: path, required: true, type: integer}
    post:
      tags: [tickets]
      operationId: book
      summary: Book seats
      description: Issues one standard ticket for all the seats.
      parameters:
        - name: body
          in: body
          required: true
          schema:
            type: object
            required: [seats]
            properties:
              seats: {type: integer, minimum: 1, maximum: 20}
      responses:
        '201':
          description: The ticket.
          schema: {$ref: '#/definitions/TicketReply'}
        '404': {description: No such event.}
        '409': {description: 'Sales are closed, or not enough seats are left.'}
        '422': {description: The number of seats is out of range.}
  /tickets/{ticket_id}:
    parameters:
      - name: ticket_id
        in: path
        required: true
        type: integer
    get:
      tags: [tickets]
      operationId: get_ticket
      summary: Look up a ticket
      responses:
        '200':
          description: The ticket.
          schema: {$ref: '#/definitions/TicketReply'}
        '403': {description: Organisers only.}
        '404': {description: No such ticket.}
  /tickets/{ticket_id}/refund:
    parameters:
      - name: ticket_id
        in: path
        required: true
        type: integer
    post:
      tags: [tickets]
      operationId: refund_ticket
      summary: Refund a ticket
      description: The holder gives up an unused ticket, and its seats go back on sale.
      responses:
        '200':
          description: The ticket.
          schema: {$ref: '#/definitions/TicketReply'}
        '403': {description: The ticket is held by someone else.}
        '409': {description: The ticket is used or refunded.}
  /tickets/{ticket_id}/admit:
    parameters:
      - name: ticket_id
        in: path
        required: true
        type: integer
    post:
      tags: [tickets]
      operationId: admit
      summary: Admit a ticket at the door
      responses:
        '200':
          description: The ticket.
          schema: {$ref: '#/definitions/TicketReply'}
        '403': {description: Organisers only.}
        '409': {description: The ticket is used or refunded.}
  /tickets/{ticket_id}/gift:
    parameters:
      - name: ticket_id
        in: path
        required: true
        type: integer
    post:
      tags: [tickets]
      operationId: gift_ticket
      summary: Give a ticket to another fan
      description: The other fan becomes its holder.
      parameters:
        - name: body
          in: body
          required: true
          schema:
            type: object
            required: [fan_id]
            properties:
              fan_id: {type: integer}
      responses:
        '200':
          description: The ticket.
          schema: {$ref: '#/definitions/TicketReply'}
        '403': {description: The ticket is held by someone else.}
        '404': {description: No such ticket or fan.}
        '409':
          description: The ticket is used or refunded, or the fan holds it already.
  /tickets/{ticket_id}/tier:
    parameters:
      - name: ticket_id
        in: path
        required: true
        type: integer
    post:
      tags: [tickets]
      operationId: change_tier
      summary: Change a ticket's tier
      parameters:
        - name: body
          in: body
          required: true
          schema:
            type: object
            required: [tier]
            properties:
              tier: {type: string, minLength: 1, example: balcony}
      responses:
        '200':
          description: The ticket.
          schema: {$ref: '#/definitions/TicketReply'}
        '403': {description: The ticket is held by someone else.}
        '409': {description: The ticket is used or refunded.}
        '422': {description: The tier is empty.}
definitions:
  SessionReply:
    type: object
    properties:
      data:
        type: object
        properties:
          id: {type: integer}
          token: {type: string}
  EventReply:
    type: object
    properties:
      data: {$ref: '#/definitions/Event'}
  TicketReply:
    type: object
    properties:
      data: {$ref: '#/definitions/Ticket'}
  Fan:
    type: object
    properties:
      type: {type: string, enum: [fan]}
      id: {type: integer}
      attributes:
        type: object
        properties:
          bookings: {type: integer, description: Bookings ever made.}
          vouchers: {type: integer, description: Vouchers earned.}
  Event:
    type: object
    properties:
      type: {type: string, enum: [event]}
      id: {type: integer}
      attributes:
        type: object
        properties:
          capacity: {type: integer}
          sold: {type: integer, description: Seats sold.}
          left: {type: integer, description: Seats still free.}
          on_sale: {type: boolean}
          checked_at: {type: string, format: date-time}
  Ticket:
    type: object
    properties:
      type: {type: string, enum: [ticket]}
      id: {type: integer}
      attributes:
        type: object
        properties:
          event_id: {type: integer}
          holder_id: {type: integer}
          seats: {type: integer}
          tier: {type: string}
          refunded: {type: boolean}
          admitted: {type: boolean}
