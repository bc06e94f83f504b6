# The root of the spec: what every route shares. The routes are in the files
# beside it, and `make generate` joins them into gen/spec/openapi.yaml.
openapi: 3.0.3
info:
  title: Bothy
  version: "1"
  description: |
    Shared workspaces for people and AI agents.

    A repository's history is one line, and a **version** is a commit's number on it.
    Commit ids change on compaction, so cite versions. Lists are paged by `limit` and
    `cursor`, and a cursor pins its version. Errors are RFC 9457 problems with a stable `code`.

    Git and Git LFS use their standard protocols at `/git/{project}/{repo}.git`, with a
    token or credential as the Basic password.
servers:
  - url: /api/v1
security:
  - bearer: []
tags:
  - {name: control, description: "Users, projects, members, tokens and cells."}
  - {name: files, description: "Reading and writing a repository."}
  - {name: history, description: "Who changed what, and undoing it."}
  - {name: documents, description: "Parsed text, search and explore."}
paths: {}
components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: A user or agent token. Routes of a repository also take a credential from `locate`.
  parameters:
    ProjectName:
      {name: project, in: path, required: true, schema: {type: string}, example: acme}
    RepoName:
      {name: repo, in: path, required: true, schema: {type: string}, example: files}
    Version:
      name: version
      in: query
      description: The head if absent.
      schema: {type: integer, format: int64, minimum: 0}
    File:
      {name: path, in: query, required: true, schema: {type: string, minLength: 1}, example: notes/plan.md}
    Scope:
      {name: path, in: query, description: Only this file or folder., schema: {type: string}, example: notes}
    Limit:
      {name: limit, in: query, description: 100 if absent., schema: {type: integer, minimum: 1, maximum: 1000}}
    Cursor:
      {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        Makes a resend return the first result, for a day. It is scoped to repository and
        user. The same key with another request is a 422. A refusal is not remembered.
      schema: {type: string, minLength: 1, maxLength: 255}
  headers:
    Version:
      description: The version that was read.
      required: true
      schema: {type: integer, format: int64}
    RetryAfter:
      description: Seconds to wait before trying again.
      schema: {type: integer}
  responses:
    Written:
      description: The write is durable, or changed nothing.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/WriteResult"}
          example: {version: 42, commit: 8f14e45fceea167a5a36dedd4bea2543c9f0f895, tree: c9f0f895fb98ab9159f51fd0297e236d45c48cce, changed: true, merged: [log.md]}
    InvalidRequest:
      description: "`invalid_request`."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example: {status: 400, title: Bad Request, code: invalid_request, detail: "changes[0]: a move needs \"to\"", hint: See /openapi.yaml.}
    Unauthorized:
      description: "`unauthorized`: the token is missing, unknown, expired or revoked."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example: {status: 401, title: Unauthorized, code: unauthorized, detail: the token has expired, hint: Ask for a new token.}
    Forbidden:
      description: "`forbidden`, a write outside `write_paths` or `read_paths` included."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example: {status: 403, title: Forbidden, code: forbidden, detail: this token may not write "plan.md", hint: "Write only within: notes."}
    NotFound:
      description: "`not_found`, also for a project that the token cannot see."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example: {status: 404, title: Not Found, code: not_found, detail: there is no "plan.md" at version 41, hint: List the folder to see what is there.}
    Conflict:
      description: "`stale_base`, `conflict`, `base_compacted`, `history_changed`, `already_exists` or `not_ready`."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example:
            status: 409
            title: Conflict
            code: stale_base
            detail: the base is version 41, but the head is version 42
            hint: Send it again with on_stale "replay", or redo the work on the head.
            head: {version: 42, commit: 8f14e45fceea167a5a36dedd4bea2543c9f0f895, tree: c9f0f895fb98ab9159f51fd0297e236d45c48cce}
            changed_paths: [log.md]
    VersionCompacted:
      description: "`version_compacted`: the content of that version was folded away."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example: {status: 410, title: Gone, code: version_compacted, detail: version 3 was compacted; the oldest version still there is 4000, hint: Use version 4000 or later., oldest_version: 4000}
    TooLarge:
      description: "`too_large`."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example: {status: 413, title: Request Entity Too Large, code: too_large, detail: the request is larger than 64 MiB, hint: Send large files through LFS or PUT /file.}
    Refused:
      description: "`contract_violation` or `idempotency_key_reused`."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example:
            status: 422
            title: Unprocessable Entity
            code: contract_violation
            detail: '"Plan.md" differs from "plan.md" only in letter case or Unicode form'
            hint: Use the existing name, or choose another.
            violations:
              - {rule: name_collision, path: Plan.md, message: '"Plan.md" differs from "plan.md" only in letter case or Unicode form', fix: "Use the existing name, or choose another."}
    Overloaded:
      description: "`overloaded`. Nothing was changed."
      headers:
        Retry-After: {$ref: "#/components/headers/RetryAfter"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example: {status: 429, title: Too Many Requests, code: overloaded, detail: too many writes are waiting on this repository, hint: Try again shortly.}
    Unavailable:
      description: >-
        `unavailable` (nothing was changed) or `outcome_unknown` (the write may have landed:
        resend it with the same `Idempotency-Key`).
      headers:
        Retry-After: {$ref: "#/components/headers/RetryAfter"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example: {status: 503, title: Service Unavailable, code: unavailable, detail: the ledger is not answering, hint: Nothing was changed. Try again shortly.}
    OtherProblem:
      description: Any route may also give `invalid_request`, `overloaded`, `unavailable` or `internal`. A request whose address and headers are over 64 KiB gets a 431 in plain text.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
  schemas:
    Problem:
      type: object
      required: [status, title, code, detail, hint]
      properties:
        status: {type: integer}
        title: {type: string}
        code: {type: string, description: "Stable. Each response lists its codes, and more may be added."}
        detail: {type: string, description: The cause.}
        hint: {type: string, description: "The next step, in the API's terms. A client can word its own from the other members."}
        head:
          allOf: [{$ref: "#/components/schemas/Head"}]
          description: With `stale_base`, `conflict`, `base_compacted` and `history_changed`.
          x-go-type-skip-optional-pointer: false
        changed_paths:
          type: array
          description: With `stale_base`, the first 1,000 paths changed since the base.
          items: {type: string}
        conflicts: {type: array, items: {$ref: "#/components/schemas/PathConflict"}}
        violations: {type: array, items: {$ref: "#/components/schemas/Violation"}}
        oldest_version:
          type: integer
          format: int64
          description: With `base_compacted` and `version_compacted`.
        users:
          type: array
          description: With `invalid_request` from an undo, the users who each have a run with that id.
          items: {type: string}
        agents:
          type: array
          description: With `invalid_request` from an undo, the agents that each have a run with that id.
          items: {type: string}
        preview:
          allOf: [{$ref: "#/components/schemas/WriteResult"}]
          description: With `stale_base` from an undo or a revert, what a dry run gives now.
          x-go-type-skip-optional-pointer: false
        missing:
          type: string
          description: "With `not_found`, what is not there, if it is a `project`, `repo`, `member` or `cell`. More may be added."
        undelete_until:
          type: string
          format: date-time
          description: With a `missing` repository that was deleted, how long an owner can bring it back.
          x-go-type-skip-optional-pointer: false
        see_spec:
          type: boolean
          description: The hint only refers to this document, so it is of no use to someone who does not write requests.
    Head:
      type: object
      required: [version, commit, tree]
      properties:
        version: {type: integer, format: int64}
        commit: {type: string}
        tree: {type: string, description: "A caller with `read_paths` gets ids that are not Git's, and that hold only for those paths."}
        read_paths:
          type: array
          description: From `GET /head`, the files and folders that the caller may read, unless that is all of them.
          items: {type: string}
    Usage:
      type: object
      required: [files, tree_bytes, lfs_bytes, stored_bytes]
      properties:
        files: {type: integer, format: int64}
        tree_bytes: {type: integer, format: int64}
        lfs_bytes: {type: integer, format: int64}
        stored_bytes: {type: integer, format: int64, description: "Git objects, LFS objects and the journal, for all of the history. The other fields count the head."}
    NewToken:
      type: object
      required: [id, token]
      properties:
        id: {type: string}
        token: {type: string}
        run: {type: string}
        expires_at: {type: string, format: date-time, x-go-type-skip-optional-pointer: false}
    Author:
      type: object
      description: The authenticated writer of a version.
      required: [version, user, time]
      properties:
        version: {type: integer, format: int64}
        user: {type: string}
        agent: {type: string}
        run: {type: string}
        time: {type: string, format: date-time}
    PathConflict:
      type: object
      required: [path, reason, message, mine, theirs]
      properties:
        path: {type: string}
        reason:
          type: string
          description: >-
            `both_edited`, `both_added`, `binary`, `invalid_json`, `edit_delete`, `file_folder`,
            `exists`, `missing`, `no_base`, `no_match` (an edit's `old`), `not_in_base` (only the head has it),
            `read_changed`, `too_large`,
            `invalid_result` (the merged file would not read as both sides meant), `ambiguous` (repeated text
            allows more than one result), `encoding`, or `out_of_reach` (text to undo has gone to another file).
            More may be added.
        message: {type: string, description: "What is in conflict. It names the path."}
        mine: {$ref: "#/components/schemas/ConflictSide"}
        theirs: {$ref: "#/components/schemas/ConflictSide"}
        changed_by:
          allOf: [{$ref: "#/components/schemas/Author"}]
          description: Who wrote the head's side of the first of `places` or, without those, who last changed the file.
          x-go-type-skip-optional-pointer: false
        base:
          allOf: [{$ref: "#/components/schemas/ConflictSide"}]
          description: What both sides started from, if they changed one text file.
          x-go-type-skip-optional-pointer: false
        places:
          type: array
          description: The first 20 sentences, cells, values or runs of lines that are in conflict, or the first 200 in an Office file.
          items: {$ref: "#/components/schemas/ConflictPlace"}
        more_places: {type: integer, description: How many places are not listed.}
        merged_mine:
          type: string
          description: >-
            The file with everything else merged, and `mine` at each place. To choose that side, `put` this text with
            the head as the base. It has the same limits as a side's `text`.
          x-go-type-skip-optional-pointer: false
        merged_theirs:
          type: string
          description: The same, with `theirs` at each place.
          x-go-type-skip-optional-pointer: false
    ConflictPlace:
      type: object
      description: A text is empty where its side has nothing, and is cut at 4 KiB.
      required: [line, base, mine, theirs]
      properties:
        id: {type: string, description: "The place's name in `choices`. It changes if any of the three texts does. It is absent if choices cannot settle the file: a text is cut, or the edits clash as a whole."}
        line: {type: integer, description: "The place's line in the head's file. In an Office file it is the row or paragraph, or 0."}
        within: {type: string, description: "The headings, keys, row id or column that lead to the place, joined by ` > `."}
        base: {type: string}
        mine: {type: string}
        theirs: {type: string}
        changed_by:
          allOf: [{$ref: "#/components/schemas/Author"}]
          description: Who wrote `theirs`.
          x-go-type-skip-optional-pointer: false
    LeftInPlace:
      type: object
      required: [path, text]
      properties:
        path: {type: string}
        text: {type: string, description: "The heading, header row or key."}
    ConflictSide:
      type: object
      description: "`mine` is what the write wanted, and `theirs` is what the head has."
      required: [exists]
      properties:
        exists: {type: boolean}
        size: {type: integer, format: int64}
        sha256: {type: string, description: Of a file in LFS.}
        text:
          type: string
          description: UTF-8 text of up to 64 KiB, for the first 20 conflicts. `GET /file` has the rest.
          x-go-type-skip-optional-pointer: false
    Violation:
      type: object
      required: [rule, message, fix]
      properties:
        rule: {type: string, description: "A contract field such as `max_deletes`, or a fixed rule such as `path` or `secret`."}
        path: {type: string}
        path_sha256: {type: string, description: "The path's SHA-256 in hex, in place of a `path` that would repeat a secret."}
        oid: {type: string, description: "The SHA-256 of an upload that was refused, which has no path yet."}
        line: {type: integer, description: "Where a secret is, in the file as it would have landed or in the message."}
        commit: {type: string, description: The pushed commit that broke the rule.}
        message: {type: string, description: "What is wrong. It names the path, if there is one."}
        fix: {type: string, description: "What to do about it, in the API's terms."}
        remedy:
          type: string
          description: >-
            The fix as a code, where each client has its own way to carry it out: `allow_mass_delete`, `allow_secret` (name the path in
            the contract's `allow_secrets`), `raise_limit` (the one that
            `rule` names), `store_in_lfs`, `track_in_lfs` (name the path in `.gitattributes`) or `upload_object`. More may be added.
    PathChange:
      type: object
      required: [op, path]
      properties:
        op: {type: string, description: "`add`, `modify`, `delete` or `move`."}
        path: {type: string}
        from: {type: string, description: Where a moved file was.}
    WriteResult:
      type: object
      required: [version, commit, tree, changed, merged]
      properties:
        version: {type: integer, format: int64, description: "The new version, or the head if nothing changed."}
        commit: {type: string}
        tree: {type: string}
        changed: {type: boolean, description: "Whether any file changed or, in a dry run, would. If none did, no version was made, except to record an undo or a revert."}
        merged:
          type: array
          description: Paths whose result also holds someone else's change.
          items: {type: string}
        kept_both:
          type: array
          description: Paths in which you and someone else inserted at the same place. Both insertions were kept, theirs first.
          items: {type: string}
        left_in_place:
          type: array
          description: What an undo or a revert did not remove, because someone else has written under it.
          items: {$ref: "#/components/schemas/LeftInPlace"}
        verbatim:
          type: boolean
          description: >-
            The new version is the submit's `base` with exactly its changes, so its author need fetch nothing: no version came
            between, nothing was moved to LFS, and no `.gitattributes` changed. A resend may leave it out.
        compaction_needed: {type: boolean, description: "What `GET /compaction` would say."}
        dry_run: {type: boolean}
        changes:
          type: array
          description: What a restore, revert or undo changed, or what any dry run would change.
          items: {$ref: "#/components/schemas/PathChange"}
        skipped:
          type: array
          description: What `skip_conflicts` left as it is.
          items: {$ref: "#/components/schemas/PathConflict"}
        diffs:
          type: array
          description: If a dry run asked for them, the next 20 of `changes` as `GET /diff` would show them afterwards.
          items: {$ref: "#/components/schemas/FileDiff"}
