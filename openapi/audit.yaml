openapi: 3.0.3
info: {title: "Bothy: audit logs", version: "1"}
paths:
  /projects/{project}/audit:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
    get:
      operationId: listAudit
      tags: [control]
      summary: Read a project's audit log
      description: >-
        For owners. It includes the logs of the project's repositories, and is a 503 if one of them cannot be read.
      parameters:
        - $ref: "#/components/parameters/AuditAction"
        - $ref: "#/components/parameters/AuditUser"
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: "One page, newest first."
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AuditPage"}
              example: {items: [{id: 7ff99e6b2f1c3bffk2hd8n4x, time: "2026-12-01T09:00:00Z", user: mira, token_id: t9fb3s, action: contract.change, repo: files, changes: [{field: max_deletes, from: "100", to: "500"}]}]}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "503": {$ref: "bothy.yaml#/components/responses/Unavailable"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /audit:
    get:
      operationId: listServerAudit
      tags: [control]
      summary: Read the server's audit log
      description: >-
        For administrators. It has what belongs to no project, such as users, their own tokens, and cells.
      parameters:
        - $ref: "#/components/parameters/AuditAction"
        - $ref: "#/components/parameters/AuditUser"
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: "One page, newest first."
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AuditPage"}
              example: {items: [{id: 7ff99e6b2f1c3bffk2hd8n4x, time: "2026-12-01T09:00:00Z", user: admin, token_id: t9fb3s, action: user.create, subject: mira, changes: []}]}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/audit:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: listRepoAudit
      tags: [history]
      summary: Read one repository's part of the audit log
      description: >-
        For owners, and never through an agent token.
      parameters:
        - $ref: "#/components/parameters/AuditAction"
        - $ref: "#/components/parameters/AuditUser"
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: "One page, newest first."
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AuditPage"}
              example: {items: [{id: 7ff99e6b2f1c3bffk2hd8n4x, time: "2026-12-01T09:00:00Z", user: mira, token_id: t9fb3s, action: contract.change, repo: files, changes: [{field: max_deletes, from: "100", to: "500"}]}]}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
components:
  parameters:
    AuditAction:
      name: action
      in: query
      description: Only this action, such as `member.add`, or this kind of action, such as `member`.
      schema: {type: string, maxLength: 100}
    AuditUser:
      {name: user, in: query, description: Only what this user and their agents did., schema: {type: string, maxLength: 100}}
  schemas:
    AuditEntry:
      type: object
      required: [id, time, user, action, changes]
      properties:
        id: {type: string}
        time: {type: string, format: date-time}
        user: {type: string, description: Who did it.}
        agent: {type: string}
        run: {type: string}
        token_id: {type: string, description: The token or session that they used.}
        action: {type: string, description: "`KIND.VERB`, such as `member.add` or `contract.change`. More may be added."}
        repo: {type: string, description: The repository that it was done in.}
        subject: {type: string, description: "What it was done to, such as a member's name or a token's id."}
        changes: {type: array, items: {$ref: "#/components/schemas/AuditChange"}}
    AuditChange:
      type: object
      description: A value is text. A number, a truth value or a list is given as its JSON.
      required: [field]
      properties:
        field: {type: string}
        from: {type: string, description: Absent if there was no value.}
        to: {type: string, description: Absent if there is no value now.}
    AuditPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}
        next: {type: string}
