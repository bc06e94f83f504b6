openapi: 3.0.3
info: {title: "Bothy: documents", version: "1"}
paths:
  /repos/{project}/{repo}/manifest:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getManifest
      tags: [documents]
      summary: List documents and other large files, with their parsing status
      parameters:
        - name: wait
          in: query
          description: >-
            Seconds to wait for parsing and OCR. The reply comes as soon as no item of this page is `pending` or has
            `ocr: pending`, and otherwise after this time.
          schema: {type: integer, minimum: 0, maximum: 60}
        - $ref: "bothy.yaml#/components/parameters/Version"
        - $ref: "bothy.yaml#/components/parameters/Scope"
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page, by path.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ManifestPage"}
              example:
                items:
                  - {path: reports/q3.pdf, sha256: 2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824, size: 359233, status: ready, text_path: _parsed/reports/q3.pdf.txt, text_size: 18211, metadata: {format: pdf, pages: 4}}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/text:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getText
      tags: [documents]
      summary: Read a document's parsed text
      description: A pending document is `not_ready`. One with no text is `not_found`, with the reason.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/File"
        - $ref: "bothy.yaml#/components/parameters/Version"
        - {name: pages, in: query, description: "Pages, slides or sheets.", schema: {type: string}, example: "2,7-9"}
      responses:
        "200":
          description: UTF-8 text.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            text/plain; charset=utf-8:
              schema: {type: string, format: binary}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/page:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: getPage
      tags: [documents]
      summary: Show a page of a PDF, or an image, as a PNG
      description: Any other format, and a page that the file lacks, is `invalid_request`, with the reason.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/File"
        - $ref: "bothy.yaml#/components/parameters/Version"
        - {name: page, in: query, description: "1 if absent.", schema: {type: integer, minimum: 1, maximum: 1000000}, example: 7}
        - name: width
          in: query
          description: In pixels, 1,200 if absent. A page that is over three times as tall as wide is drawn narrower.
          schema: {type: integer, minimum: 16, maximum: 3000}
      responses:
        "200":
          description: The page.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            image/png:
              schema: {type: string, format: binary}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/texts:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    post:
      operationId: getTexts
      tags: [documents]
      summary: Stream the parsed text of many documents
      description: A read, in the format of `/snapshot`, under each document's own path. Documents with no text are left out.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/TextsRequest"}
            example: {version: 42, paths: [reports/q3.pdf]}
      responses:
        "200":
          description: The stream.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/vnd.bothy.snapshot:
              schema: {type: string, format: binary}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/search:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: search
      tags: [documents]
      summary: Find lines in text files and parsed documents
      description: A phrase is found over a line's end, and whatever its quotes, dashes and spacing. An expression is exact, and matches within one line.
      parameters:
        - {name: q, in: query, required: true, schema: {type: string, minLength: 1, maxLength: 1000}, example: net revenue}
        - {name: regex, in: query, description: Read `q` as an RE2 expression., schema: {type: boolean}}
        - {name: ignore_case, in: query, schema: {type: boolean}}
        - {name: words, in: query, description: "Find all the words of `q` on one page, or in one file without pages, in any order and letter case.", schema: {type: boolean}}
        - {name: names, in: query, description: "Search the paths of files, and not their text. A hit's `line` is 0.", schema: {type: boolean}}
        - {name: files_only, in: query, description: "Give only each file's first hit.", schema: {type: boolean}}
        - {name: count, in: query, description: "Give only each file's first hit, with the `count` of its hits.", schema: {type: boolean}}
        - {name: context, in: query, description: Lines to give before and after each hit., schema: {type: integer, minimum: 0, maximum: 50}}
        - {name: paths, in: query, description: "Only these files and folders, and `path`.", schema: {type: array, maxItems: 100, items: {type: string, minLength: 1}}}
        - name: glob
          in: query
          description: Only files that match these patterns, such as `*.pdf`. One that starts with `!` leaves files out.
          schema: {type: array, maxItems: 20, items: {type: string, minLength: 1, maxLength: 200}}
        - $ref: "bothy.yaml#/components/parameters/Scope"
        - $ref: "bothy.yaml#/components/parameters/Version"
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of matching lines, by path and line.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SearchPage"}
              example:
                items: [{path: reports/q3.pdf, line: 212, page: 7, text: "Net revenue 4,287 3,950"}]
                unread: {count: 1, items: [{path: scans/lease.pdf, status: no_text}]}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/explore:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    get:
      operationId: explore
      tags: [documents]
      summary: Find the pages most relevant to a question
      parameters:
        - {name: q, in: query, required: true, schema: {type: string, minLength: 1, maxLength: 4000}, example: "What was Acme's net revenue in FY22?"}
        - {name: budget_bytes, in: query, description: "The most bytes of excerpts in all, 16,384 if absent.", schema: {type: integer, minimum: 1, maximum: 1048576}}
        - $ref: "bothy.yaml#/components/parameters/Scope"
        - $ref: "bothy.yaml#/components/parameters/Version"
      responses:
        "200":
          description: Excerpts, best first.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Exploration"}
              example:
                items: [{path: AcmeCorp_2022_report.pdf, page: 7, line: 205, excerpt: "Net revenue 4,287 3,950"}]
                unread: {count: 0, items: []}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/ask:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    post:
      operationId: ask
      tags: [documents]
      summary: Answer a question from the files, with checked citations
      description: >-
        A read, by the language model that the server's operator has set. With `Accept: text/event-stream`, the reply is
        `progress` events (`AskProgress`), and then one `answer` (`Answer`) or `error` (`Problem`).
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/AskRequest"}
            example: {question: "When does the Rotterdam lease end?"}
      responses:
        "200":
          description: The answer, or that the files have none.
          headers:
            Bothy-Version: {$ref: "bothy.yaml#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Answer"}
              example:
                answer: In March 2027.
                answered: true
                citations: [{path: contracts/lease.pdf, page: 3, line: 88, quote: The lease ends on 31 March 2027.}]
                version: 42
                unread: {count: 0, items: []}
                usage: {model_calls: 2, tool_calls: 1, bytes_read: 7311, input_tokens: 2950, output_tokens: 96, milliseconds: 2140}
            text/event-stream:
              schema: {type: string}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "410": {$ref: "bothy.yaml#/components/responses/VersionCompacted"}
        "501":
          description: "`no_model`: the server has no language model."
          content:
            application/problem+json:
              schema: {$ref: "bothy.yaml#/components/schemas/Problem"}
        "502":
          description: "`model_failed`: the model could not be reached, refused, or took too long."
          content:
            application/problem+json:
              schema: {$ref: "bothy.yaml#/components/schemas/Problem"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
components:
  schemas:
    AskRequest:
      type: object
      additionalProperties: false
      required: [question]
      properties:
        question: {type: string, minLength: 1, maxLength: 4000}
        path: {type: string, description: Only this file or folder.}
        version: {type: integer, format: int64, minimum: 0, description: The head if absent., x-go-type-skip-optional-pointer: false}
    Answer:
      type: object
      required: [answer, answered, citations, version, unread, usage]
      properties:
        answer: {type: string, description: "Plain text that a model wrote. Unless `answered`, it says that the files do not answer the question."}
        answered: {type: boolean, description: Whether there is an answer with at least one citation.}
        citations: {type: array, items: {$ref: "#/components/schemas/Citation"}}
        dropped_citations: {type: integer, description: "Quotes that the model gave, but that are not on the pages that it named."}
        version: {type: integer, format: int64}
        unread: {$ref: "#/components/schemas/Unread"}
        usage: {$ref: "#/components/schemas/AskUsage"}
    Citation:
      type: object
      required: [path, line, quote]
      properties:
        path: {type: string}
        page: {type: integer}
        line: {type: integer, description: "Where the quote starts in the file, or in a document's parsed text."}
        quote: {type: string, description: In the page's own characters.}
    AskUsage:
      type: object
      required: [model_calls, tool_calls, bytes_read, input_tokens, output_tokens, milliseconds]
      properties:
        model_calls: {type: integer}
        tool_calls: {type: integer}
        bytes_read: {type: integer, description: Of the files' text that the models were given.}
        input_tokens: {type: integer, description: As the endpoint counts them.}
        output_tokens: {type: integer}
        milliseconds: {type: integer, format: int64}
    AskProgress:
      type: object
      required: [step]
      properties:
        step: {type: string, description: "`list`, `search`, `explore`, `read` or `answer`."}
        detail: {type: string, description: The query or the path.}
    ManifestPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ManifestItem"}}
        next: {type: string}
    ManifestItem:
      type: object
      required: [path, sha256, size, status, metadata]
      properties:
        path: {type: string}
        sha256: {type: string}
        size: {type: integer, format: int64}
        status:
          type: string
          description: "`no_text` is for empty documents, pictures without words, and scans while the server has no OCR."
          enum: [pending, ready, no_text, encrypted, unsupported, failed]
        reason: {type: string, description: "Why there is no text, or what may be missing from it or wrong in it."}
        ocr:
          type: string
          description: >-
            Present if the document has scans or is an image. It is `pending` until OCR has read them, and then `done`.
            It is `unavailable` while the server lacks tesseract.
          x-go-name: OCR
        text_path: {type: string, description: Where a checkout keeps the text of a `ready` document.}
        text_size: {type: integer, format: int64}
        text_sha256: {type: string, description: "The hash of the text, which changes when OCR or a new release adds to it.", x-go-name: TextSHA256}
        truncated: {type: boolean}
        metadata: {$ref: "#/components/schemas/DocumentMetadata"}
    DocumentMetadata:
      type: object
      properties:
        format: {type: string, description: "What the content turned out to be, such as `pdf`."}
        title: {type: string}
        author: {type: string}
        created: {type: string}
        modified: {type: string}
        pages: {type: integer, description: "Pages, slides or sheets."}
        width: {type: integer}
        height: {type: integer}
    TextsRequest:
      type: object
      additionalProperties: false
      required: [version, paths]
      properties:
        version: {type: integer, format: int64, minimum: 0}
        paths: {type: array, maxItems: 10000, items: {type: string}}
    SearchPage:
      type: object
      required: [items, unread]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/SearchHit"}}
        next: {type: string}
        unread: {$ref: "#/components/schemas/Unread"}
    SearchHit:
      type: object
      required: [path, line, text]
      properties:
        path: {type: string}
        line: {type: integer, description: "In the file, or in a document's parsed text."}
        page: {type: integer}
        text: {type: string, description: "The line, or the part of a long one around the match. A match over several lines shows them as one."}
        before: {type: array, description: The lines before `line`., items: {type: string}}
        after: {type: array, description: The lines after `line`., items: {type: string}}
        count: {type: integer}
    Exploration:
      type: object
      required: [items, unread]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Excerpt"}}
        unmatched:
          type: array
          description: The question's names and years that matched no document. With any, the excerpts may be about something else.
          items: {type: string}
        unread: {$ref: "#/components/schemas/Unread"}
    Excerpt:
      type: object
      required: [path, line, excerpt]
      properties:
        path: {type: string}
        page: {type: integer}
        line: {type: integer, description: Where the excerpt starts.}
        excerpt: {type: string, description: "Whole sentences or rows, after their heading and their table's header. A line with only `…` stands for the lines between."}
    Unread:
      type: object
      description: >-
        Documents that could not be read, or not to their end, and then text files whose letters are a guess. With any, the
        answer may be partial. Every page of a search lists the documents, but only the text files that it searched.
      required: [count, items]
      properties:
        count: {type: integer}
        items: {type: array, description: The first 20., items: {$ref: "#/components/schemas/UnreadDocument"}}
    UnreadDocument:
      type: object
      required: [path, status]
      properties:
        path: {type: string}
        status: {type: string, description: "A manifest status, `truncated`, `unread_scans`, `binary`, or `not_utf8` for a text file that was read as Windows-1252."}
