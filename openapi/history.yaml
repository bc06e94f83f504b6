openapi: 3.0.3
info: {title: "Bothy: history", version: "1"}
paths:
  /repos/{project}/{repo}/history:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: listHistory
      tags: [history]
      summary: List versions, newest first
      description: Compacted versions are listed too. Filters combine.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/Version"
        - name: since_version
          in: query
          description: Exclusive.
          schema: {type: integer, format: int64, minimum: 0}
        - name: since_time
          in: query
          description: Exclusive.
          schema: {type: string, format: date-time}
        - {name: path, in: query, description: "A folder, or a file, which is followed through moves. `changes` then lists only what matched.", schema: {type: string}}
        - {name: user, in: query, schema: {type: string}}
        - {name: agent, in: query, schema: {type: string}}
        - {name: run, in: query, schema: {type: string}}
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of versions.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/HistoryPage"}
              example:
                items:
                  - {version: 42, commit: 8f14e45fceea167a5a36dedd4bea2543c9f0f895, user: admin, agent: analyst, run: night-7, time: "2026-12-01T03:12:09Z", message: Add the Q3 summary, retained: true, changes: [{op: add, path: q3.md}]}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/runs:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: listRuns
      tags: [history]
      summary: Sum up history by run, newest first
      description: >-
        An item is all the versions of one agent's run, or a person's versions with less than an hour between them, which no
        other person's came between. Filters combine.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/Version"
        - {name: seen_version, in: query, description: "The versions after this one count as `unseen`.", schema: {type: integer, format: int64, minimum: 0}}
        - {name: since_time, in: query, description: Only runs that made a version after this., schema: {type: string, format: date-time}}
        - {name: user, in: query, schema: {type: string}}
        - {name: agent, in: query, schema: {type: string}}
        - {name: run, in: query, schema: {type: string}}
        - {name: details, in: query, description: "Add `files` and `latest` to each item, and `activity` to the page.", schema: {type: boolean}}
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of runs.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RunPage"}
              example:
                version: 302
                items:
                  - {user: admin, agent: analyst, run: night-7, versions: 260, first_version: 41, last_version: 302, time: "2026-12-01T03:12:09Z", retained: true}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/diff:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getDiff
      tags: [history]
      summary: Compare two versions
      description: Documents compare by their parsed text. A page also ends at about 4 MiB of patches.
      parameters:
        - name: from
          in: query
          description: The version before `to` if absent.
          schema: {type: integer, format: int64, minimum: 0}
        - name: to
          in: query
          description: The head if absent.
          schema: {type: integer, format: int64, minimum: 0}
        - $ref: "bothy.yaml#/components/parameters/Scope"
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of changed files, by path.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/DiffPage"}
              example:
                from: 41
                to: 42
                items:
                  - {op: modify, path: plan.md, kind: text, added: 1, removed: 1, patch: "@@ -1 +1 @@\n-[ ] Q3\n+[x] Q3\n"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/blame:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getBlame
      tags: [history]
      summary: Say who wrote each line, sentence and cell
      description: >-
        Follows moves. In prose, tables, data and logs, a sentence, cell, value or record keeps its author when it is
        moved, sorted or re-wrapped, and a line has the newest author of those on it. A workbook has a line for each
        cell, and a Word file or a presentation one for each paragraph. Other files are blamed by lines, and other documents by the
        lines of their parsed text. A page also ends at about 50,000 parts.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/File"
        - $ref: "bothy.yaml#/components/parameters/Version"
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of lines.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/BlamePage"}
              example:
                items:
                  - {line: 1, text: "[x] Q3", version: 42, user: admin, agent: analyst, run: night-7, time: "2026-12-01T03:12:09Z"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/restore:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    post:
      operationId: restore
      tags: [history]
      summary: Make files what they were, as a new version
      parameters:
        - $ref: "bothy.yaml#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RestoreRequest"}
            example: {version: 37, paths: [plan.md], dry_run: true}
      responses:
        "200": {$ref: "bothy.yaml#/components/responses/Written"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        "422": {$ref: "bothy.yaml#/components/responses/Refused"}
        "429": {$ref: "bothy.yaml#/components/responses/Overloaded"}
        "503": {$ref: "bothy.yaml#/components/responses/Unavailable"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/revert:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    post:
      operationId: revert
      tags: [history]
      summary: Take back one version and keep later edits
      parameters:
        - $ref: "bothy.yaml#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RevertRequest"}
            example: {version: 42}
      responses:
        "200": {$ref: "bothy.yaml#/components/responses/Written"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        "422": {$ref: "bothy.yaml#/components/responses/Refused"}
        "429": {$ref: "bothy.yaml#/components/responses/Overloaded"}
        "503": {$ref: "bothy.yaml#/components/responses/Unavailable"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/undo:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    post:
      operationId: undo
      tags: [history]
      summary: Take back one agent run and keep everyone's later edits
      description: A run that made no version in this repository is `not_found`.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/UndoRequest"}
            example: {run: night-7, dry_run: true}
      responses:
        "200": {$ref: "bothy.yaml#/components/responses/Written"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        "422": {$ref: "bothy.yaml#/components/responses/Refused"}
        "429": {$ref: "bothy.yaml#/components/responses/Overloaded"}
        "503": {$ref: "bothy.yaml#/components/responses/Unavailable"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/compaction:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getCompaction
      tags: [history]
      summary: Say how far back content reaches
      responses:
        "200": {$ref: "#/components/responses/CompactionState"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
    post:
      operationId: startCompaction
      tags: [history]
      summary: Fold what the contract lets go, in the background
      responses:
        "202": {$ref: "#/components/responses/CompactionState"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/events:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: streamEvents
      tags: [history]
      summary: Follow new versions
      description: >-
        Server-sent events, one per version, in order and without gaps. The id is the version and
        the data is a history item. A comment line comes at once, every 15 seconds and after a compaction. The stream
        ends when its credential does: reconnect with `Last-Event-ID`. An id with no data is not an
        event, but is the position to reconnect with. A stream that is opened without a position
        starts with such an id, the head's.
      parameters:
        - name: Last-Event-ID
          in: header
          description: Start after this version. Without it or `since_version`, start after the head.
          schema: {type: integer, format: int64, minimum: -1}
        - name: since_version
          in: query
          description: The same, for clients that cannot set the header, which wins.
          schema: {type: integer, format: int64, minimum: -1}
      responses:
        "200":
          description: The stream.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            text/event-stream:
              schema: {type: string}
              example: "id: 42\ndata: {\"version\":42,\"user\":\"admin\",…}\n\n"
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
components:
  responses:
    CompactionState:
      description: The state of compaction when the request arrived.
      headers:
        Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Compaction"}
          example: {needed: false, retained: 1042, oldest_version: 4000, oldest_time: "2026-10-02T08:00:00Z"}
  schemas:
    HistoryPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/HistoryItem"}}
        next: {type: string}
    HistoryItem:
      type: object
      required: [version, commit, user, time, message, changes, retained]
      properties:
        version: {type: integer, format: int64}
        commit: {type: string, description: "The current id or, once compacted away, the first one."}
        user: {type: string}
        user_id: {type: string, description: Absent in versions that the first release recorded.}
        agent: {type: string}
        run: {type: string}
        time: {type: string, format: date-time, description: When the server accepted it.}
        authored_at: {type: string, format: date-time, description: When imported work was first done., x-go-type-skip-optional-pointer: false}
        message: {type: string}
        changes: {type: array, items: {$ref: "bothy.yaml#/components/schemas/PathChange"}}
        partial:
          type: boolean
          description: The version changed files outside the caller's read paths. Those changes are left out, and `message` is only a summary of the others.
        retained: {type: boolean, description: "Whether its content can still be read, if only because it has a tag."}
        tags: {type: array, description: "The version's names, when the item was read.", items: {type: string}}
        undone_in:
          type: integer
          format: int64
          description: The undo or revert that took this version back, unless that has itself been taken back.
        partly_undone: {type: boolean, description: "The version in `undone_in` skipped some of this version's files."}
        purge: {type: boolean, description: "The version records that its author purged content from the earlier ones. It has no `changes`."}
        takes_back: {type: boolean, description: "This version is an undo or a revert, so it may have changed the `undone_in` of earlier ones. It may have no `changes`."}
    RunPage:
      type: object
      required: [version, items]
      properties:
        version: {type: integer, format: int64}
        items: {type: array, items: {$ref: "#/components/schemas/RunSummary"}}
        next: {type: string}
        unseen: {type: integer, description: The sum over all pages.}
        activity:
          type: array
          description: The versions of the last 31 days, for each quarter of an hour that has any, newest first.
          items: {$ref: "#/components/schemas/Activity"}
    RunSummary:
      type: object
      required: [user, versions, first_version, last_version, time, retained]
      properties:
        user: {type: string}
        agent: {type: string}
        run: {type: string}
        versions: {type: integer, description: How many it made.}
        unseen: {type: integer}
        first_version: {type: integer, format: int64}
        last_version: {type: integer, format: int64}
        time: {type: string, format: date-time, description: Of the last version.}
        retained: {type: boolean, description: "The version before its first has not been compacted, so it can be undone."}
        undone_in: {type: integer, format: int64, description: The last undo or revert that took any of its versions back.}
        partly_undone: {type: boolean, description: Some of its work still stands after that.}
        files: {type: integer, description: How many paths it changed.}
        more_files: {type: boolean, description: "The run is so long that `files` counts only its later versions."}
        latest:
          type: array
          description: Its last five versions, newest first.
          items: {$ref: "#/components/schemas/HistoryItem"}
    Activity:
      type: object
      required: [time, people, agents]
      properties:
        time: {type: string, format: date-time, description: When the quarter of an hour began.}
        people: {type: integer}
        agents: {type: integer}
    DiffPage:
      type: object
      required: [from, to, items]
      properties:
        from: {type: integer, format: int64, description: "-1 when version 0 is compared with nothing."}
        to: {type: integer, format: int64}
        items: {type: array, items: {$ref: "#/components/schemas/FileDiff"}}
        next: {type: string}
    FileDiff:
      type: object
      required: [op, path, kind, added, removed]
      properties:
        op: {type: string, description: "`add`, `modify`, `delete` or `move`."}
        path: {type: string}
        from: {type: string, description: Where a moved file was.}
        kind: {type: string, description: "`text`, `document` (compared by cells, paragraphs or slides, or else by parsed text) or `binary`."}
        added: {type: integer}
        removed: {type: integer}
        patch: {type: string, description: "Unified hunks, without file headers. A file that is neither UTF-8 nor UTF-16 is shown as Windows-1252."}
        changes:
          type: array
          description: What changed in a workbook, a Word file or a presentation. The patch shows the same, for people.
          items: {$ref: "#/components/schemas/DocumentChange"}
        words:
          type: array
          items: {$ref: "#/components/schemas/WordRange"}
          description: >-
            The words that changed where lines replaced other lines, in the patch's order. A word that only moved to
            another line is not among them. Lines that were only added or only removed have none.
        note:
          type: string
          description: >-
            What the patch does not show: why it is missing or cut, that its letters are a guess, or that the mode,
            the encoding, the byte order mark, line ends or the Unicode normal form changed.
    WordRange:
      type: object
      description: A part of one line of a patch. Offsets count Unicode code points, and the line's `+` or `-` is at 0.
      required: [line, start, end]
      properties:
        line: {type: integer, description: "Which line of the patch, from 0. Only LF ends a line."}
        start: {type: integer}
        end: {type: integer, description: The offset after the last character.}
    BlamePage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/BlameLine"}}
        next: {type: string}
    BlameLine:
      type: object
      required: [line, text, version, user, time]
      properties:
        line: {type: integer}
        text: {type: string}
        version: {type: integer, format: int64}
        user: {type: string}
        agent: {type: string}
        run: {type: string}
        time: {type: string, format: date-time}
        guessed: {type: boolean, description: "The file is not UTF-8, and the line has letters that are shown as Windows-1252."}
        or_earlier: {type: boolean, description: "The line may be older: the versions that would tell were compacted."}
        parts:
          type: array
          description: Who wrote what on the line, in order. It is absent if one version wrote all of it.
          items: {$ref: "#/components/schemas/BlamePart"}
    BlamePart:
      type: object
      description: >-
        What a line has of one sentence, cell or value, or of several neighbours that one version wrote.
        Offsets count Unicode code points in the line's `text`.
      required: [text, start, end, version, user, time]
      properties:
        text: {type: string, description: It is empty for an empty cell.}
        start: {type: integer}
        end: {type: integer, description: The offset after the last character.}
        version: {type: integer, format: int64}
        user: {type: string}
        agent: {type: string}
        run: {type: string}
        time: {type: string, format: date-time}
        or_earlier: {type: boolean, description: "The part may be older: the versions that would tell were compacted."}
    RestoreRequest:
      type: object
      additionalProperties: false
      required: [version]
      properties:
        version: {type: integer, format: int64, minimum: 0}
        paths:
          type: array
          description: Files or folders. Everything if absent.
          minItems: 1
          maxItems: 10000
          items: {type: string}
        base:
          type: integer
          format: int64
          minimum: 0
          description: The head that a preview showed. A restored path that changed since is a conflict.
          x-go-type-skip-optional-pointer: false
        message: {type: string, maxLength: 65536}
        follow_moves:
          type: boolean
          description: >-
            A file in `paths` that has been moved since `version` gets its old content where it is now. It may be named by either path.
        allow_mass_delete: {type: boolean}
        dry_run: {type: boolean}
        diffs: {type: boolean, description: "Has a dry run show what would change in each file."}
        diffs_after: {type: string, description: "The path of the last of the `diffs` so far, to get the next ones."}
    RevertRequest:
      type: object
      additionalProperties: false
      required: [version]
      properties:
        version: {type: integer, format: int64, minimum: 1}
        base:
          type: integer
          format: int64
          minimum: 0
          description: >-
            The head that a preview showed. If the outcome would now differ from that preview's, the reply is
            `stale_base` with a fresh `preview`.
          x-go-type-skip-optional-pointer: false
        message: {type: string, maxLength: 65536}
        skip_conflicts: {type: boolean}
        dry_run: {type: boolean}
        diffs: {type: boolean, description: "Has a dry run show what would change in each file."}
        diffs_after: {type: string, description: "The path of the last of the `diffs` so far, to get the next ones."}
    UndoRequest:
      type: object
      additionalProperties: false
      required: [run]
      properties:
        run: {type: string, minLength: 1}
        user: {type: string, description: Whose run. It is needed only if several users have given a run this id.}
        agent: {type: string, description: Which agent's run. It is needed only if several agents have given a run this id.}
        base:
          type: integer
          format: int64
          minimum: 0
          description: >-
            The head that a preview showed. If the outcome would now differ from that preview's, the reply is
            `stale_base` with a fresh `preview`.
          x-go-type-skip-optional-pointer: false
        message: {type: string, maxLength: 65536}
        skip_conflicts: {type: boolean}
        dry_run: {type: boolean}
        diffs: {type: boolean, description: "Has a dry run show what would change in each file."}
        diffs_after: {type: string, description: "The path of the last of the `diffs` so far, to get the next ones."}
    Compaction:
      type: object
      required: [needed, retained, oldest_version, oldest_time]
      properties:
        needed: {type: boolean}
        retained: {type: integer, format: int64, description: How many versions can still be read.}
        oldest_version: {type: integer, format: int64}
        oldest_time: {type: string, format: date-time}
