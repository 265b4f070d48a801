openapi: 3.0.3
info: {title: Notebook, version: '1'}
security: [{session: []}]
paths:
  /csrf:
    get: {security: [], responses: {'200': {description: A token}}}
  /register:
    post: &entrance
      security: []
      requestBody:
        content:
          application/json:
            schema:
              required: [email, password]
              properties: {email: {type: string}, password: {type: string}}
      responses: {'200': {description: Done}}
  /login:
    post: *entrance
  /notes:
    get: {operationId: notes_list, responses: {'200': {description: Yours}}}
    post: {operationId: notes_create, responses: {'201': {description: Saved}}}
  /notes/{id}:
    get: {responses: {'200': {description: One}}}
  /notes/{id}/pin:
    post: {operationId: notes_pin_create, responses: {'200': {description: Pinned}}}
  /exports:
    post: {responses: {'200': {description: Done}}}
  /banners:
    post: {security: [{keeper: []}], responses: {'201': {description: Shown}}}
components:
  securitySchemes:
    session: {type: apiKey, in: cookie, name: sid}
    keeper: {type: apiKey, in: header, name: X-Keeper-Key}
