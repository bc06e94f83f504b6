paths:
  /repos/{project}/{repo}/purge:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getPurgeState
      tags: [history]
      summary: See whether the last purge has been erased from storage
      description: For owners, and never with an agent token.
      responses:
        "200":
          description: The state.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PurgeState"}
              example: {purges: 1, erasing: false}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
    post:
      operationId: purge
      tags: [history]
      summary: Remove files and texts from every version, for good
      description: >-
        For owners, and never with an agent token. Files are followed through their moves, and each text becomes `[purged]` in
        files, messages and paths. Versions keep their numbers and authors, but get new commit and tree ids. A new version with no
        changes records who purged and when. While a dry run lists `blockers`, the purge is a 422 with the rule `purge_incomplete`.
        A purge of texts reads every version of every file, so the reply can take minutes.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PurgeRequest"}
            example: {texts: [correct-horse-battery], dry_run: true}
      responses:
        "200":
          description: What a dry run found, or what has been purged and erased.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PurgeResult"}
              example: {dry_run: true, erased: false, removed: [], edited: [notes/setup.md], renamed: [], messages: 1, blockers: [], kept: [], unread: [], notes: []}
        "202":
          description: No version has the content any more, but storage still does. The server keeps trying, and `GET /purge` says when it is done.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PurgeResult"}
              example: {dry_run: false, erased: false, version: 42, removed: [scans/passport.pdf], edited: [], renamed: [], messages: 0, blockers: [], kept: [], unread: [], notes: []}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "422": {$ref: "bothy.yaml#/components/responses/Refused"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
components:
  schemas:
    PurgeRequest:
      type: object
      additionalProperties: false
      properties:
        paths: {type: array, maxItems: 1000, items: {type: string}, description: "Files and folders, by any name that they have had."}
        texts: {type: array, maxItems: 200, items: {type: string}, description: "Exact texts, each of 4 characters to 16 KiB."}
        keep: {type: array, maxItems: 1000, items: {type: string}, description: "Files and folders that stay although they would be `blockers`."}
        dry_run: {type: boolean}
    PurgeResult:
      type: object
      description: A path that has a text to purge is shown with `[purged]`, and can be named like that.
      required: [dry_run, erased, removed, edited, renamed, messages, blockers, kept, unread, notes]
      properties:
        dry_run: {type: boolean}
        version: {type: integer, format: int64, description: The version that records the purge.}
        erased: {type: boolean, description: Whether the content is gone from the server's storage too.}
        removed: {type: array, items: {type: string}, description: Every path that a purged file has had.}
        edited: {type: array, items: {type: string}, description: The files in which some version has a text replaced.}
        renamed: {type: array, items: {type: string}, description: The files whose paths have a text replaced.}
        messages: {type: integer, description: How many messages have a text replaced.}
        blockers: {type: array, items: {$ref: "#/components/schemas/PurgeFinding"}, description: "What would keep a copy. Each file must be in `paths` or in `keep`."}
        kept: {type: array, items: {$ref: "#/components/schemas/PurgeFinding"}, description: "The files that would be `blockers` but for `keep`."}
        unread: {type: array, items: {$ref: "#/components/schemas/PurgeFinding"}, description: The files that could not be searched in full. They stay.}
        notes: {type: array, items: {type: string}, description: Sentences that the owner must read.}
    PurgeFinding:
      type: object
      required: [reason, message]
      properties:
        path: {type: string}
        reason:
          type: string
          description: >-
            For a blocker `match`, `copy`, `may_be_moved`, `pending` or `tag`. For an unread file `encrypted`, `failed`, `unread_scans`,
            `truncated`, `binary`, `archive`, `missing` or `pending`.
        message: {type: string}
    PurgeState:
      type: object
      required: [purges, erasing]
      properties:
        purges: {type: integer, format: int64, description: How many the repository has had.}
        erasing: {type: boolean, description: Whether the server's storage may still hold what the last one removed.}
