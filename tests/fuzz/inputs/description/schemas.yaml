openapi: 3.0.3
paths:
  /items:
    get:
      responses:
        2XX: {content: {"*/*": {schema: {items: {$ref: "#/x/Item"}, maxItems: 3}}}}
x:
  Book: &book {properties: {kind: {enum: [book], readOnly: true}}}
  Disc: {allOf: [*book, {additionalProperties: {pattern: ^a, nullable: true}}]}
  Item:
    oneOf: [{$ref: "#/x/Book"}, {$ref: "#/x/Disc"}]
    discriminator: {propertyName: kind, mapping: {disc: "#/x/Disc"}}
