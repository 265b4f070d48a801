openapi: 3.0.3
info: {title: Parcels, version: "1"}
x-ok: &ok {"200": {description: Done}}
x-bare: &bare {post: {responses: *ok}}
x-account: &account
  post:
    requestBody:
      content:
        application/json:
          schema:
            required: [email, password]
            properties: {email: {type: string}, password: {type: string}}
    responses: *ok
paths:
  /register: *account
  /login: *account
  /depots:
    post:
      requestBody:
        content:
          application/json:
            schema: {required: [town], properties: {town: {type: string}}}
      responses: *ok
  /depots/{id}: {get: {responses: *ok}}
  /parcels:
    post:
      requestBody:
        content:
          application/json:
            schema:
              required: [speed, grams]
              properties: {speed: {type: string}, grams: {type: integer, minimum: 1, maximum: 900}}
      responses: *ok
  /parcels/{id}: {get: {responses: *ok}}
  /parcels/{id}/sign: *bare
  /parcels/{id}/send: *bare
  /parcels/{id}/pay: *bare
  /parcels/{id}/lose: *bare
  /parcels/{id}/insure: *bare
  /parcels/{id}/weigh: *bare
  /parcels/{id}/shake: *bare
  /parcels/{id}/claims: *bare
  /claims/{id}/settle: *bare
  /feedback:
    post:
      requestBody:
        content:
          application/json:
            schema: {required: [text], properties: {text: {type: string}}}
      responses: *ok
