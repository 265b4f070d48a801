openapi: 3.1.0
info:
  title: Drive
  version: 2.0.1
  description: >-
    Text documents in folders that can be shared with other users. A refusal has the body
    `{"error": "reason"}`.
security:
  - {bearer: []}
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
      operationId: signUp
      summary: Create a user
      description: >-
        Returns the bearer token for all other calls. Give the id to people who want to share
        a folder with you.
      security: []
      responses:
        '201':
          description: The new user.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: {type: string, format: uuid}
                  token: {type: string}
  /folders:
    post:
      operationId: createFolder
      summary: Create an empty folder
      responses:
        '201':
          description: The folder.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Folder'}
          links:
            Read:
              operationId: getFolder
              parameters: {folderId: $response.body#/id}
            Share:
              operationId: shareFolder
              parameters: {folderId: $response.body#/id}
            AddDocument:
              operationId: createDocument
              parameters: {folderId: $response.body#/id}
        '401': {description: The token is missing or unknown.}
  /folders/{folderId}:
    parameters:
      - name: folderId
        in: path
        required: true
        schema: {type: string, format: uuid}
    get:
      operationId: getFolder
      summary: Get a folder
      responses:
        '200':
          description: The folder.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Folder'}
        '403': {description: The caller is not the owner.}
        '404': {description: No such folder.}
    delete:
      operationId: deleteFolder
      summary: Delete a folder
      description: The folder must be empty. Documents in the trash do not count.
      responses:
        '200':
          description: The folder was deleted.
          content:
            application/json:
              schema: {type: object}
        '403': {description: The caller is not the owner.}
        '404': {description: No such folder.}
        '409': {description: The folder is not empty.}
  /folders/{folderId}/share:
    parameters:
      - name: folderId
        in: path
        required: true
        schema: {type: string, format: uuid}
    post:
      operationId: shareFolder
      summary: Add an editor
      description: >-
        An editor may append to the folder's documents. Everything else stays with the owner.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [user_id]
              properties:
                user_id: {type: string, format: uuid}
      responses:
        '200':
          description: The folder.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Folder'}
        '403': {description: The caller is not the owner.}
        '404': {description: No such folder or user.}
        '409': {description: The user has access already.}
  /folders/{folderId}/unshare:
    parameters:
      - name: folderId
        in: path
        required: true
        schema: {type: string, format: uuid}
    post:
      operationId: unshareFolder
      summary: Remove an editor
      description: The user loses access to the folder's documents.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [user_id]
              properties:
                user_id: {type: string, format: uuid}
      responses:
        '200':
          description: The folder.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Folder'}
        '403': {description: The caller is not the owner.}
        '404': {description: No such folder or user.}
        '409': {description: The folder is not shared with the user.}
  /folders/{folderId}/docs:
    parameters:
      - name: folderId
        in: path
        required: true
        schema: {type: string, format: uuid}
    post:
      operationId: createDocument
      summary: Create a document in a folder
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [content]
              properties:
                content: {type: string, minLength: 1}
      responses:
        '201':
          description: The document.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Document'}
          links:
            Read:
              operationId: getDocument
              parameters: {docId: $response.body#/id}
            Append:
              operationId: appendText
              parameters: {docId: $response.body#/id}
            Trash:
              operationId: trashDocument
              parameters: {docId: $response.body#/id}
        '403': {description: The caller is not the owner.}
        '422': {description: The content is empty.}
  /docs/{docId}:
    parameters:
      - name: docId
        in: path
        required: true
        schema: {type: string, format: uuid}
    get:
      operationId: getDocument
      summary: Get a document
      description: Counts as a view. Documents in the trash can still be read.
      responses:
        '200':
          description: The document.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Document'}
        '403': {description: The caller is not the owner.}
        '404': {description: No such document.}
    delete:
      operationId: deleteDocument
      summary: Delete a document for good
      description: Only a document in the trash can be deleted. This cannot be undone.
      responses:
        '200':
          description: The document was deleted.
          content:
            application/json:
              schema: {type: object}
        '403': {description: The caller is not the owner.}
        '404': {description: No such document.}
        '409': {description: The document is not in the trash.}
  /docs/{docId}/append:
    parameters:
      - name: docId
        in: path
        required: true
        schema: {type: string, format: uuid}
    post:
      operationId: appendText
      summary: Append text
      description: Open to the owner and to the editors of the document's folder.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties:
                text: {type: string, minLength: 1}
      responses:
        '200':
          description: The document, and who edited it.
          content:
            application/json:
              schema:
                allOf:
                  - {$ref: '#/components/schemas/Document'}
                  - type: object
                    properties:
                      edited_by: {type: string, format: uuid}
        '403': {description: The caller may not edit the document.}
        '409': {description: The document is in the trash.}
        '422': {description: The text is empty.}
  /docs/{docId}/tags:
    parameters:
      - name: docId
        in: path
        required: true
        schema: {type: string, format: uuid}
    post:
      operationId: tagDocument
      summary: Add a tag
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [tag]
              properties:
                tag: {type: string, minLength: 1, examples: [draft]}
      responses:
        '200':
          description: The document.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Document'}
        '403': {description: The caller is not the owner.}
        '409': {description: 'The document has that tag, or is in the trash.'}
        '422': {description: The tag is empty.}
  /docs/{docId}/copy:
    parameters:
      - name: docId
        in: path
        required: true
        schema: {type: string, format: uuid}
    post:
      operationId: copyDocument
      summary: Copy a document
      description: Creates a new document in the same folder, with the same content and tags.
      responses:
        '201':
          description: The copy.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Document'}
          links:
            Read:
              operationId: getDocument
              parameters: {docId: $response.body#/id}
        '403': {description: The caller is not the owner.}
        '409': {description: The document is in the trash.}
  /docs/{docId}/move:
    parameters:
      - name: docId
        in: path
        required: true
        schema: {type: string, format: uuid}
    post:
      operationId: moveDocument
      summary: Move a document
      description: Moves it to another of your folders, whose editors it then has.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [folder_id]
              properties:
                folder_id: {type: string, format: uuid}
      responses:
        '200':
          description: The document.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Document'}
        '403': {description: The caller is not the owner.}
        '409': {description: The document is in the trash.}
        '404': {description: No such document or folder.}
  /docs/{docId}/trash:
    parameters:
      - name: docId
        in: path
        required: true
        schema: {type: string, format: uuid}
    post:
      operationId: trashDocument
      summary: Move a document to the trash
      description: A document in the trash cannot be changed until it is restored.
      responses:
        '200':
          description: The document.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Document'}
        '403': {description: The caller is not the owner.}
        '409': {description: The document is in the trash.}
  /docs/{docId}/restore:
    parameters:
      - name: docId
        in: path
        required: true
        schema: {type: string, format: uuid}
    post:
      operationId: restoreDocument
      summary: Restore a document from the trash
      responses:
        '200':
          description: The document.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Document'}
        '403': {description: The caller is not the owner.}
        '409':
          description: The document is not in the trash, or its folder is gone.
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  schemas:
    Folder:
      type: object
      required: [id, editors, documents]
      properties:
        id: {type: string, format: uuid}
        editors:
          type: array
          description: The users that it is shared with.
          items: {type: string, format: uuid}
        documents:
          type: integer
          description: How many documents it holds, not counting the trash.
    Document:
      type: object
      required: [id, folder_id, content, tags, trashed, views, editors]
      properties:
        id: {type: string, format: uuid}
        folder_id: {type: string, format: uuid}
        content: {type: string}
        tags:
          type: array
          items: {type: string}
        trashed: {type: boolean}
        views: {type: integer}
        editors:
          type: array
          description: The owner and the folder's editors.
          items: {type: string, format: uuid}
