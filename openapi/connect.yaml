openapi: 3.0.3
info: {title: "Bothy: connecting MCP clients, and links to files", version: "1"}
paths:
  /consents/preview:
    post:
      operationId: previewConsent
      tags: [control]
      summary: Say which application asks for access
      description: >-
        The consent page calls this for an OAuth authorization request. Applications do not: they begin at `/.well-known/oauth-protected-resource/mcp`.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PreviewConsentRequest"}
            example: {request: "response_type=code&client_id=…"}
      responses:
        "200":
          description: The application.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ConsentPreview"}
              example: {name: Chat, agent: chat, returns_to: chat.example, published_by: chat.example, deny_url: "https://chat.example/back?error=access_denied"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /consents:
    post:
      operationId: giveConsent
      tags: [control]
      summary: Let an application work in a project as an agent
      description: It makes an agent token, which only the application can use, and only at `/mcp`.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ConsentRequest"}
            example: {request: "response_type=code&client_id=…", project: acme, agent: chat, read_paths: [files/notes], ttl_seconds: 7776000}
      responses:
        "201":
          description: Where to send the browser.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Consent"}
              example: {url: "https://chat.example/back?code=bothy_…"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}/links:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
    post:
      operationId: createFileLink
      tags: [control]
      summary: Make a link that downloads or uploads one file
      description: >-
        Whoever has the link needs no token, and acts as the caller. It lasts 15 minutes, and ends with the caller's access.
        Download with `GET`. Upload the file's bytes with `PUT`, or open the link in a browser. An upload link writes once,
        and merges or conflicts as `PUT /file` does. A token keeps only its newest 100 links.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CreateFileLinkRequest"}
            example: {repo: files, path: reports/q3.pdf}
      responses:
        "201":
          description: The link.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FileLink"}
              example: {url: "https://bothy.example/transfer?key=bothy_…", expires_at: "2026-12-01T09:15:00Z"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
components:
  schemas:
    PreviewConsentRequest:
      type: object
      additionalProperties: false
      required: [request]
      properties:
        request: {type: string, maxLength: 16384, description: The query of the authorization request.}
    ConsentPreview:
      type: object
      required: [name, agent, returns_to, deny_url]
      properties:
        name: {type: string, description: What the application calls itself. Nothing verifies it.}
        agent: {type: string, description: A name to suggest for its agent.}
        returns_to: {type: string, description: "The host that will get the access or, for a program on the person's computer, its URL scheme."}
        is_local: {type: boolean, description: The access goes to a program on the person's computer.}
        published_by: {type: string, description: "The host of its metadata document, if it has one."}
        deny_url: {type: string, description: Where to send the browser if the person refuses.}
    ConsentRequest:
      type: object
      additionalProperties: false
      required: [request, project, agent, ttl_seconds]
      properties:
        request: {type: string, maxLength: 16384, description: The query of the authorization request.}
        project: {type: string}
        agent: {type: string}
        read_only: {type: boolean}
        read_paths: {type: array, maxItems: 32, items: {type: string}, description: "Each is `REPO` or `REPO/FOLDER`. With any, the agent can read and write nothing else."}
        ttl_seconds: {type: integer, format: int64, minimum: 1, maximum: 31536000}
    Consent:
      type: object
      required: [url]
      properties:
        url: {type: string}
    CreateFileLinkRequest:
      type: object
      additionalProperties: false
      required: [repo, path]
      properties:
        repo: {type: string}
        path: {type: string, maxLength: 4096}
        upload: {type: boolean}
        version: {type: integer, format: int64, minimum: 0, x-go-type-skip-optional-pointer: false, description: "The version to download, which is otherwise the head at that time. For an upload it is the base, without which an existing file is a conflict."}
        message: {type: string, maxLength: 1000, description: "For an upload, its message in the history."}
    FileLink:
      type: object
      required: [url, expires_at]
      properties:
        url: {type: string}
        expires_at: {type: string, format: date-time}
