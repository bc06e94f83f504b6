openapi: 3.0.3
info: {title: "Bothy: files", version: "1"}
paths:
  /repos/{project}/{repo}/head:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getHead
      tags: [files]
      summary: Read the head
      responses:
        "200":
          description: The latest version.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "bothy.yaml#/components/schemas/Head"}
              example: {version: 41, commit: 8f14e45fceea167a5a36dedd4bea2543c9f0f895, tree: c9f0f895fb98ab9159f51fd0297e236d45c48cce}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/submit:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    post:
      operationId: submit
      tags: [files]
      summary: Land changes as one version
      description: All changes land or none do. The body may be up to 64 MiB.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Submission"}
            example:
              base: 41
              message: Add the Q3 summary
              on_stale: replay
              reads: [data/q3.csv]
              changes:
                - {op: put, path: q3.md, text: "# Q3\n"}
                - {op: append, path: log.md, text: "- Summarised Q3\n"}
                - {op: edit, path: plan.md, old: "[ ] Q3", new: "[x] Q3"}
                - {op: move, path: a.md, to: b.md}
                - {op: delete, path: old.md}
      responses:
        "200": {$ref: "bothy.yaml#/components/responses/Written"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        "413": {$ref: "bothy.yaml#/components/responses/TooLarge"}
        "422": {$ref: "bothy.yaml#/components/responses/Refused"}
        "429": {$ref: "bothy.yaml#/components/responses/Overloaded"}
        "503": {$ref: "bothy.yaml#/components/responses/Unavailable"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/outcome:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getOutcome
      tags: [files]
      summary: Learn whether a write landed
      description: >-
        Finds a write by its `Idempotency-Key`, however long ago it was sent. If a key was used again after a day, the
        newest write counts. A write that changed nothing is remembered only for a day, and only for its own user.
      parameters:
        - {name: key, in: query, required: true, schema: {type: string, minLength: 1, maxLength: 255}, example: plan-1}
        - {name: since_version, in: query, description: "Only versions after this one, such as the write's base.", schema: {type: integer, format: int64, minimum: 0}}
        - {name: any_user, in: query, description: "Also find other users' writes. Use it only with random keys, since two users may choose the same one.", schema: {type: boolean}}
      responses:
        "200":
          description: What became of the write so far. One that is still on its way may yet land, so resend with the same key.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Outcome"}
              example: {status: not_landed}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/file:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getFile
      tags: [files]
      summary: Read a file's real bytes
      parameters:
        - $ref: "bothy.yaml#/components/parameters/File"
        - $ref: "bothy.yaml#/components/parameters/Version"
        - name: direct
          in: query
          description: >-
            Let the redirect for a large file lead straight to S3, if the server has it. Follow that redirect yourself: take
            `Bothy-Version` from it, because S3's reply has none, and do not send `Authorization`, which S3 refuses.
          schema: {type: boolean}
      responses:
        "200":
          description: The content. A link gives its target.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        "307":
          description: >-
            The file is in LFS. The link is short-lived and needs no credential. Without `direct`, it leads to the
            repository's own server, which ignores `Authorization` there and repeats `Bothy-Version`.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
            Location: {required: true, schema: {type: string}}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
    put:
      operationId: putFile
      tags: [files]
      summary: Write one file from a stream
      description: A submit of one `put`, of any size that the contract allows.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/File"
        - name: sha256
          in: query
          description: The content's SHA-256, in lower-case hex. The write is refused if what arrives has another.
          schema: {type: string, pattern: "^[0-9a-f]{64}$"}
        - name: base
          in: query
          description: The version that was read. Without it, an existing file is a conflict.
          schema: {type: integer, format: int64, minimum: 0}
        - {name: message, in: query, schema: {type: string, maxLength: 65536}}
        - {name: on_stale, in: query, schema: {$ref: "#/components/schemas/OnStale"}}
        - name: reads
          in: query
          description: Files or folders that the work relied on. A change to one since `base` is a conflict.
          schema: {type: array, maxItems: 100, items: {type: string, minLength: 1}}
        - $ref: "bothy.yaml#/components/parameters/IdempotencyKey"
      requestBody:
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
      responses:
        "200": {$ref: "bothy.yaml#/components/responses/Written"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        "413": {$ref: "bothy.yaml#/components/responses/TooLarge"}
        "422": {$ref: "bothy.yaml#/components/responses/Refused"}
        "429": {$ref: "bothy.yaml#/components/responses/Overloaded"}
        "503": {$ref: "bothy.yaml#/components/responses/Unavailable"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/tree:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: listTree
      tags: [files]
      summary: List a folder
      description: In Git's order, unless `sorted` is set. A `path` that names a file lists that file.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/Scope"
        - $ref: "bothy.yaml#/components/parameters/Version"
        - {name: recursive, in: query, description: "List every file below, and no folders.", schema: {type: boolean}}
        - name: sorted
          in: query
          description: List a folder as people expect, with its folders first and "Invoice 2" before "Invoice 10". It does not go with `recursive`.
          schema: {type: boolean}
        - {name: match, in: query, description: "With `sorted`, only the names that hold all these words, in any letter case.", schema: {type: string, maxLength: 300}}
        - {name: authors, in: query, description: Add `changed_by` to each item., schema: {type: boolean}}
        - {name: hashes, in: query, description: Give `sha256` for the files outside LFS too., schema: {type: boolean}}
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of entries.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TreePage"}
              example:
                items:
                  - {path: notes, type: dir, size: 0, lfs: false}
                  - {path: plan.md, type: file, size: 312, lfs: false}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/archive:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getArchive
      tags: [files]
      summary: Download a folder as a zip
      description: It holds the real bytes of large files too. Its names start below the folder.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/Scope"
        - $ref: "bothy.yaml#/components/parameters/Version"
        - name: only
          in: query
          description: The names of the folder's files and folders to take. All of them if absent.
          schema: {type: array, maxItems: 1000, items: {type: string, minLength: 1}}
      responses:
        "200":
          description: The zip.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/zip:
              schema: {type: string, format: binary}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/snapshot:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getSnapshot
      tags: [files]
      summary: Stream a version, or its difference from another
      description: |
        A Zstandard stream of JSON lines: a header, then for each file a line and `size` bytes,
        then `{"end":true}`. Deletions come first. Large files are LFS pointers. `from` may be a
        compacted version, in which case every path touched since is sent, changed or not.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/Version"
        - name: from
          in: query
          description: Send only what differs from this version.
          schema: {type: integer, format: int64, minimum: 0}
        - name: path
          in: query
          description: Only these folders or files, and the `.gitignore` files above them.
          schema: {type: array, maxItems: 100, items: {type: string}}
        - {name: repo_id, in: query, description: "Gives `history_changed` if the name now means another repository.", schema: {type: string}}
        - name: splices
          in: query
          description: >-
            With `from`, a long file may be sent as the part that changed. Its line then has `keep`, whose `start` and `end` count
            the bytes that stay at each end of the file in version `from`. Its `blob` is the id of the whole new file.
          schema: {type: boolean}
        - {name: from_tree, in: query, description: "Gives `history_changed` if version `from` has another tree.", schema: {type: string}}
      responses:
        "200":
          description: The stream.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/vnd.bothy.snapshot:
              schema: {type: string, format: binary}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/contract:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getContract
      tags: [files]
      summary: Read the contract and current usage
      responses:
        "200": {$ref: "#/components/responses/CurrentContract"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
    patch:
      operationId: patchContract
      tags: [files]
      summary: Change the contract
      description: For owners, and never through an agent token. It binds later writes only.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ContractPatch"}
            example: {max_deletes: 500, keep_hours: 168}
      responses:
        "200": {$ref: "#/components/responses/CurrentContract"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/lfs/batch:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    post:
      operationId: lfsBatch
      tags: [files]
      summary: Get links to upload or download large files
      description: >-
        The Git LFS batch API, which is also at `/git/{project}/{repo}.git/info/lfs/objects/batch`.
        An upload that is already stored gets no action. Submit an uploaded object within a day.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LfsBatchRequest"}
            example:
              operation: upload
              objects: [{oid: 2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824, size: 5}]
      responses:
        "200":
          description: A link or an error for each object, in the order asked.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LfsBatchReply"}
              example:
                transfer: basic
                objects:
                  - oid: 2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824
                    size: 5
                    authenticated: true
                    actions: {upload: {href: "http://127.0.0.1:7420/blobs/…", expires_in: 900}}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "503": {$ref: "bothy.yaml#/components/responses/Unavailable"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
components:
  responses:
    CurrentContract:
      description: The contract.
      headers:
        Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Contract"}
          example:
            text_only: false
            max_inline_bytes: 4194304
            max_file_bytes: 5000000000
            max_files: 200000
            max_tree_bytes: 2147483648
            max_lfs_bytes: 214748364800
            max_stored_bytes: 1099511627776
            max_run_bytes: 53687091200
            max_deletes: 100
            keep_both: ["*.md", "*.txt", "*.log", "*.jsonl"]
            compact_after: 5000
            keep_commits: 1000
            keep_hours: 720
            usage: {files: 12, tree_bytes: 48210, lfs_bytes: 9000000, stored_bytes: 27400000}
  schemas:
    Outcome:
      type: object
      required: [status]
      properties:
        status:
          type: string
          enum: [landed, not_landed, unknown]
          description: >-
            `landed` comes with the write's `result`, which after a day lists no merged files. `unknown` needs `any_user`: some
            of the versions are from a release that did not record user ids, so their keys cannot be compared.
        result: {$ref: "bothy.yaml#/components/schemas/WriteResult"}
    OnStale:
      type: string
      description: >-
        What to do when the base is not the head. `reject`, the default, gives `stale_base`.
        `replay` applies untouched paths and merges text, so that only a true conflict returns.
      enum: [reject, replay]
    Submission:
      type: object
      additionalProperties: false
      required: [changes]
      properties:
        base:
          type: integer
          format: int64
          minimum: 0
          description: >-
            The version that was read. Without one, changes apply to the head, where a `put` over
            an existing file, or a `delete`, is a `conflict`.
          x-go-type-skip-optional-pointer: false
        message: {type: string, maxLength: 65536}
        on_stale: {$ref: "#/components/schemas/OnStale"}
        reads:
          type: array
          description: Files or folders that the work relied on. A change to one since `base` is a conflict.
          maxItems: 10000
          items: {type: string}
        changes:
          type: array
          description: Applied in order.
          maxItems: 200000
          items: {$ref: "#/components/schemas/Change"}
        allow_mass_delete: {type: boolean}
        dry_run:
          type: boolean
          description: >-
            Checks the changes and answers as a real submit would, but stores nothing. LFS objects need not have been
            uploaded, and the `Idempotency-Key` is ignored.
        repo_id: {type: string, description: "Gives `history_changed` if the name now means another repository."}
        base_tree: {type: string, description: "Gives `history_changed` if version `base` has another tree."}
        authored_at:
          type: string
          format: date-time
          description: When imported work was first done. History's `time` is always the server's.
          x-go-type-skip-optional-pointer: false
    Change:
      type: object
      description: |
        - `put` takes one of `text`, `base64` and `lfs`, and optionally `mode`. With `keep`, it sends only the part that changed.
        - `append` takes `text` or `base64`, and creates a missing file. `text` starts on a line of its own, and `base64` is added byte for byte.
        - `edit` replaces `old`, which must occur once, with `new`. Line ends and Unicode normal form do not count in finding it.
          With a `base`, it edits that version's text, and the result is merged as a `put` is.
          In a Word file it replaces visible text, and keeps the formatting.
        - `set_cells` takes `cells`, and sets them in a workbook. With a `base`, it sets them in that version, and the result is merged
          as a `put` is. Without one, it may fill only empty cells.
        - `move` takes `to`, moves a file or a folder, and never overwrites.
        - `delete` removes a file or a folder.

        An append's `text` and an edit's `new` take the file's line ends and normal form. In a file that is not UTF-8,
        they and `old` must be ASCII, or the change breaks the rule `encoding`.
      additionalProperties: false
      required: [op, path]
      properties:
        op: {type: string, enum: [put, append, edit, set_cells, move, delete]}
        path: {type: string}
        base:
          type: integer
          format: int64
          minimum: 0
          description: The version that this path was read at, if not the submit's.
          x-go-type-skip-optional-pointer: false
        text: {type: string, x-go-type-skip-optional-pointer: false}
        base64: {type: string, format: byte, x-go-type-skip-optional-pointer: false}
        lfs:
          allOf: [{$ref: "#/components/schemas/LfsObject"}]
          x-go-type-skip-optional-pointer: false
        mode: {type: string, description: "If absent, a file keeps its mode. A link's content is its target.", enum: [file, executable, symlink]}
        keep:
          allOf: [{$ref: "#/components/schemas/Keep"}]
          x-go-type-skip-optional-pointer: false
        base_text:
          type: string
          description: >-
            The text that a `put` started from, if that is not the file at its `base`. After a put that was `merged`, its author has
            not seen the result. To write again without reading, send that put's text here, and the version that it made as `base`.
          x-go-type-skip-optional-pointer: false
        in_place: {type: boolean, description: "Makes a `put` a conflict if someone has moved the file since `base`. Otherwise the put follows the file."}
        old: {type: string}
        new: {type: string, x-go-type-skip-optional-pointer: false}
        to: {type: string}
        cells:
          type: array
          minItems: 1
          maxItems: 100000
          items: {$ref: "#/components/schemas/CellEdit"}
        choices: {$ref: "#/components/schemas/Choices"}
    Keep:
      type: object
      description: |
        Makes a `put` short. The new file is the first `start` bytes of the file at the `base`, then the put's `text` or `base64`,
        then the last `end` bytes of the file at the `base`. It lands or merges exactly as a put of that whole file does.
        The file at the `base` must not be in LFS.
      additionalProperties: false
      required: [sha256]
      properties:
        start: {type: integer, format: int64, minimum: 0}
        end: {type: integer, format: int64, minimum: 0}
        sha256: {type: string, description: "Of the whole new file, in lower-case hex. The submit is refused if the result has another."}
    TreePage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/TreeItem"}}
        next: {type: string}
        total: {type: integer, description: "With `sorted`, the number of items on all pages."}
    TreeItem:
      type: object
      required: [path, type, size, lfs]
      properties:
        path: {type: string}
        type: {type: string, description: "`file`, `dir` or `symlink`."}
        size: {type: integer, format: int64, description: "Of the real bytes, and 0 for a folder."}
        lfs: {type: boolean}
        sha256: {type: string, description: "Of a file in LFS or, with `hashes`, of any file."}
        executable: {type: boolean}
        changed_by:
          allOf: [{$ref: "bothy.yaml#/components/schemas/Author"}]
          x-go-type-skip-optional-pointer: false
    Contract:
      type: object
      required: [text_only, max_inline_bytes, max_file_bytes, max_files, max_tree_bytes, max_lfs_bytes, max_stored_bytes, max_run_bytes, max_deletes, keep_both, compact_after, keep_commits, keep_hours, usage]
      properties:
        text_only: {type: boolean, description: "Set for a knowledge repository, which holds nothing in LFS."}
        max_inline_bytes: {type: integer, format: int64, description: "Larger new files go to LFS. A file that is stored as text may grow to 32 MiB, unless `text_only` is set."}
        max_file_bytes: {type: integer, format: int64, description: The size of one file.}
        max_files: {type: integer, format: int64}
        max_tree_bytes: {type: integer, format: int64, description: The head's inline bytes.}
        max_lfs_bytes: {type: integer, format: int64, description: The head's bytes in LFS.}
        max_stored_bytes: {type: integer, format: int64, description: "All that the repository stores, with its history. Deleting and rolling back are exempt."}
        max_run_bytes: {type: integer, format: int64, description: What one agent run may add to that.}
        max_deletes: {type: integer, format: int64, description: "More in one write, moves aside, needs `allow_mass_delete`. Undo and revert are exempt."}
        keep_both:
          type: array
          description: Patterns for files where two insertions at one place both stay, the head's first.
          items: {type: string}
        allow_secrets:
          type: array
          description: Patterns for files that may hold keys and tokens. It is absent if there are none.
          items: {type: string}
        compact_after: {type: integer, format: int64, description: Compaction is needed once `compact_after` − `keep_commits` commits can fold.}
        keep_commits: {type: integer, format: int64, description: This many of the newest commits always stay.}
        keep_hours: {type: integer, format: int64, description: Commits younger than this always stay.}
        usage: {$ref: "bothy.yaml#/components/schemas/Usage"}
    ContractPatch:
      type: object
      additionalProperties: false
      properties:
        max_inline_bytes: {type: integer, format: int64, minimum: 1, maximum: 33554432, x-go-type-skip-optional-pointer: false}
        max_file_bytes: {type: integer, format: int64, minimum: 1, maximum: 5000000000, x-go-type-skip-optional-pointer: false}
        max_files: {type: integer, format: int64, minimum: 1, maximum: 100000000, x-go-type-skip-optional-pointer: false}
        max_tree_bytes: {type: integer, format: int64, minimum: 1, x-go-type-skip-optional-pointer: false}
        max_lfs_bytes: {type: integer, format: int64, minimum: 0, x-go-type-skip-optional-pointer: false}
        max_stored_bytes: {type: integer, format: int64, minimum: 1, x-go-type-skip-optional-pointer: false}
        max_run_bytes: {type: integer, format: int64, minimum: 1, x-go-type-skip-optional-pointer: false}
        max_deletes: {type: integer, format: int64, minimum: 0, x-go-type-skip-optional-pointer: false}
        keep_both: {type: array, maxItems: 100, items: {type: string, minLength: 1, maxLength: 255}, x-go-type-skip-optional-pointer: false}
        allow_secrets: {type: array, maxItems: 100, items: {type: string, minLength: 1, maxLength: 255}, x-go-type-skip-optional-pointer: false}
        compact_after: {type: integer, format: int64, minimum: 2, x-go-type-skip-optional-pointer: false}
        keep_commits: {type: integer, format: int64, minimum: 1, x-go-type-skip-optional-pointer: false}
        keep_hours: {type: integer, format: int64, minimum: 0, maximum: 1000000, x-go-type-skip-optional-pointer: false}
    LfsObject:
      type: object
      required: [oid, size]
      properties:
        oid: {type: string, description: The SHA-256 of the content in lower-case hex.}
        size: {type: integer, format: int64, minimum: 0}
    LfsBatchRequest:
      type: object
      required: [operation, objects]
      properties:
        operation: {type: string, enum: [upload, download]}
        objects: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/LfsObject"}}
        hash_algo: {type: string}
    LfsBatchReply:
      type: object
      required: [transfer, objects]
      properties:
        transfer: {type: string}
        objects: {type: array, items: {$ref: "#/components/schemas/LfsTransfer"}}
    LfsTransfer:
      type: object
      required: [oid, size]
      properties:
        oid: {type: string}
        size: {type: integer, format: int64}
        authenticated: {type: boolean}
        actions:
          type: object
          description: Keyed by the operation.
          additionalProperties: {$ref: "#/components/schemas/LfsAction"}
        error:
          allOf: [{$ref: "#/components/schemas/LfsError"}]
          x-go-type-skip-optional-pointer: false
    LfsAction:
      type: object
      required: [href, expires_in]
      properties:
        href: {type: string}
        header: {type: object, additionalProperties: {type: string}}
        expires_in: {type: integer}
    LfsError:
      type: object
      required: [code, message]
      properties:
        code: {type: integer, description: "404 (not stored), 409 (hash algorithm) or 422 (refused by the contract)."}
        message: {type: string}
