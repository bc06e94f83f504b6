# Generated from the files in openapi/. DO NOT EDIT.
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
paths:
  /projects/{project}/audit:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
    get:
      operationId: listAudit
      tags: [control]
      summary: Read a project's audit log
      description: >-
        For owners. It includes the logs of the project's repositories, and is a 503 if one of them cannot be read.
      parameters:
        - $ref: "#/components/parameters/AuditAction"
        - $ref: "#/components/parameters/AuditUser"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: "One page, newest first."
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AuditPage"}
              example: {items: [{id: 7ff99e6b2f1c3bffk2hd8n4x, time: "2026-12-01T09:00:00Z", user: mira, token_id: t9fb3s, action: contract.change, repo: files, changes: [{field: max_deletes, from: "100", to: "500"}]}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/OtherProblem"}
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
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: "One page, newest first."
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AuditPage"}
              example: {items: [{id: 7ff99e6b2f1c3bffk2hd8n4x, time: "2026-12-01T09:00:00Z", user: admin, token_id: t9fb3s, action: user.create, subject: mira, changes: []}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/audit:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: listRepoAudit
      tags: [history]
      summary: Read one repository's part of the audit log
      description: >-
        For owners, and never through an agent token.
      parameters:
        - $ref: "#/components/parameters/AuditAction"
        - $ref: "#/components/parameters/AuditUser"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: "One page, newest first."
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AuditPage"}
              example: {items: [{id: 7ff99e6b2f1c3bffk2hd8n4x, time: "2026-12-01T09:00:00Z", user: mira, token_id: t9fb3s, action: contract.change, repo: files, changes: [{field: max_deletes, from: "100", to: "500"}]}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/repos/{repo}/bookmark:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: getBookmark
      tags: [control]
      summary: Say how far the caller has read a repository's history
      description: Each person has one bookmark in each repository. Agents have none.
      responses:
        "200": {$ref: "#/components/responses/CurrentBookmark"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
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
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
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
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/OtherProblem"}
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
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/links:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
    post:
      operationId: createFileLink
      tags: [control]
      summary: Make a link that downloads or uploads one file
      description: >-
        Whoever has the link needs no token, and acts as the caller. It lasts 15 minutes, and ends with the caller's access. Download with `GET`. Upload the file's bytes with `PUT`, or open the link in a browser. An upload link writes once, and merges or conflicts as `PUT /file` does. A token keeps only its newest 100 links.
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
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /me:
    get:
      operationId: getMe
      tags: [control]
      summary: Say whose token this is
      responses:
        "200":
          description: The caller.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Identity"}
              example: {user: {id: u7kq2m, name: mira, admin: false, can_create_projects: true, created_at: "2026-12-01T09:00:00Z"}, token: {id: t9fb3s, user: admin, project: acme, agent: analyst, run: night-7, read_only: false, created_at: "2026-12-01T09:00:00Z"}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /users:
    get:
      operationId: listUsers
      tags: [control]
      summary: List users
      description: >-
        For administrators.
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UserPage"}
              example: {items: [{id: u7kq2m, name: mira, admin: false, can_create_projects: true, created_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/OtherProblem"}
    post:
      operationId: createUser
      tags: [control]
      summary: Create a user, with a first token
      description: >-
        For administrators.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CreateUserRequest"}
            example: {name: mira}
      responses:
        "201":
          description: The user. The token is shown only here.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NewUser"}
              example: {id: u7kq2m, name: mira, admin: false, can_create_projects: true, created_at: "2026-12-01T09:00:00Z", token: bothy_…}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /users/{user}:
    parameters:
      - {name: user, in: path, required: true, schema: {type: string}}
    patch:
      operationId: updateUser
      tags: [control]
      summary: Say whether a user may create projects
      description: >-
        For administrators. Someone who joined by invitation may not, until this allows it.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/UpdateUserRequest"}
            example: {can_create_projects: true}
      responses:
        "200":
          description: The user.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/User"}
              example: {id: u7kq2m, name: mira, admin: false, can_create_projects: true, created_at: "2026-12-01T09:00:00Z"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
    delete:
      operationId: deleteUser
      tags: [control]
      summary: Delete a user, with their tokens and memberships
      description: >-
        For administrators. History keeps the name, so it is never given out again.
      responses:
        "204":
          description: Deleted.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /users/{user}/tokens:
    parameters:
      - {name: user, in: path, required: true, schema: {type: string}}
    get:
      operationId: listUserTokens
      tags: [control]
      summary: List a user's own tokens
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TokenPage"}
              example: {items: [{id: t9fb3s, user: mira, label: laptop, read_only: false, created_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
    post:
      operationId: createUserToken
      tags: [control]
      summary: Create a user token
      description: >-
        For that user or an administrator.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CreateUserTokenRequest"}
            example: {label: laptop}
      responses:
        "201":
          description: The token, shown only here.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NewToken"}
              example: {id: t9fb3s, token: bothy_…}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /users/{user}/tokens/{id}:
    parameters:
      - {name: user, in: path, required: true, schema: {type: string}}
      - {name: id, in: path, required: true, schema: {type: string}}
    delete:
      operationId: revokeUserToken
      tags: [control]
      summary: Revoke a user token
      responses:
        "204":
          description: Revoked.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects:
    get:
      operationId: listProjects
      tags: [control]
      summary: List the projects that the token can see
      parameters:
        - {name: deleted, in: query, description: List those that can be undeleted instead., schema: {type: boolean}}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ProjectPage"}
              example: {items: [{id: p4xw9c, name: acme, role: owner, created_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/OtherProblem"}
    post:
      operationId: createProject
      tags: [control]
      summary: Create a project, with its `files` repository
      description: >-
        For users who have `can_create_projects`.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CreateProjectRequest"}
            example: {name: acme}
      responses:
        "201":
          description: The project, owned by the caller.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Project"}
              example: {id: p4xw9c, name: acme, role: owner, created_at: "2026-12-01T09:00:00Z"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
    get:
      operationId: getProject
      tags: [control]
      summary: Read a project
      responses:
        "200":
          description: The project.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Project"}
              example: {id: p4xw9c, name: acme, role: owner, created_at: "2026-12-01T09:00:00Z"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
    patch:
      operationId: updateProject
      tags: [control]
      summary: Rename a project
      description: >-
        For owners. The old name still leads to the project, and nobody else can take it, until it is released.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/UpdateProjectRequest"}
            example: {name: acme-audit}
      responses:
        "200":
          description: The project.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Project"}
              example: {id: p4xw9c, name: acme-audit, former_names: [acme], role: owner, created_at: "2026-12-01T09:00:00Z"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
    delete:
      operationId: deleteProject
      tags: [control]
      summary: Delete a project
      description: >-
        Its name is free at once. It can be undeleted for seven days, and is then collected.
      responses:
        "204":
          description: Deleted.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/former-names/{name}:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - {name: name, in: path, required: true, schema: {type: string}}
    delete:
      operationId: releaseProjectName
      tags: [control]
      summary: Release a project's former name
      description: >-
        For owners. Checkouts, Git remotes and links that use the name stop working, and anyone may take it.
      responses:
        "204":
          description: Released.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/usage:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
    get:
      operationId: getProjectUsage
      tags: [control]
      summary: Say how many bytes a project stores
      description: >-
        For owners. The id of a deleted project works too.
      responses:
        "200":
          description: The total, and each repository's part.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ProjectUsage"}
              example: {project: acme, stored_bytes: 73400, repos: [{id: r2hd8n, name: files, usage: {files: 12, tree_bytes: 20480, lfs_bytes: 51200, stored_bytes: 73400}}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/undelete:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
    post:
      operationId: undeleteProject
      tags: [control]
      summary: Bring back the last deleted project of this name
      responses:
        "200":
          description: The project.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Project"}
              example: {id: p4xw9c, name: acme, role: owner, created_at: "2026-12-01T09:00:00Z"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /deleted-projects/{id}/undelete:
    parameters:
      - {name: id, in: path, required: true, description: From the list of deleted projects., schema: {type: string}}
    post:
      operationId: undeleteProjectByID
      tags: [control]
      summary: Bring back one deleted project, under a new name if need be
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/UndeleteProjectRequest"}
            example: {name: acme-2025}
      responses:
        "200":
          description: The project.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Project"}
              example: {id: p4xw9c, name: acme-2025, role: owner, created_at: "2026-12-01T09:00:00Z"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/members:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
    get:
      operationId: listMembers
      tags: [control]
      summary: List members
      description: A caller with read paths sees only their own user.
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/MemberPage"}
              example: {items: [{user: mira, role: writer}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/members/{user}:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - {name: user, in: path, required: true, schema: {type: string}}
    put:
      operationId: setMember
      tags: [control]
      summary: Add a member, or change their role or read paths
      description: >-
        For owners. A project always keeps one owner. An administrator is an owner of every project, and cannot be demoted.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SetMemberRequest"}
            example: {role: writer}
      responses:
        "200":
          description: The member.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Member"}
              example: {user: mira, role: writer}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
    delete:
      operationId: removeMember
      tags: [control]
      summary: Remove a member
      description: >-
        For owners, and for a member who leaves.
      responses:
        "204":
          description: Removed. Their agent tokens for the project stop working.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/repos:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
    get:
      operationId: listRepos
      tags: [control]
      summary: List repositories
      parameters:
        - {name: deleted, in: query, description: "For an owner, list those that can be undeleted instead.", schema: {type: boolean}}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RepositoryPage"}
              example: {items: [{id: r2hd8n, project: acme, name: brain, kind: knowledge, cell: default, created_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
    post:
      operationId: createRepo
      tags: [control]
      summary: Create a repository
      description: >-
        For owners.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CreateRepoRequest"}
            example: {name: brain, kind: knowledge}
      responses:
        "201":
          description: The repository.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Repository"}
              example: {id: r2hd8n, project: acme, name: brain, kind: knowledge, cell: default, created_at: "2026-12-01T09:00:00Z"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/repos/{repo}:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    delete:
      operationId: deleteRepo
      tags: [control]
      summary: Delete a repository
      description: >-
        For owners. Its name is free at once. It can be undeleted for seven days, and is then removed. `files` goes only with its project.
      responses:
        "204":
          description: Deleted.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/repos/{repo}/undelete:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - {name: repo, in: path, required: true, description: "An id, or a name, which means the last repository of that name to be deleted.", schema: {type: string}}
    post:
      operationId: undeleteRepo
      tags: [control]
      summary: Bring back a deleted repository
      description: >-
        For owners.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/UndeleteRepoRequest"}
            example: {name: brain-2025}
      responses:
        "200":
          description: The repository.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Repository"}
              example: {id: r2hd8n, project: acme, name: brain-2025, kind: knowledge, cell: default, created_at: "2026-12-01T09:00:00Z"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/tokens:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
    get:
      operationId: listAgentTokens
      tags: [control]
      summary: List agent tokens
      parameters:
        - {name: run, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page. An owner sees everyone's, and an agent those of its sub-agents.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TokenPage"}
              example: {items: [{id: t9fb3s, user: admin, project: acme, agent: analyst, run: night-7, read_only: false, created_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
    post:
      operationId: createAgentToken
      tags: [control]
      summary: Delegate a token to an agent
      description: >-
        It never allows more than its user may do, and cannot change contracts or members. An agent token can make one for a sub-agent. That has the agent's limits wherever the request sets none, can never be wider, and ends when the agent's token does.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CreateAgentTokenRequest"}
            example: {agent: analyst, run: night-7, write_paths: [files/notes, brain], ttl_seconds: 28800}
      responses:
        "201":
          description: The token, shown only here.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NewToken"}
              example: {id: t9fb3s, token: bothy_…, run: night-7, expires_at: "2026-12-01T09:00:00Z"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/tokens/{id}:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - {name: id, in: path, required: true, schema: {type: string}}
    delete:
      operationId: revokeAgentToken
      tags: [control]
      summary: Revoke an agent token
      responses:
        "204":
          description: Revoked. Its credentials, uploads and streams end within five seconds.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/locate:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    post:
      operationId: locate
      tags: [control]
      summary: Find a repository's cell and get a credential for it
      responses:
        "200":
          description: An Ed25519 JWT for this repository and cell, good for five minutes.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Location"}
              example: {repo_id: r2hd8n, cell: default, url: "http://127.0.0.1:7420", git_url: "http://127.0.0.1:7420/git/acme/files.git", credential: eyJ…, expires_at: "2026-12-01T09:00:00Z"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /keys:
    get:
      operationId: getKeys
      tags: [control]
      summary: Read the keys that verify credentials
      security: []
      responses:
        "200":
          description: A JSON Web Key Set.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/KeySet"}
              example: {keys: [{kty: OKP, crv: Ed25519, alg: EdDSA, use: sig, kid: k1m4ze, x: 11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo}]}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /keys/rotate:
    post:
      operationId: rotateKeys
      tags: [control]
      summary: Sign with a new key
      description: >-
        For administrators. The old key stays in the set until its credentials have expired.
      responses:
        "204":
          description: Rotated.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /session:
    post:
      operationId: signIn
      tags: [control]
      summary: Start a browser session
      description: >-
        Takes a user name and password, a token, or the code of a one-time link, and sets the HttpOnly cookie `bothy_session`. Every route accepts that cookie in place of `Authorization`, but refuses a write that another origin sent. A session lasts 30 days, and no longer than the token it came from.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SignInRequest"}
            example: {code: bothy_…}
      responses:
        "200":
          description: Who is signed in.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Identity"}
              example: {user: {id: u7kq2m, name: mira, admin: false, can_create_projects: true, created_at: "2026-12-01T09:00:00Z"}, token: {id: t9fb3s, user: mira, read_only: false, created_at: "2026-12-01T09:00:00Z"}}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/OtherProblem"}
    delete:
      operationId: signOut
      tags: [control]
      summary: End the browser session
      security: []
      responses:
        "204":
          description: The session, if there was one, is over and its cookie is cleared.
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /users/{user}/signin-links:
    parameters:
      - {name: user, in: path, required: true, schema: {type: string}}
    post:
      operationId: createSignInLink
      tags: [control]
      summary: Make a one-time link that signs a browser in
      description: >-
        For that user or an administrator. It lasts a day. An administrator's link also lets the user choose a new password without the old one.
      responses:
        "201":
          description: The link, shown only here.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OneTimeLink"}
              example: {id: t5hx2a, code: bothy_…, url: "http://127.0.0.1:7420/#/signin/bothy_…", expires_at: "2026-12-01T09:00:00Z"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/invitations:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
    get:
      operationId: listInvitations
      tags: [control]
      summary: List open invitations
      description: >-
        For owners.
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/InvitationPage"}
              example: {items: [{id: t5hx2a, project: acme, role: writer, invited_by: mira, expires_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
    post:
      operationId: createInvitation
      tags: [control]
      summary: Invite someone to a project
      description: >-
        For owners. The link works once, and only while its maker is an owner.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CreateInvitationRequest"}
            example: {role: writer}
      responses:
        "201":
          description: The link, shown only here.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OneTimeLink"}
              example: {id: t5hx2a, code: bothy_…, url: "http://127.0.0.1:7420/#/invite/bothy_…", expires_at: "2026-12-01T09:00:00Z"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /projects/{project}/invitations/{id}:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - {name: id, in: path, required: true, schema: {type: string}}
    delete:
      operationId: revokeInvitation
      tags: [control]
      summary: Withdraw an invitation
      description: >-
        For owners.
      responses:
        "204":
          description: Withdrawn.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /invitations/preview:
    post:
      operationId: previewInvitation
      tags: [control]
      summary: Say what an invitation is for, without using it up
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PreviewInvitationRequest"}
            example: {code: bothy_…}
      responses:
        "200":
          description: The invitation.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Invitation"}
              example: {id: t5hx2a, project: acme, role: writer, invited_by: mira, expires_at: "2026-12-01T09:00:00Z"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /invitations/accept:
    post:
      operationId: acceptInvitation
      tags: [control]
      summary: Accept an invitation
      description: >-
        With `user`, creates that user, or checks their password if they exist, and signs the browser in as `POST /session` does. Without it, the caller joins, keeping a higher role if they have one.
      security: [{}, {bearer: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/AcceptInvitationRequest"}
            example: {code: bothy_…, user: noor}
      responses:
        "200":
          description: The project that was joined.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Project"}
              example: {id: p4xw9c, name: acme, role: writer, created_at: "2026-12-01T09:00:00Z"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /cells:
    get:
      operationId: listCells
      tags: [control]
      summary: List cells
      description: >-
        For administrators.
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CellPage"}
              example: {items: [{name: east, url: "https://east.example.com", open: true, live: true, repositories: 12, seen_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /cells/{cell}:
    parameters:
      - {name: cell, in: path, required: true, schema: {type: string}}
    patch:
      operationId: updateCell
      tags: [control]
      summary: Open or close a cell
      description: >-
        For administrators. A closed cell serves the repositories it has, and gets no new ones.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/UpdateCellRequest"}
            example: {open: false}
      responses:
        "200":
          description: The cell.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Cell"}
              example: {name: east, url: "https://east.example.com", open: true, live: true, repositories: 12, seen_at: "2026-12-01T09:00:00Z"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /cells/{cell}/tokens:
    parameters:
      - {name: cell, in: path, required: true, schema: {type: string}}
    get:
      operationId: listCellTokens
      tags: [control]
      summary: List a cell's tokens
      description: >-
        For administrators.
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TokenPage"}
              example: {items: [{id: t9fb3s, user: admin, read_only: false, created_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/OtherProblem"}
    post:
      operationId: createCellToken
      tags: [control]
      summary: Create the token that a cell registers with
      description: >-
        For administrators. It allows only that cell's heartbeat and its list of revocations. It never expires, so the caller's own token must not either.
      responses:
        "201":
          description: The token, shown only here.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NewToken"}
              example: {id: t9fb3s, token: bothy_…}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /cells/{cell}/tokens/{id}:
    parameters:
      - {name: cell, in: path, required: true, schema: {type: string}}
      - {name: id, in: path, required: true, schema: {type: string}}
    delete:
      operationId: revokeCellToken
      tags: [control]
      summary: Revoke a cell's token
      description: >-
        For administrators.
      responses:
        "204":
          description: Revoked.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /cells/{cell}/heartbeat:
    parameters:
      - {name: cell, in: path, required: true, schema: {type: string}}
    post:
      operationId: heartbeat
      tags: [control]
      summary: Register a cell, and say that it is alive
      description: >-
        `bothyd` sends this every few seconds, with the cell's token.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/HeartbeatRequest"}
            example: {url: "https://east.example.com"}
      responses:
        "200":
          description: What the cell should do.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/HeartbeatReply"}
              example: {remove: [r2hd8n]}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /cells/{cell}/revocations:
    parameters:
      - {name: cell, in: path, required: true, schema: {type: string}}
    get:
      operationId: listRevocations
      tags: [control]
      summary: List what has been revoked lately
      description: >-
        `bothyd` asks every second, with the cell's token, and refuses the credentials that were issued before.
      parameters:
        - {name: after, in: query, required: true, description: "The last `serial` that the caller has, or 0.", schema: {type: integer, format: int64, minimum: 0}}
      responses:
        "200":
          description: The oldest revocations after that one.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Revocations"}
              example: {items: [{serial: 1796115600000000, subject: t9fb3s}], latest: 1796115600000000}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/manifest:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: getManifest
      tags: [documents]
      summary: List documents and other large files, with their parsing status
      parameters:
        - name: wait
          in: query
          description: >-
            Seconds to wait for parsing and OCR. The reply comes as soon as no item of this page is `pending` or has `ocr: pending`, and otherwise after this time.
          schema: {type: integer, minimum: 0, maximum: 60}
        - $ref: "#/components/parameters/Version"
        - $ref: "#/components/parameters/Scope"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page, by path.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ManifestPage"}
              example:
                items:
                  - {path: reports/q3.pdf, sha256: 2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824, size: 359233, status: ready, text_path: _parsed/reports/q3.pdf.txt, text_size: 18211, metadata: {format: pdf, pages: 4}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/text:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: getText
      tags: [documents]
      summary: Read a document's parsed text
      description: A pending document is `not_ready`. One with no text is `not_found`, with the reason.
      parameters:
        - $ref: "#/components/parameters/File"
        - $ref: "#/components/parameters/Version"
        - {name: pages, in: query, description: "Pages, slides or sheets.", schema: {type: string}, example: "2,7-9"}
      responses:
        "200":
          description: UTF-8 text.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            text/plain; charset=utf-8:
              schema: {type: string, format: binary}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/page:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: getPage
      tags: [documents]
      summary: Show a page of a PDF, or an image, as a PNG
      description: Any other format, and a page that the file lacks, is `invalid_request`, with the reason.
      parameters:
        - $ref: "#/components/parameters/File"
        - $ref: "#/components/parameters/Version"
        - {name: page, in: query, description: "1 if absent.", schema: {type: integer, minimum: 1, maximum: 1000000}, example: 7}
        - name: width
          in: query
          description: In pixels, 1,200 if absent. A page that is over three times as tall as wide is drawn narrower.
          schema: {type: integer, minimum: 16, maximum: 3000}
      responses:
        "200":
          description: The page.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            image/png:
              schema: {type: string, format: binary}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/texts:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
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
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/vnd.bothy.snapshot:
              schema: {type: string, format: binary}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/search:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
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
        - $ref: "#/components/parameters/Scope"
        - $ref: "#/components/parameters/Version"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of matching lines, by path and line.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SearchPage"}
              example:
                items: [{path: reports/q3.pdf, line: 212, page: 7, text: "Net revenue 4,287 3,950"}]
                unread: {count: 1, items: [{path: scans/lease.pdf, status: no_text}]}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/explore:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: explore
      tags: [documents]
      summary: Find the pages most relevant to a question
      parameters:
        - {name: q, in: query, required: true, schema: {type: string, minLength: 1, maxLength: 4000}, example: "What was Acme's net revenue in FY22?"}
        - {name: budget_bytes, in: query, description: "The most bytes of excerpts in all, 16,384 if absent.", schema: {type: integer, minimum: 1, maximum: 1048576}}
        - $ref: "#/components/parameters/Scope"
        - $ref: "#/components/parameters/Version"
      responses:
        "200":
          description: Excerpts, best first.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Exploration"}
              example:
                items: [{path: AcmeCorp_2022_report.pdf, page: 7, line: 205, excerpt: "Net revenue 4,287 3,950"}]
                unread: {count: 0, items: []}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/ask:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    post:
      operationId: ask
      tags: [documents]
      summary: Answer a question from the files, with checked citations
      description: >-
        A read, by the language model that the server's operator has set. With `Accept: text/event-stream`, the reply is `progress` events (`AskProgress`), and then one `answer` (`Answer`) or `error` (`Problem`).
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
            Bothy-Version: {$ref: "#/components/headers/Version"}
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
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        "501":
          description: "`no_model`: the server has no language model."
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "502":
          description: "`model_failed`: the model could not be reached, refused, or took too long."
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/head:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: getHead
      tags: [files]
      summary: Read the head
      responses:
        "200":
          description: The latest version.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Head"}
              example: {version: 41, commit: 8f14e45fceea167a5a36dedd4bea2543c9f0f895, tree: c9f0f895fb98ab9159f51fd0297e236d45c48cce}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/submit:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    post:
      operationId: submit
      tags: [files]
      summary: Land changes as one version
      description: All changes land or none do. The body may be up to 64 MiB.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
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
        "200": {$ref: "#/components/responses/Written"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/Overloaded"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/outcome:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: getOutcome
      tags: [files]
      summary: Learn whether a write landed
      description: >-
        Finds a write by its `Idempotency-Key`, however long ago it was sent. If a key was used again after a day, the newest write counts. A write that changed nothing is remembered only for a day, and only for its own user.
      parameters:
        - {name: key, in: query, required: true, schema: {type: string, minLength: 1, maxLength: 255}, example: plan-1}
        - {name: since_version, in: query, description: "Only versions after this one, such as the write's base.", schema: {type: integer, format: int64, minimum: 0}}
        - {name: any_user, in: query, description: "Also find other users' writes. Use it only with random keys, since two users may choose the same one.", schema: {type: boolean}}
      responses:
        "200":
          description: What became of the write so far. One that is still on its way may yet land, so resend with the same key.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Outcome"}
              example: {status: not_landed}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/file:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: getFile
      tags: [files]
      summary: Read a file's real bytes
      parameters:
        - $ref: "#/components/parameters/File"
        - $ref: "#/components/parameters/Version"
        - name: direct
          in: query
          description: >-
            Let the redirect for a large file lead straight to S3, if the server has it. Follow that redirect yourself: take `Bothy-Version` from it, because S3's reply has none, and do not send `Authorization`, which S3 refuses.
          schema: {type: boolean}
      responses:
        "200":
          description: The content. A link gives its target.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        "307":
          description: >-
            The file is in LFS. The link is short-lived and needs no credential. Without `direct`, it leads to the repository's own server, which ignores `Authorization` there and repeats `Bothy-Version`.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
            Location: {required: true, schema: {type: string}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        default: {$ref: "#/components/responses/OtherProblem"}
    put:
      operationId: putFile
      tags: [files]
      summary: Write one file from a stream
      description: A submit of one `put`, of any size that the contract allows.
      parameters:
        - $ref: "#/components/parameters/File"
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
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
      responses:
        "200": {$ref: "#/components/responses/Written"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/Overloaded"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/tree:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: listTree
      tags: [files]
      summary: List a folder
      description: In Git's order, unless `sorted` is set. A `path` that names a file lists that file.
      parameters:
        - $ref: "#/components/parameters/Scope"
        - $ref: "#/components/parameters/Version"
        - {name: recursive, in: query, description: "List every file below, and no folders.", schema: {type: boolean}}
        - name: sorted
          in: query
          description: List a folder as people expect, with its folders first and "Invoice 2" before "Invoice 10". It does not go with `recursive`.
          schema: {type: boolean}
        - {name: match, in: query, description: "With `sorted`, only the names that hold all these words, in any letter case.", schema: {type: string, maxLength: 300}}
        - {name: authors, in: query, description: Add `changed_by` to each item., schema: {type: boolean}}
        - {name: hashes, in: query, description: Give `sha256` for the files outside LFS too., schema: {type: boolean}}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of entries.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TreePage"}
              example:
                items:
                  - {path: notes, type: dir, size: 0, lfs: false}
                  - {path: plan.md, type: file, size: 312, lfs: false}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/archive:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: getArchive
      tags: [files]
      summary: Download a folder as a zip
      description: It holds the real bytes of large files too. Its names start below the folder.
      parameters:
        - $ref: "#/components/parameters/Scope"
        - $ref: "#/components/parameters/Version"
        - name: only
          in: query
          description: The names of the folder's files and folders to take. All of them if absent.
          schema: {type: array, maxItems: 1000, items: {type: string, minLength: 1}}
      responses:
        "200":
          description: The zip.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/zip:
              schema: {type: string, format: binary}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/snapshot:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: getSnapshot
      tags: [files]
      summary: Stream a version, or its difference from another
      description: |
        A Zstandard stream of JSON lines: a header, then for each file a line and `size` bytes,
        then `{"end":true}`. Deletions come first. Large files are LFS pointers. `from` may be a
        compacted version, in which case every path touched since is sent, changed or not.
      parameters:
        - $ref: "#/components/parameters/Version"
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
            With `from`, a long file may be sent as the part that changed. Its line then has `keep`, whose `start` and `end` count the bytes that stay at each end of the file in version `from`. Its `blob` is the id of the whole new file.
          schema: {type: boolean}
        - {name: from_tree, in: query, description: "Gives `history_changed` if version `from` has another tree.", schema: {type: string}}
      responses:
        "200":
          description: The stream.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/vnd.bothy.snapshot:
              schema: {type: string, format: binary}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/contract:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: getContract
      tags: [files]
      summary: Read the contract and current usage
      responses:
        "200": {$ref: "#/components/responses/CurrentContract"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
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
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/lfs/batch:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    post:
      operationId: lfsBatch
      tags: [files]
      summary: Get links to upload or download large files
      description: >-
        The Git LFS batch API, which is also at `/git/{project}/{repo}.git/info/lfs/objects/batch`. An upload that is already stored gets no action. Submit an uploaded object within a day.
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
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/history:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: listHistory
      tags: [history]
      summary: List versions, newest first
      description: Compacted versions are listed too. Filters combine.
      parameters:
        - $ref: "#/components/parameters/Version"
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
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of versions.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/HistoryPage"}
              example:
                items:
                  - {version: 42, commit: 8f14e45fceea167a5a36dedd4bea2543c9f0f895, user: admin, agent: analyst, run: night-7, time: "2026-12-01T03:12:09Z", message: Add the Q3 summary, retained: true, changes: [{op: add, path: q3.md}]}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/runs:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: listRuns
      tags: [history]
      summary: Sum up history by run, newest first
      description: >-
        An item is all the versions of one agent's run, or a person's versions with less than an hour between them, which no other person's came between. Filters combine.
      parameters:
        - $ref: "#/components/parameters/Version"
        - {name: seen_version, in: query, description: "The versions after this one count as `unseen`.", schema: {type: integer, format: int64, minimum: 0}}
        - {name: since_time, in: query, description: Only runs that made a version after this., schema: {type: string, format: date-time}}
        - {name: user, in: query, schema: {type: string}}
        - {name: agent, in: query, schema: {type: string}}
        - {name: run, in: query, schema: {type: string}}
        - {name: details, in: query, description: "Add `files` and `latest` to each item, and `activity` to the page.", schema: {type: boolean}}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of runs.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RunPage"}
              example:
                version: 302
                items:
                  - {user: admin, agent: analyst, run: night-7, versions: 260, first_version: 41, last_version: 302, time: "2026-12-01T03:12:09Z", retained: true}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/diff:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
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
        - $ref: "#/components/parameters/Scope"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of changed files, by path.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/DiffPage"}
              example:
                from: 41
                to: 42
                items:
                  - {op: modify, path: plan.md, kind: text, added: 1, removed: 1, patch: "@@ -1 +1 @@\n-[ ] Q3\n+[x] Q3\n"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/blame:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: getBlame
      tags: [history]
      summary: Say who wrote each line, sentence and cell
      description: >-
        Follows moves. In prose, tables, data and logs, a sentence, cell, value or record keeps its author when it is moved, sorted or re-wrapped, and a line has the newest author of those on it. A workbook has a line for each cell, and a Word file or a presentation one for each paragraph. Other files are blamed by lines, and other documents by the lines of their parsed text. A page also ends at about 50,000 parts.
      parameters:
        - $ref: "#/components/parameters/File"
        - $ref: "#/components/parameters/Version"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of lines.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/BlamePage"}
              example:
                items:
                  - {line: 1, text: "[x] Q3", version: 42, user: admin, agent: analyst, run: night-7, time: "2026-12-01T03:12:09Z"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/restore:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    post:
      operationId: restore
      tags: [history]
      summary: Make files what they were, as a new version
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RestoreRequest"}
            example: {version: 37, paths: [plan.md], dry_run: true}
      responses:
        "200": {$ref: "#/components/responses/Written"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        "422": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/Overloaded"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/revert:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    post:
      operationId: revert
      tags: [history]
      summary: Take back one version and keep later edits
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RevertRequest"}
            example: {version: 42}
      responses:
        "200": {$ref: "#/components/responses/Written"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        "422": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/Overloaded"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/undo:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    post:
      operationId: undo
      tags: [history]
      summary: Take back one agent run and keep everyone's later edits
      description: A run that made no version in this repository is `not_found`.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/UndoRequest"}
            example: {run: night-7, dry_run: true}
      responses:
        "200": {$ref: "#/components/responses/Written"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        "422": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/Overloaded"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/compaction:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: getCompaction
      tags: [history]
      summary: Say how far back content reaches
      responses:
        "200": {$ref: "#/components/responses/CompactionState"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
    post:
      operationId: startCompaction
      tags: [history]
      summary: Fold what the contract lets go, in the background
      responses:
        "202": {$ref: "#/components/responses/CompactionState"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/events:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: streamEvents
      tags: [history]
      summary: Follow new versions
      description: >-
        Server-sent events, one per version, in order and without gaps. The id is the version and the data is a history item. A comment line comes at once, every 15 seconds and after a compaction. The stream ends when its credential does: reconnect with `Last-Event-ID`. An id with no data is not an event, but is the position to reconnect with. A stream that is opened without a position starts with such an id, the head's.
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
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            text/event-stream:
              schema: {type: string}
              example: "id: 42\ndata: {\"version\":42,\"user\":\"admin\",…}\n\n"
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/cells:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: getCells
      tags: [documents]
      summary: List a workbook's exact values and formulas
      description: Sheet by sheet and row by row, without the empty cells.
      parameters:
        - $ref: "#/components/parameters/File"
        - $ref: "#/components/parameters/Version"
        - {name: range, in: query, description: "A sheet's name, or cells such as `Model!A1:C9`. All cells if absent.", schema: {type: string, maxLength: 300}}
        - {name: limit, in: query, description: "1,000 if absent.", schema: {type: integer, minimum: 1, maximum: 20000}}
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page of cells.
          headers:
            Bothy-Version: {$ref: "#/components/headers/Version"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SheetCellPage"}
              example:
                version: 42
                items:
                  - {sheet: Model, cell: B4, type: number, value: "0.054", shown: "5%", line: "Model!B4: 0.054 (shown as 5%)"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/compare:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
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
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/merge:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    post:
      operationId: mergeFiles
      tags: [documents]
      summary: Merge two workbooks or Word files that need not be in any version
      description: >-
        It stores nothing, and needs only read access. A submit merges by itself: this is for a checkout, which must bring others' changes into a file that has unsent work.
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
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/purge:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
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
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
    post:
      operationId: purge
      tags: [history]
      summary: Remove files and texts from every version, for good
      description: >-
        For owners, and never with an agent token. Files are followed through their moves, and each text becomes `[purged]` in files, messages and paths. Versions keep their numbers and authors, but get new commit and tree ids. A new version with no changes records who purged and when. While a dry run lists `blockers`, the purge is a 422 with the rule `purge_incomplete`. A purge of texts reads every version of every file, so the reply can take minutes.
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
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/Refused"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /me/password:
    put:
      operationId: setPassword
      tags: [control]
      summary: Set or change your password
      description: >-
        Replacing a password ends the user's other browser sessions and sign-in links, but not their tokens. An agent's token, or one that expires, cannot set one.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SetPasswordRequest"}
            example: {password: seven otters rowing north}
      responses:
        "204":
          description: Set.
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/Overloaded"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /session/methods:
    get:
      operationId: getSignInMethods
      tags: [control]
      summary: Say how people can sign in
      security: []
      responses:
        "200":
          description: The methods, apart from passwords, links and tokens, which always work.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SignInMethods"}
              example: {oidc_provider: login.example.com}
        default: {$ref: "#/components/responses/OtherProblem"}
  /session/oidc:
    post:
      operationId: beginOIDC
      tags: [control]
      summary: Begin signing in at the OpenID Connect provider
      security: [{}, {bearer: []}]
      description: >-
        It sets a cookie that ties the attempt to this browser for ten minutes. The provider sends the browser back to the page `/signin/oidc`.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BeginOIDCRequest"}
            example: {next: "/#/p/acme"}
      responses:
        "200":
          description: Where to send the browser.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Redirection"}
              example: {url: "https://login.example.com/authorize?client_id=bothy"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /session/oidc/finish:
    post:
      operationId: finishOIDC
      tags: [control]
      summary: Finish signing in at the OpenID Connect provider
      security: [{}, {bearer: []}]
      description: >-
        It starts a session as `POST /session` does, or connects the identity to the signed-in user.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/FinishOIDCRequest"}
            example: {code: SplxlOBeZQ, state: af0ifjsldkj}
      responses:
        "200":
          description: The `next` that the attempt began with.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Redirection"}
              example: {url: "/#/p/acme"}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /users/{user}/oidc:
    parameters:
      - {name: user, in: path, required: true, schema: {type: string}}
    delete:
      operationId: disconnectOIDC
      tags: [control]
      summary: Disconnect a user's identity at the provider
      description: >-
        For an administrator, or for that user once they have a password.
      responses:
        "204":
          description: Disconnected.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /logins:
    post:
      operationId: beginLogin
      tags: [control]
      summary: Begin a login that a browser approves
      description: >-
        The program shows the code, and its user types it at `/#/login`. Meanwhile the program polls `/logins/collect`.
      security: []
      responses:
        "201":
          description: The login, which lasts ten minutes.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PendingLogin"}
              example: {secret: 1796116200.bothy_…, code: 7K3M-Q9XD-2HFA, expires_at: "2026-12-01T09:10:00Z"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /logins/approve:
    post:
      operationId: approveLogin
      tags: [control]
      summary: Approve a login
      description: >-
        The program that shows this code gets a token of the caller's.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ApproveLoginRequest"}
            example: {code: 7K3M-Q9XD-2HFA}
      responses:
        "204":
          description: Approved.
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /logins/collect:
    post:
      operationId: collectLogin
      tags: [control]
      summary: Get a login's token, once it is approved
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CollectLoginRequest"}
            example: {secret: 1796116200.bothy_…, label: bothy login on laptop}
      responses:
        "200":
          description: It has no `token` until the login is approved, and has it only once.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CollectedLogin"}
              example: {token: {id: t9fb3s, token: bothy_…}}
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/tags:
    parameters:
      - $ref: "#/components/parameters/ProjectName"
      - $ref: "#/components/parameters/RepoName"
    get:
      operationId: listTags
      tags: [history]
      summary: List the named versions
      description: >-
        All of them at once, the newest version first. Other routes take only numbers, so this is how a client resolves a name. A caller who may read only part of the repository sees none.
      parameters:
        - {name: name, in: query, description: "Only the tag of this name, in any letter case.", schema: {type: string}}
      responses:
        "200":
          description: The tags.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TagList"}
              example: {items: [{name: sent-to-client, version: 41, user: mira, time: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
    post:
      operationId: createTag
      tags: [history]
      summary: Name a version, and keep its content
      description: >-
        For callers who may write the whole repository. A tag never moves: asking for it again succeeds if the version is the same, and is otherwise `already_exists`. A repository may have 1,000.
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
        "400": {$ref: "#/components/responses/InvalidRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/VersionCompacted"}
        "422": {$ref: "#/components/responses/Refused"}
        default: {$ref: "#/components/responses/OtherProblem"}
    delete:
      operationId: deleteTag
      tags: [history]
      summary: Delete a tag
      description: >-
        For owners, and for the user or the agent run that made it. If the version has been compacted and has no other tag, its content is then gone for good.
      parameters:
        - {name: name, in: query, required: true, schema: {type: string, minLength: 1}, example: sent-to-client}
      responses:
        "204":
          description: Deleted.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/OtherProblem"}
components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: A user or agent token. Routes of a repository also take a credential from `locate`.
  parameters:
    ProjectName: {name: project, in: path, required: true, schema: {type: string}, example: acme}
    RepoName: {name: repo, in: path, required: true, schema: {type: string}, example: files}
    Version:
      name: version
      in: query
      description: The head if absent.
      schema: {type: integer, format: int64, minimum: 0}
    File: {name: path, in: query, required: true, schema: {type: string, minLength: 1}, example: notes/plan.md}
    Scope: {name: path, in: query, description: Only this file or folder., schema: {type: string}, example: notes}
    Limit: {name: limit, in: query, description: 100 if absent., schema: {type: integer, minimum: 1, maximum: 1000}}
    Cursor: {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        Makes a resend return the first result, for a day. It is scoped to repository and user. The same key with another request is a 422. A refusal is not remembered.
      schema: {type: string, minLength: 1, maxLength: 255}
    AuditAction:
      name: action
      in: query
      description: Only this action, such as `member.add`, or this kind of action, such as `member`.
      schema: {type: string, maxLength: 100}
    AuditUser: {name: user, in: query, description: Only what this user and their agents did., schema: {type: string, maxLength: 100}}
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
        `unavailable` (nothing was changed) or `outcome_unknown` (the write may have landed: resend it with the same `Idempotency-Key`).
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
    CurrentBookmark:
      description: The bookmark. Its versions are absent until it is first set.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Bookmark"}
          example: {seen: 42, since: 37}
    CurrentContract:
      description: The contract.
      headers:
        Bothy-Version: {$ref: "#/components/headers/Version"}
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
    CompactionState:
      description: The state of compaction when the request arrived.
      headers:
        Bothy-Version: {$ref: "#/components/headers/Version"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Compaction"}
          example: {needed: false, retained: 1042, oldest_version: 4000, oldest_time: "2026-10-02T08:00:00Z"}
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
            `both_edited`, `both_added`, `binary`, `invalid_json`, `edit_delete`, `file_folder`, `exists`, `missing`, `no_base`, `no_match` (an edit's `old`), `not_in_base` (only the head has it), `read_changed`, `too_large`, `invalid_result` (the merged file would not read as both sides meant), `ambiguous` (repeated text allows more than one result), `encoding`, or `out_of_reach` (text to undo has gone to another file). More may be added.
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
            The file with everything else merged, and `mine` at each place. To choose that side, `put` this text with the head as the base. It has the same limits as a side's `text`.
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
            The fix as a code, where each client has its own way to carry it out: `allow_mass_delete`, `allow_secret` (name the path in the contract's `allow_secrets`), `raise_limit` (the one that `rule` names), `store_in_lfs`, `track_in_lfs` (name the path in `.gitattributes`) or `upload_object`. More may be added.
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
            The new version is the submit's `base` with exactly its changes, so its author need fetch nothing: no version came between, nothing was moved to LFS, and no `.gitattributes` changed. A resend may leave it out.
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
    Role: {type: string, enum: [owner, writer, reader]}
    RepoKind: {type: string, enum: [files, knowledge]}
    Identity:
      type: object
      required: [user, token]
      properties:
        user: {$ref: "#/components/schemas/User"}
        token: {$ref: "#/components/schemas/Token"}
        needs_password: {type: boolean, description: "The caller is a browser session, and its user could not sign in again."}
        can_reset_password: {type: boolean, description: The caller may replace the password without giving it.}
    User:
      type: object
      required: [id, name, admin, can_create_projects, created_at]
      properties:
        id: {type: string}
        name: {type: string}
        admin: {type: boolean}
        can_create_projects: {type: boolean}
        has_password: {type: boolean}
        oidc_identity: {type: string, description: "The email address or name that the provider gave, if an identity is connected."}
        created_at: {type: string, format: date-time}
    NewUser:
      allOf:
        - {$ref: "#/components/schemas/User"}
        - type: object
          required: [token]
          properties:
            token: {type: string}
            token_expires_at: {type: string, format: date-time, description: Set if the caller's own token expires., x-go-type-skip-optional-pointer: false}
    UpdateUserRequest:
      type: object
      additionalProperties: false
      properties:
        can_create_projects: {type: boolean, description: Unchanged if absent., x-go-type-skip-optional-pointer: false}
    CreateUserRequest:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string}
        admin: {type: boolean}
    Project:
      type: object
      required: [id, name, role, created_at]
      properties:
        id: {type: string}
        name: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        created_at: {type: string, format: date-time}
        deleted_at: {type: string, format: date-time, x-go-type-skip-optional-pointer: false}
        former_names: {type: array, description: Earlier names that still lead to the project., items: {type: string}}
    UpdateProjectRequest:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string}
    ProjectUsage:
      type: object
      required: [project, stored_bytes, repos]
      properties:
        project: {type: string}
        deleted_at: {type: string, format: date-time, x-go-type-skip-optional-pointer: false}
        stored_bytes: {type: integer, format: int64, description: "The sum over its repositories, including deleted ones that can still come back."}
        repos: {type: array, items: {$ref: "#/components/schemas/RepoUsage"}}
    RepoUsage:
      type: object
      required: [id, name, usage]
      properties:
        id: {type: string}
        name: {type: string}
        deleted_at: {type: string, format: date-time, x-go-type-skip-optional-pointer: false}
        usage: {$ref: "#/components/schemas/Usage"}
    CreateProjectRequest:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string}
    UndeleteProjectRequest:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The name that it had if absent.}
    Member:
      type: object
      required: [user, role]
      properties:
        user: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        read_paths: {type: array, description: Absent for a member who may read the whole project., items: {type: string}}
        admin: {type: boolean, description: "The user is an administrator, and so is an owner even without this membership."}
    SetMemberRequest:
      type: object
      additionalProperties: false
      required: [role]
      properties:
        role: {$ref: "#/components/schemas/Role"}
        read_paths:
          type: array
          description: >-
            As for an agent token. If absent, a member keeps the read paths that they have. An empty list lets them read the whole project, as an owner always can.
          maxItems: 32
          items: {type: string}
          x-go-type-skip-optional-pointer: false
        if_role:
          type: string
          description: Gives `conflict` unless the user has this role now. `none` means that they are not a member.
          enum: [none, reader, writer, owner]
        if_read_paths:
          type: array
          description: Gives `conflict` unless the member has exactly these read paths now.
          maxItems: 32
          items: {type: string}
          x-go-type-skip-optional-pointer: false
    Repository:
      type: object
      required: [id, project, name, kind, cell, created_at]
      properties:
        id: {type: string}
        project: {type: string}
        name: {type: string}
        kind: {$ref: "#/components/schemas/RepoKind"}
        cell: {type: string}
        created_at: {type: string, format: date-time}
        deleted_at: {type: string, format: date-time, x-go-type-skip-optional-pointer: false}
    UndeleteRepoRequest:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The name that it had if absent.}
    CreateRepoRequest:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string}
        kind: {$ref: "#/components/schemas/RepoKind"}
    Token:
      type: object
      required: [id, user, read_only, created_at]
      properties:
        id: {type: string}
        user: {type: string}
        label: {type: string}
        project: {type: string}
        agent: {type: string}
        run: {type: string}
        read_only: {type: boolean}
        write_paths: {type: array, items: {type: string}}
        read_paths: {type: array, description: The user's own read paths apply as well., items: {type: string}}
        minted_by: {type: string, description: "The id of the agent token that made this one, and with which it ends."}
        created_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time, x-go-type-skip-optional-pointer: false}
        last_used_at: {type: string, format: date-time, description: "In a list, its last recorded use. That may be up to six minutes before the true one.", x-go-type-skip-optional-pointer: false}
    CreateUserTokenRequest:
      type: object
      additionalProperties: false
      properties:
        label: {type: string, maxLength: 100}
        ttl_seconds: {type: integer, format: int64, minimum: 1, maximum: 315360000, description: "No expiry if absent. It ends no later than the caller's own token."}
    CreateAgentTokenRequest:
      type: object
      additionalProperties: false
      required: [agent]
      properties:
        agent: {type: string}
        run: {type: string, description: "Made up if absent. A sub-agent has its agent's run if absent, and otherwise `AGENTS-RUN/RUN`."}
        read_only: {type: boolean}
        read_paths:
          type: array
          description: >-
            Each is `REPO` or `REPO/FOLDER`. With any, the token can read and write nothing else, and no reply names anything else. Git refuses a token that may read only part of a repository.
          maxItems: 32
          items: {type: string}
        write_paths:
          type: array
          description: Each is `REPO` or `REPO/FOLDER`. With any, everything else is read-only.
          maxItems: 32
          items: {type: string}
        ttl_seconds: {type: integer, format: int64, minimum: 1, maximum: 315360000, description: "Eight hours if absent. It ends no later than the caller's own token."}
    Location:
      type: object
      required: [repo_id, cell, url, git_url, credential, expires_at]
      properties:
        repo_id: {type: string}
        cell: {type: string}
        url: {type: string, description: "The cell's address, without `/api/v1`."}
        git_url: {type: string}
        credential: {type: string}
        expires_at: {type: string, format: date-time}
    KeySet:
      type: object
      required: [keys]
      properties:
        keys: {type: array, items: {$ref: "#/components/schemas/Key"}}
    Key:
      type: object
      required: [kty, crv, alg, use, kid, x]
      properties:
        kty: {type: string}
        crv: {type: string}
        alg: {type: string}
        use: {type: string}
        kid: {type: string}
        x: {type: string}
    SignInRequest:
      type: object
      description: Either `user` with `password`, or `token`, or `code`.
      additionalProperties: false
      properties:
        user: {type: string, maxLength: 100}
        password: {type: string, maxLength: 256}
        token: {type: string}
        code: {type: string}
    OneTimeLink:
      type: object
      required: [id, code, url, expires_at]
      properties:
        id: {type: string}
        code: {type: string}
        url: {type: string}
        expires_at: {type: string, format: date-time}
    Invitation:
      type: object
      required: [id, project, role, invited_by, expires_at]
      properties:
        id: {type: string}
        project: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        read_paths: {type: array, items: {type: string}}
        invited_by: {type: string}
        expires_at: {type: string, format: date-time}
    CreateInvitationRequest:
      type: object
      additionalProperties: false
      required: [role]
      properties:
        role: {$ref: "#/components/schemas/Role"}
        read_paths: {type: array, description: Those that the new member gets., maxItems: 32, items: {type: string}}
        ttl_seconds: {type: integer, format: int64, minimum: 1, maximum: 315360000, description: "Seven days if absent. It ends no later than the caller's own token."}
    PreviewInvitationRequest:
      type: object
      additionalProperties: false
      required: [code]
      properties:
        code: {type: string}
    AcceptInvitationRequest:
      type: object
      additionalProperties: false
      required: [code]
      properties:
        code: {type: string}
        user: {type: string, description: "The name of a new user or, with their password, of an existing one."}
        password: {type: string, maxLength: 256, description: "Without one, a new user has only this browser session."}
    Cell:
      type: object
      required: [name, url, open, live, repositories, seen_at]
      properties:
        name: {type: string}
        url: {type: string}
        open: {type: boolean, description: Whether new repositories may be placed here.}
        live: {type: boolean, description: Whether its heartbeat is recent.}
        repositories: {type: integer, format: int64}
        seen_at: {type: string, format: date-time}
    UpdateCellRequest:
      type: object
      additionalProperties: false
      required: [open]
      properties:
        open: {type: boolean}
    HeartbeatRequest:
      type: object
      additionalProperties: false
      properties:
        url: {type: string, maxLength: 2000, description: Where clients reach the cell. Only a proxy sends it.}
        removed: {type: array, maxItems: 1000, description: Repositories removed since the last heartbeat., items: {type: string}}
        authors: {type: array, maxItems: 1000, description: User names that the cell's history has., items: {type: string}}
        authors_done: {type: boolean, description: The cell has now sent all such names.}
    HeartbeatReply:
      type: object
      required: [remove]
      properties:
        remove: {type: array, description: Repositories that can no longer be undeleted., items: {type: string}}
        send_authors: {type: boolean, description: "The cell's history is older than the control plane's list of names in use, so the cell should send `authors`."}
    Revocations:
      type: object
      required: [items, latest]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Revocation"}}
        latest: {type: integer, format: int64, description: The serial of the newest revocation. It falls only if the catalog is restored.}
    Revocation:
      type: object
      required: [serial, subject]
      properties:
        serial: {type: integer, format: int64}
        subject: {type: string, description: "A token, user, project, repository or membership, as credentials name it."}
    UserPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/User"}}
        next: {type: string}
    ProjectPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Project"}}
        next: {type: string}
    MemberPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Member"}}
        next: {type: string}
    RepositoryPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Repository"}}
        next: {type: string}
    TokenPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Token"}}
        next: {type: string}
    InvitationPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Invitation"}}
        next: {type: string}
    CellPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Cell"}}
        next: {type: string}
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
            Present if the document has scans or is an image. It is `pending` until OCR has read them, and then `done`. It is `unavailable` while the server lacks tesseract.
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
        Documents that could not be read, or not to their end, and then text files whose letters are a guess. With any, the answer may be partial. Every page of a search lists the documents, but only the text files that it searched.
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
    Outcome:
      type: object
      required: [status]
      properties:
        status:
          type: string
          enum: [landed, not_landed, unknown]
          description: >-
            `landed` comes with the write's `result`, which after a day lists no merged files. `unknown` needs `any_user`: some of the versions are from a release that did not record user ids, so their keys cannot be compared.
        result: {$ref: "#/components/schemas/WriteResult"}
    OnStale:
      type: string
      description: >-
        What to do when the base is not the head. `reject`, the default, gives `stale_base`. `replay` applies untouched paths and merges text, so that only a true conflict returns.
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
            The version that was read. Without one, changes apply to the head, where a `put` over an existing file, or a `delete`, is a `conflict`.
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
            Checks the changes and answers as a real submit would, but stores nothing. LFS objects need not have been uploaded, and the `Idempotency-Key` is ignored.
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
            The text that a `put` started from, if that is not the file at its `base`. After a put that was `merged`, its author has not seen the result. To write again without reading, send that put's text here, and the version that it made as `base`.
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
          allOf: [{$ref: "#/components/schemas/Author"}]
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
        usage: {$ref: "#/components/schemas/Usage"}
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
        changes: {type: array, items: {$ref: "#/components/schemas/PathChange"}}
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
            The words that changed where lines replaced other lines, in the patch's order. A word that only moved to another line is not among them. Lines that were only added or only removed have none.
        note:
          type: string
          description: >-
            What the patch does not show: why it is missing or cut, that its letters are a guess, or that the mode, the encoding, the byte order mark, line ends or the Unicode normal form changed.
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
        What a line has of one sentence, cell or value, or of several neighbours that one version wrote. Offsets count Unicode code points in the line's `text`.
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
            The head that a preview showed. If the outcome would now differ from that preview's, the reply is `stale_base` with a fresh `preview`.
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
            The head that a preview showed. If the outcome would now differ from that preview's, the reply is `stale_base` with a fresh `preview`.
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
        Settles one by one the conflicts of a `put`, or of any change to an Office file. Its keys are the `id`s of their places, and each value is `mine` or `theirs`. Send the same change again, with the same base. The reply lists the places that are still open.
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
          allOf: [{$ref: "#/components/schemas/PathConflict"}]
          x-go-type-skip-optional-pointer: false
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
            For a blocker `match`, `copy`, `may_be_moved`, `pending` or `tag`. For an unread file `encrypted`, `failed`, `unread_scans`, `truncated`, `binary`, `archive`, `missing` or `pending`.
        message: {type: string}
    PurgeState:
      type: object
      required: [purges, erasing]
      properties:
        purges: {type: integer, format: int64, description: How many the repository has had.}
        erasing: {type: boolean, description: Whether the server's storage may still hold what the last one removed.}
    SetPasswordRequest:
      type: object
      additionalProperties: false
      required: [password]
      properties:
        password: {type: string, maxLength: 256, description: "At least 12 characters, and not a well-known password."}
        current_password: {type: string, maxLength: 256, description: "Needed if there is one, unless `GET /me` says `can_reset_password`."}
    SignInMethods:
      type: object
      properties:
        oidc_provider: {type: string, description: "The host name of the OpenID Connect provider, if there is one."}
    BeginOIDCRequest:
      type: object
      additionalProperties: false
      properties:
        invitation: {type: string, maxLength: 100, description: The code of an invitation to accept. It lets someone who has no account get one.}
        connect: {type: boolean, description: "Connect the identity to the signed-in user, instead of signing in."}
        next: {type: string, maxLength: 2800, pattern: '^/([!-.0-\[\]-~][!-~]*)?$', description: An address on this server to return to.}
    FinishOIDCRequest:
      type: object
      additionalProperties: false
      required: [code, state]
      properties:
        code: {type: string, maxLength: 8000}
        state: {type: string, maxLength: 100}
    Redirection:
      type: object
      required: [url]
      properties:
        url: {type: string}
    PendingLogin:
      type: object
      required: [secret, code, expires_at]
      properties:
        secret: {type: string, description: "For `/logins/collect` alone. Never show it."}
        code: {type: string}
        expires_at: {type: string, format: date-time}
    ApproveLoginRequest:
      type: object
      additionalProperties: false
      required: [code]
      properties:
        code: {type: string, maxLength: 100}
    CollectLoginRequest:
      type: object
      additionalProperties: false
      required: [secret]
      properties:
        secret: {type: string, maxLength: 100}
        label: {type: string, maxLength: 100, description: The label of the new token.}
    CollectedLogin:
      type: object
      properties:
        token:
          allOf: [{$ref: "#/components/schemas/NewToken"}]
          x-go-type-skip-optional-pointer: false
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
            Up to 100 bytes: letters of any script, digits and `. _ - +`. It starts with a letter or digit, and is not a number such as `41` or `v41`. Letter case does not tell two tags apart.
        version: {type: integer, format: int64, minimum: 0, description: The head if absent., x-go-type-skip-optional-pointer: false}
