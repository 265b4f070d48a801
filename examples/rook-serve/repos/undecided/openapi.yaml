openapi: 3.0.3
info: {title: A folder, version: "1"}
paths:
  /:
    get:
      responses:
        "200": {description: The list of files.}
