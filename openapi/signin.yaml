openapi: 3.0.3
info: {title: "Bothy: signing in", version: "1"}
paths:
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        "429": {$ref: "bothy.yaml#/components/responses/Overloaded"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "503": {$ref: "bothy.yaml#/components/responses/Unavailable"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        "503": {$ref: "bothy.yaml#/components/responses/Unavailable"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "404": {$ref: "bothy.yaml#/components/responses/NotFound"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        "403": {$ref: "bothy.yaml#/components/responses/Forbidden"}
        "409": {$ref: "bothy.yaml#/components/responses/Conflict"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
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
        "400": {$ref: "bothy.yaml#/components/responses/InvalidRequest"}
        "401": {$ref: "bothy.yaml#/components/responses/Unauthorized"}
        default: {$ref: "bothy.yaml#/components/responses/OtherProblem"}
components:
  schemas:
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
          allOf: [{$ref: "bothy.yaml#/components/schemas/NewToken"}]
          x-go-type-skip-optional-pointer: false
