openapi: 3.0.3
info: {title: "Bothy: control plane", version: "1"}
paths:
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
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /users:
    get:
      operationId: listUsers
      tags: [control]
      summary: List users
      description: >-
        For administrators.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UserPage"}
              example: {items: [{id: u7kq2m, name: mira, admin: false, can_create_projects: true, created_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
    delete:
      operationId: deleteUser
      tags: [control]
      summary: Delete a user, with their tokens and memberships
      description: >-
        For administrators. History keeps the name, so it is never given out again.
      responses:
        "204":
          description: Deleted.
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /users/{user}/tokens:
    parameters:
      - {name: user, in: path, required: true, schema: {type: string}}
    get:
      operationId: listUserTokens
      tags: [control]
      summary: List a user's own tokens
      parameters:
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TokenPage"}
              example: {items: [{id: t9fb3s, user: mira, label: laptop, read_only: false, created_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
              schema: {$ref: "bothy.yaml#/components/schemas/NewToken"}
              example: {id: t9fb3s, token: bothy_…}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects:
    get:
      operationId: listProjects
      tags: [control]
      summary: List the projects that the token can see
      parameters:
        - {name: deleted, in: query, description: List those that can be undeleted instead., schema: {type: boolean}}
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ProjectPage"}
              example: {items: [{id: p4xw9c, name: acme, role: owner, created_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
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
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
    delete:
      operationId: deleteProject
      tags: [control]
      summary: Delete a project
      description: >-
        Its name is free at once. It can be undeleted for seven days, and is then collected.
      responses:
        "204":
          description: Deleted.
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}/former-names/{name}:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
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
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}/usage:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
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
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "503": {$ref: "bothy.yaml#/components/responses/Unavailable"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}/undelete:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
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
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}/members:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
    get:
      operationId: listMembers
      tags: [control]
      summary: List members
      description: A caller with read paths sees only their own user.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/MemberPage"}
              example: {items: [{user: mira, role: writer}]}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}/members/{user}:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
    delete:
      operationId: removeMember
      tags: [control]
      summary: Remove a member
      description: >-
        For owners, and for a member who leaves.
      responses:
        "204":
          description: Removed. Their agent tokens for the project stop working.
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}/repos:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
    get:
      operationId: listRepos
      tags: [control]
      summary: List repositories
      parameters:
        - {name: deleted, in: query, description: "For an owner, list those that can be undeleted instead.", schema: {type: boolean}}
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RepositoryPage"}
              example: {items: [{id: r2hd8n, project: acme, name: brain, kind: knowledge, cell: default, created_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}/repos/{repo}:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
    delete:
      operationId: deleteRepo
      tags: [control]
      summary: Delete a repository
      description: >-
        For owners. Its name is free at once. It can be undeleted for seven days, and is then removed. `files` goes only with its project.
      responses:
        "204":
          description: Deleted.
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}/repos/{repo}/undelete:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}/tokens:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
    get:
      operationId: listAgentTokens
      tags: [control]
      summary: List agent tokens
      parameters:
        - {name: run, in: query, schema: {type: string}}
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page. An owner sees everyone's, and an agent those of its sub-agents.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TokenPage"}
              example: {items: [{id: t9fb3s, user: admin, project: acme, agent: analyst, run: night-7, read_only: false, created_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
    post:
      operationId: createAgentToken
      tags: [control]
      summary: Delegate a token to an agent
      description: >-
        It never allows more than its user may do, and cannot change contracts or members. An agent token can make one for a
        sub-agent. That has the agent's limits wherever the request sets none, can never be wider, and ends when the agent's token does.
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
              schema: {$ref: "bothy.yaml#/components/schemas/NewToken"}
              example: {id: t9fb3s, token: bothy_…, run: night-7, expires_at: "2026-12-01T09:00:00Z"}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}/tokens/{id}:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - {name: id, in: path, required: true, schema: {type: string}}
    delete:
      operationId: revokeAgentToken
      tags: [control]
      summary: Revoke an agent token
      responses:
        "204":
          description: Revoked. Its credentials, uploads and streams end within five seconds.
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /repos/{project}/{repo}/locate:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
      - $ref: "bothy.yaml#/components/parameters/RepoName"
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
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "503": {$ref: "bothy.yaml#/components/responses/Unavailable"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /session:
    post:
      operationId: signIn
      tags: [control]
      summary: Start a browser session
      description: >-
        Takes a user name and password, a token, or the code of a one-time link, and sets the HttpOnly cookie `bothy_session`.
        Every route accepts that cookie in place of `Authorization`, but refuses a write that
        another origin sent. A session lasts 30 days, and no longer than the token it came from.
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
    delete:
      operationId: signOut
      tags: [control]
      summary: End the browser session
      security: []
      responses:
        "204":
          description: The session, if there was one, is over and its cookie is cleared.
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}/invitations:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
    get:
      operationId: listInvitations
      tags: [control]
      summary: List open invitations
      description: >-
        For owners.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/InvitationPage"}
              example: {items: [{id: t5hx2a, project: acme, role: writer, invited_by: mira, expires_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /projects/{project}/invitations/{id}:
    parameters:
      - $ref: "bothy.yaml#/components/parameters/ProjectName"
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
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /invitations/accept:
    post:
      operationId: acceptInvitation
      tags: [control]
      summary: Accept an invitation
      description: >-
        With `user`, creates that user, or checks their password if they exist, and signs the browser in as `POST /session` does.
        Without it, the caller joins, keeping a higher role if they have one.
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
  /cells:
    get:
      operationId: listCells
      tags: [control]
      summary: List cells
      description: >-
        For administrators.
      parameters:
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CellPage"}
              example: {items: [{name: east, url: "https://east.example.com", open: true, live: true, repositories: 12, seen_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        - $ref: "bothy.yaml#/components/parameters/Limit"
        - $ref: "bothy.yaml#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TokenPage"}
              example: {items: [{id: t9fb3s, user: admin, read_only: false, created_at: "2026-12-01T09:00:00Z"}]}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
    post:
      operationId: createCellToken
      tags: [control]
      summary: Create the token that a cell registers with
      description: >-
        For administrators. It allows only that cell's heartbeat and its list of revocations. It never
        expires, so the caller's own token must not either.
      responses:
        "201":
          description: The token, shown only here.
          content:
            application/json:
              schema: {$ref: "bothy.yaml#/components/schemas/NewToken"}
              example: {id: t9fb3s, token: bothy_…}
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
components:
  schemas:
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
        usage: {$ref: "bothy.yaml#/components/schemas/Usage"}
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
            As for an agent token. If absent, a member keeps the read paths that they have. An empty list lets them read
            the whole project, as an owner always can.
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
            Each is `REPO` or `REPO/FOLDER`. With any, the token can read and write nothing else, and no reply names anything
            else. Git refuses a token that may read only part of a repository.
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
