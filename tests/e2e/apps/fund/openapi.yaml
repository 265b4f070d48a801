openapi: 3.0.3
info: {title: Appeals, version: '1'}
security: [{token: []}]
x-done: &done {'200': {description: Done}}
paths:
  /signup:
    post: {security: [], responses: *done}
  /appeals:
    post: {responses: *done}
  /appeals/{id}:
    get: {responses: *done}
  /appeals/{id}/rename:
    post: {responses: *done}
  /appeals/{id}/feature:
    post: {responses: *done}
  /appeals/{id}/close:
    post: {responses: *done}
  /appeals/{id}/pledges:
    post:
      requestBody:
        content:
          application/json:
            schema: {required: [amount], properties: {amount: {type: integer}}}
      responses: *done
  /pledges/{id}:
    get: {responses: *done}
  /pledges/{id}/withdraw:
    post: {responses: *done}
  /memos:
    get: {responses: *done}
    post: {responses: *done}
  /memos/{id}:
    get: {responses: *done}
  /memos/{id}/star:
    post: {responses: *done}
  /audit:
    post: {responses: *done}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
