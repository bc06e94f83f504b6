paths:
  /repos/{project}/{repo}/tags:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: listTags
      tags: [history]
      summary: List the named versions
      description: >-
        All of them at once, the newest version first. Other routes take only numbers, so this is how a client resolves a name.
        A caller who may read only part of the repository sees none.
      parameters:
        - {name: name, in: query, description: "Only the tag of this name, in any letter case.", schema: {type: string}}
      responses:
        "200":
          description: The tags.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TagList"}
              example: {items: [{name: sent-to-client, version: 41, user: mira, time: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
    post:
      operationId: createTag
      tags: [history]
      summary: Name a version, and keep its content
      description: >-
        For callers who may write the whole repository. A tag never moves: asking for it again succeeds if the version is
        the same, and is otherwise `already_exists`. A repository may have 1,000.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CreateTagRequest"}
            example: {name: sent-to-client}
      responses:
        "201":
          description: The tag.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Tag"}
              example: {name: sent-to-client, version: 41, user: mira, time: "2026-12-01T09:00:00Z"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        "422": {$ref: "bothy.yaml#/components/responses/Refused"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
    delete:
      operationId: deleteTag
      tags: [history]
      summary: Delete a tag
      description: >-
        For owners, and for the user or the agent run that made it. If the version has been compacted and has no
        other tag, its content is then gone for good.
      parameters:
        - {name: name, in: query, required: true, schema: {type: string, minLength: 1}, example: sent-to-client}
      responses:
        "204":
          description: Deleted.
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
components:
  schemas:
    Tag:
      type: object
      description: A name for a version, with who gave it and when.
      required: [name, version, user, time]
      properties:
        name: {type: string}
        version: {type: integer, format: int64}
        user: {type: string}
        agent: {type: string}
        run: {type: string}
        time: {type: string, format: date-time}
        compacted: {type: boolean, description: "Compaction has passed the version, so only tags keep its content."}
    TagList:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Tag"}}
    CreateTagRequest:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name:
          type: string
          description: >-
            Up to 100 bytes: letters of any script, digits and `. _ - +`. It starts with a letter or digit, and is not a
            number such as `41` or `v41`. Letter case does not tell two tags apart.
        version: {type: integer, format: int64, minimum: 0, description: The head if absent., x-go-type-skip-optional-pointer: false}
