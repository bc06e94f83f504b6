openapi: 3.0.3
info: {title: "Bothy: bookmarks", version: "1"}
paths:
  /projects/{project}/repos/{repo}/bookmark:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getBookmark
      tags: [control]
      summary: Say how far the caller has read a repository's history
      description: Each person has one bookmark in each repository. Agents have none.
      responses:
        "200": {$ref: "#/components/responses/CurrentBookmark"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
    put:
      operationId: setBookmark
      tags: [control]
      summary: Move the caller's bookmark
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SetBookmarkRequest"}
            example: {seen: 42}
      responses:
        "200": {$ref: "#/components/responses/CurrentBookmark"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
components:
  responses:
    CurrentBookmark:
      description: The bookmark. Its versions are absent until it is first set.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Bookmark"}
          example: {seen: 42, since: 37}
  schemas:
    Bookmark:
      type: object
      properties:
        seen: {type: integer, format: int64, description: The latest version that the person has looked at., x-go-type-skip-optional-pointer: false}
        since:
          type: integer
          format: int64
          description: What `seen` was before this visit. A visit ends half an hour after the bookmark was last set.
          x-go-type-skip-optional-pointer: false
        first_visit: {type: boolean}
    SetBookmarkRequest:
      type: object
      additionalProperties: false
      required: [seen]
      properties:
        seen: {type: integer, format: int64, minimum: 0}
        caught_up: {type: boolean, description: Moves `since` there too.}
