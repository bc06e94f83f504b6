openapi: 3.0.3
info: {title: "Bothy: Office files", version: "1"}
paths:
  /repos/{project}/{repo}/cells:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getCells
      tags: [documents]
      summary: List a workbook's exact values and formulas
      description: Sheet by sheet and row by row, without the empty cells.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/File"
        - $ref: "bothy.yaml#/components/parameters/Version"
        - {name: range, in: query, description: "A sheet's name, or cells such as `Model!A1:C9`. All cells if absent.", schema: {type: string, maxLength: 300}}
        - {name: limit, in: query, description: "1,000 if absent.", schema: {type: integer, minimum: 1, maximum: 20000}}
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of cells.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SheetCellPage"}
              example:
                version: 42
                items:
                  - {sheet: Model, cell: B4, type: number, value: "0.054", shown: "5%", line: "Model!B4: 0.054 (shown as 5%)"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/compare:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    post:
      operationId: compareFiles
      tags: [documents]
      summary: Compare two Office files that need not be in any version
      description: It stores nothing, and needs only read access. A checkout uses it to show unsent changes.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CompareRequest"}
            example: {path: model.xlsx, before: {base64: UEsDBA==}, after: {base64: UEsDBA==}}
      responses:
        "200":
          description: What differs. If a file cannot be read, `kind` is `binary` and `note` says why.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FileDiff"}
              example: {op: modify, path: model.xlsx, kind: document, added: 1, removed: 1, patch: "@@ -4,1 +4,1 @@ Model\n-B4: 0.051\n+B4: 0.054\n"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/merge:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    post:
      operationId: mergeFiles
      tags: [documents]
      summary: Merge two workbooks or Word files that need not be in any version
      description: >-
        It stores nothing, and needs only read access. A submit merges by itself: this is for a checkout, which
        must bring others' changes into a file that has unsent work.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/MergeRequest"}
            example: {path: model.xlsx, base: {base64: UEsDBA==}, theirs: {base64: UEsDBA==}, mine: {base64: UEsDBA==}}
      responses:
        "200":
          description: The merged file, or the conflict.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/MergeResult"}
              example: {base64: UEsDBA==}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
components:
  schemas:
    SheetCell:
      type: object
      required: [sheet, cell, line]
      properties:
        sheet: {type: string}
        cell: {type: string, description: "Its address, such as `B4`."}
        type: {type: string, description: "`number`, `text`, `boolean` or `error`. It is absent for a formula that has not been calculated."}
        value: {type: string, description: "The constant, or the formula's last result. A number has all its digits, and a date is a number."}
        formula: {type: string, description: "As people type it, such as `=B2*C2`."}
        shown: {type: string, description: "A number as its format displays it, if that differs."}
        line: {type: string, description: All of this in one line.}
    SheetCellPage:
      type: object
      required: [version, items]
      properties:
        version: {type: integer, format: int64}
        items:
          type: array
          items: {$ref: "#/components/schemas/SheetCell"}
        next: {type: string, description: The cursor of the next page. It is absent on the last.}
        sheets:
          type: array
          description: All the workbook's sheets, whatever the range.
          items: {$ref: "#/components/schemas/Sheet"}
    Sheet:
      type: object
      required: [name, rows, columns]
      properties:
        name: {type: string}
        rows: {type: integer, description: The number of the last row that has content.}
        columns: {type: integer, description: "The number of the last such column, where A is 1."}
        hidden: {type: boolean}
    CellEdit:
      type: object
      description: Takes one of `value`, `date` and `formula`. The cell keeps its formatting.
      additionalProperties: false
      required: [cell]
      properties:
        cell: {type: string, maxLength: 300, description: "Such as `Model!B4`. A workbook with one sheet needs only `B4`."}
        value:
          description: A number, a boolean or a text. A text stays text, even if it starts with `=`. The empty text clears the cell.
        date: {type: string, description: "Such as `2026-03-01` or `2026-03-01T09:30:00`, with no time zone."}
        formula: {type: string, description: "In English and with commas, such as `=SUM(B2:B9)`."}
    Choices:
      type: object
      description: >-
        Settles one by one the conflicts of a `put`, or of any change to an Office file. Its keys are the `id`s of their places, and each
        value is `mine` or `theirs`. Send the same change again, with the same base. The reply lists the places that are still open.
      maxProperties: 10000
      additionalProperties: {type: string}
    DocumentChange:
      type: object
      required: [op]
      properties:
        op: {type: string, description: "`add`, `modify`, `delete` or `move`."}
        section: {type: string, description: "The sheet, the heading or the slide that the change is in."}
        where: {type: string, description: "Such as `B4`, `rows 5 to 7` or `comment at B4`. It is absent for a plain paragraph."}
        before: {type: string}
        after: {type: string}
        gone: {type: boolean, description: "The cell went with its row, column or sheet, so `where` is the address that it had."}
    OfficeFile:
      type: object
      description: Takes one of `lfs`, an object of this repository, and `base64`.
      additionalProperties: false
      properties:
        lfs:
          allOf: [{$ref: "#/components/schemas/LfsObject"}]
          x-go-type-skip-optional-pointer: false
        base64: {type: string, format: byte}
    CompareRequest:
      type: object
      additionalProperties: false
      required: [path, before, after]
      properties:
        path: {type: string, description: Its extension says what kind of file they are.}
        before: {$ref: "#/components/schemas/OfficeFile"}
        after: {$ref: "#/components/schemas/OfficeFile"}
    MergeRequest:
      type: object
      additionalProperties: false
      required: [path, base, theirs, mine]
      properties:
        path: {type: string, description: Its extension says what kind of file they are.}
        base: {$ref: "#/components/schemas/OfficeFile"}
        theirs: {$ref: "#/components/schemas/OfficeFile"}
        mine: {$ref: "#/components/schemas/OfficeFile"}
        choices: {$ref: "#/components/schemas/Choices"}
        others: {type: string, description: "`mine` or `theirs`: the side to take at every place that `choices` lacks."}
    MergeResult:
      type: object
      properties:
        base64: {type: string, format: byte, description: The merged file. It is absent if there is a conflict.}
        kept_both: {type: boolean, description: "Both sides added rows or paragraphs at one place. All were kept, theirs first."}
        conflict:
          allOf: [{$ref: "bothy.yaml#/components/schemas/PathConflict"}]
          x-go-type-skip-optional-pointer: false
