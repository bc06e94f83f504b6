// Code generated from the API's spec by "make generate". DO NOT EDIT.

export interface paths {
    "/projects/{project}/audit": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        /**
         * Read a project's audit log
         * @description For owners. It includes the logs of the project's repositories, and is a 503 if one of them cannot be read.
         */
        get: operations["listAudit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read the server's audit log
         * @description For administrators. It has what belongs to no project, such as users, their own tokens, and cells.
         */
        get: operations["listServerAudit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/audit": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * Read one repository's part of the audit log
         * @description For owners, and never through an agent token.
         */
        get: operations["listRepoAudit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/repos/{repo}/bookmark": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * Say how far the caller has read a repository's history
         * @description Each person has one bookmark in each repository. Agents have none.
         */
        get: operations["getBookmark"];
        /** Move the caller's bookmark */
        put: operations["setBookmark"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/consents/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Say which application asks for access
         * @description The consent page calls this for an OAuth authorization request. Applications do not: they begin at `/.well-known/oauth-protected-resource/mcp`.
         */
        post: operations["previewConsent"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/consents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Let an application work in a project as an agent
         * @description It makes an agent token, which only the application can use, and only at `/mcp`.
         */
        post: operations["giveConsent"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/links": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Make a link that downloads or uploads one file
         * @description Whoever has the link needs no token, and acts as the caller. It lasts 15 minutes, and ends with the caller's access. Download with `GET`. Upload the file's bytes with `PUT`, or open the link in a browser. An upload link writes once, and merges or conflicts as `PUT /file` does. A token keeps only its newest 100 links.
         */
        post: operations["createFileLink"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Say whose token this is */
        get: operations["getMe"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/users": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List users
         * @description For administrators.
         */
        get: operations["listUsers"];
        put?: never;
        /**
         * Create a user, with a first token
         * @description For administrators.
         */
        post: operations["createUser"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/users/{user}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                user: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Delete a user, with their tokens and memberships
         * @description For administrators. History keeps the name, so it is never given out again.
         */
        delete: operations["deleteUser"];
        options?: never;
        head?: never;
        /**
         * Say whether a user may create projects
         * @description For administrators. Someone who joined by invitation may not, until this allows it.
         */
        patch: operations["updateUser"];
        trace?: never;
    };
    "/users/{user}/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                user: string;
            };
            cookie?: never;
        };
        /** List a user's own tokens */
        get: operations["listUserTokens"];
        put?: never;
        /**
         * Create a user token
         * @description For that user or an administrator.
         */
        post: operations["createUserToken"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/users/{user}/tokens/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                user: string;
                id: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Revoke a user token */
        delete: operations["revokeUserToken"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the projects that the token can see */
        get: operations["listProjects"];
        put?: never;
        /**
         * Create a project, with its `files` repository
         * @description For users who have `can_create_projects`.
         */
        post: operations["createProject"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        /** Read a project */
        get: operations["getProject"];
        put?: never;
        post?: never;
        /**
         * Delete a project
         * @description Its name is free at once. It can be undeleted for seven days, and is then collected.
         */
        delete: operations["deleteProject"];
        options?: never;
        head?: never;
        /**
         * Rename a project
         * @description For owners. The old name still leads to the project, and nobody else can take it, until it is released.
         */
        patch: operations["updateProject"];
        trace?: never;
    };
    "/projects/{project}/former-names/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                name: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Release a project's former name
         * @description For owners. Checkouts, Git remotes and links that use the name stop working, and anyone may take it.
         */
        delete: operations["releaseProjectName"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/usage": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        /**
         * Say how many bytes a project stores
         * @description For owners. The id of a deleted project works too.
         */
        get: operations["getProjectUsage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/undelete": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Bring back the last deleted project of this name */
        post: operations["undeleteProject"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/deleted-projects/{id}/undelete": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description From the list of deleted projects. */
                id: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Bring back one deleted project, under a new name if need be */
        post: operations["undeleteProjectByID"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/members": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        /**
         * List members
         * @description A caller with read paths sees only their own user.
         */
        get: operations["listMembers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/members/{user}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                user: string;
            };
            cookie?: never;
        };
        get?: never;
        /**
         * Add a member, or change their role or read paths
         * @description For owners. A project always keeps one owner. An administrator is an owner of every project, and cannot be demoted.
         */
        put: operations["setMember"];
        post?: never;
        /**
         * Remove a member
         * @description For owners, and for a member who leaves.
         */
        delete: operations["removeMember"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/repos": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        /** List repositories */
        get: operations["listRepos"];
        put?: never;
        /**
         * Create a repository
         * @description For owners.
         */
        post: operations["createRepo"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/repos/{repo}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Delete a repository
         * @description For owners. Its name is free at once. It can be undeleted for seven days, and is then removed. `files` goes only with its project.
         */
        delete: operations["deleteRepo"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/repos/{repo}/undelete": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @description An id, or a name, which means the last repository of that name to be deleted. */
                repo: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Bring back a deleted repository
         * @description For owners.
         */
        post: operations["undeleteRepo"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        /** List agent tokens */
        get: operations["listAgentTokens"];
        put?: never;
        /**
         * Delegate a token to an agent
         * @description It never allows more than its user may do, and cannot change contracts or members. An agent token can make one for a sub-agent. That has the agent's limits wherever the request sets none, can never be wider, and ends when the agent's token does.
         */
        post: operations["createAgentToken"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/tokens/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                id: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Revoke an agent token */
        delete: operations["revokeAgentToken"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/locate": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Find a repository's cell and get a credential for it */
        post: operations["locate"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read the keys that verify credentials */
        get: operations["getKeys"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/keys/rotate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Sign with a new key
         * @description For administrators. The old key stays in the set until its credentials have expired.
         */
        post: operations["rotateKeys"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/session": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start a browser session
         * @description Takes a user name and password, a token, or the code of a one-time link, and sets the HttpOnly cookie `bothy_session`. Every route accepts that cookie in place of `Authorization`, but refuses a write that another origin sent. A session lasts 30 days, and no longer than the token it came from.
         */
        post: operations["signIn"];
        /** End the browser session */
        delete: operations["signOut"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/users/{user}/signin-links": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                user: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Make a one-time link that signs a browser in
         * @description For that user or an administrator. It lasts a day. An administrator's link also lets the user choose a new password without the old one.
         */
        post: operations["createSignInLink"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/invitations": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        /**
         * List open invitations
         * @description For owners.
         */
        get: operations["listInvitations"];
        put?: never;
        /**
         * Invite someone to a project
         * @description For owners. The link works once, and only while its maker is an owner.
         */
        post: operations["createInvitation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/invitations/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                id: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Withdraw an invitation
         * @description For owners.
         */
        delete: operations["revokeInvitation"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/invitations/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Say what an invitation is for, without using it up */
        post: operations["previewInvitation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/invitations/accept": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Accept an invitation
         * @description With `user`, creates that user, or checks their password if they exist, and signs the browser in as `POST /session` does. Without it, the caller joins, keeping a higher role if they have one.
         */
        post: operations["acceptInvitation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/cells": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List cells
         * @description For administrators.
         */
        get: operations["listCells"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/cells/{cell}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                cell: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Open or close a cell
         * @description For administrators. A closed cell serves the repositories it has, and gets no new ones.
         */
        patch: operations["updateCell"];
        trace?: never;
    };
    "/cells/{cell}/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                cell: string;
            };
            cookie?: never;
        };
        /**
         * List a cell's tokens
         * @description For administrators.
         */
        get: operations["listCellTokens"];
        put?: never;
        /**
         * Create the token that a cell registers with
         * @description For administrators. It allows only that cell's heartbeat and its list of revocations. It never expires, so the caller's own token must not either.
         */
        post: operations["createCellToken"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/cells/{cell}/tokens/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                cell: string;
                id: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Revoke a cell's token
         * @description For administrators.
         */
        delete: operations["revokeCellToken"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/cells/{cell}/heartbeat": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                cell: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Register a cell, and say that it is alive
         * @description `bothyd` sends this every few seconds, with the cell's token.
         */
        post: operations["heartbeat"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/cells/{cell}/revocations": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                cell: string;
            };
            cookie?: never;
        };
        /**
         * List what has been revoked lately
         * @description `bothyd` asks every second, with the cell's token, and refuses the credentials that were issued before.
         */
        get: operations["listRevocations"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/manifest": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /** List documents and other large files, with their parsing status */
        get: operations["getManifest"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/text": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * Read a document's parsed text
         * @description A pending document is `not_ready`. One with no text is `not_found`, with the reason.
         */
        get: operations["getText"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/page": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * Show a page of a PDF, or an image, as a PNG
         * @description Any other format, and a page that the file lacks, is `invalid_request`, with the reason.
         */
        get: operations["getPage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/texts": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stream the parsed text of many documents
         * @description A read, in the format of `/snapshot`, under each document's own path. Documents with no text are left out.
         */
        post: operations["getTexts"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/search": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * Find lines in text files and parsed documents
         * @description A phrase is found over a line's end, and whatever its quotes, dashes and spacing. An expression is exact, and matches within one line.
         */
        get: operations["search"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/explore": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /** Find the pages most relevant to a question */
        get: operations["explore"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/ask": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Answer a question from the files, with checked citations
         * @description A read, by the language model that the server's operator has set. With `Accept: text/event-stream`, the reply is `progress` events (`AskProgress`), and then one `answer` (`Answer`) or `error` (`Problem`).
         */
        post: operations["ask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/head": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /** Read the head */
        get: operations["getHead"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/submit": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Land changes as one version
         * @description All changes land or none do. The body may be up to 64 MiB.
         */
        post: operations["submit"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/outcome": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * Learn whether a write landed
         * @description Finds a write by its `Idempotency-Key`, however long ago it was sent. If a key was used again after a day, the newest write counts. A write that changed nothing is remembered only for a day, and only for its own user.
         */
        get: operations["getOutcome"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/file": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /** Read a file's real bytes */
        get: operations["getFile"];
        /**
         * Write one file from a stream
         * @description A submit of one `put`, of any size that the contract allows.
         */
        put: operations["putFile"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/tree": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * List a folder
         * @description In Git's order, unless `sorted` is set. A `path` that names a file lists that file.
         */
        get: operations["listTree"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/archive": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * Download a folder as a zip
         * @description It holds the real bytes of large files too. Its names start below the folder.
         */
        get: operations["getArchive"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/snapshot": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * Stream a version, or its difference from another
         * @description A Zstandard stream of JSON lines: a header, then for each file a line and `size` bytes,
         *     then `{"end":true}`. Deletions come first. Large files are LFS pointers. `from` may be a
         *     compacted version, in which case every path touched since is sent, changed or not.
         */
        get: operations["getSnapshot"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/contract": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /** Read the contract and current usage */
        get: operations["getContract"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Change the contract
         * @description For owners, and never through an agent token. It binds later writes only.
         */
        patch: operations["patchContract"];
        trace?: never;
    };
    "/repos/{project}/{repo}/lfs/batch": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Get links to upload or download large files
         * @description The Git LFS batch API, which is also at `/git/{project}/{repo}.git/info/lfs/objects/batch`. An upload that is already stored gets no action. Submit an uploaded object within a day.
         */
        post: operations["lfsBatch"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/history": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * List versions, newest first
         * @description Compacted versions are listed too. Filters combine.
         */
        get: operations["listHistory"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/runs": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * Sum up history by run, newest first
         * @description An item is all the versions of one agent's run, or a person's versions with less than an hour between them, which no other person's came between. Filters combine.
         */
        get: operations["listRuns"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/diff": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * Compare two versions
         * @description Documents compare by their parsed text. A page also ends at about 4 MiB of patches.
         */
        get: operations["getDiff"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/blame": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * Say who wrote each line, sentence and cell
         * @description Follows moves. In prose, tables, data and logs, a sentence, cell, value or record keeps its author when it is moved, sorted or re-wrapped, and a line has the newest author of those on it. A workbook has a line for each cell, and a Word file or a presentation one for each paragraph. Other files are blamed by lines, and other documents by the lines of their parsed text. A page also ends at about 50,000 parts.
         */
        get: operations["getBlame"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/restore": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make files what they were, as a new version */
        post: operations["restore"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/revert": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Take back one version and keep later edits */
        post: operations["revert"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/undo": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take back one agent run and keep everyone's later edits
         * @description A run that made no version in this repository is `not_found`.
         */
        post: operations["undo"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/compaction": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /** Say how far back content reaches */
        get: operations["getCompaction"];
        put?: never;
        /** Fold what the contract lets go, in the background */
        post: operations["startCompaction"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/events": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * Follow new versions
         * @description Server-sent events, one per version, in order and without gaps. The id is the version and the data is a history item. A comment line comes at once, every 15 seconds and after a compaction. The stream ends when its credential does: reconnect with `Last-Event-ID`. An id with no data is not an event, but is the position to reconnect with. A stream that is opened without a position starts with such an id, the head's.
         */
        get: operations["streamEvents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/cells": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * List a workbook's exact values and formulas
         * @description Sheet by sheet and row by row, without the empty cells.
         */
        get: operations["getCells"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/compare": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Compare two Office files that need not be in any version
         * @description It stores nothing, and needs only read access. A checkout uses it to show unsent changes.
         */
        post: operations["compareFiles"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/merge": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Merge two workbooks or Word files that need not be in any version
         * @description It stores nothing, and needs only read access. A submit merges by itself: this is for a checkout, which must bring others' changes into a file that has unsent work.
         */
        post: operations["mergeFiles"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/purge": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * See whether the last purge has been erased from storage
         * @description For owners, and never with an agent token.
         */
        get: operations["getPurgeState"];
        put?: never;
        /**
         * Remove files and texts from every version, for good
         * @description For owners, and never with an agent token. Files are followed through their moves, and each text becomes `[purged]` in files, messages and paths. Versions keep their numbers and authors, but get new commit and tree ids. A new version with no changes records who purged and when. While a dry run lists `blockers`, the purge is a 422 with the rule `purge_incomplete`. A purge of texts reads every version of every file, so the reply can take minutes.
         */
        post: operations["purge"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/me/password": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Set or change your password
         * @description Replacing a password ends the user's other browser sessions and sign-in links, but not their tokens. An agent's token, or one that expires, cannot set one.
         */
        put: operations["setPassword"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/session/methods": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Say how people can sign in */
        get: operations["getSignInMethods"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/session/oidc": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Begin signing in at the OpenID Connect provider
         * @description It sets a cookie that ties the attempt to this browser for ten minutes. The provider sends the browser back to the page `/signin/oidc`.
         */
        post: operations["beginOIDC"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/session/oidc/finish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Finish signing in at the OpenID Connect provider
         * @description It starts a session as `POST /session` does, or connects the identity to the signed-in user.
         */
        post: operations["finishOIDC"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/users/{user}/oidc": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                user: string;
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Disconnect a user's identity at the provider
         * @description For an administrator, or for that user once they have a password.
         */
        delete: operations["disconnectOIDC"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/logins": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Begin a login that a browser approves
         * @description The program shows the code, and its user types it at `/#/login`. Meanwhile the program polls `/logins/collect`.
         */
        post: operations["beginLogin"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/logins/approve": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Approve a login
         * @description The program that shows this code gets a token of the caller's.
         */
        post: operations["approveLogin"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/logins/collect": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Get a login's token, once it is approved */
        post: operations["collectLogin"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/repos/{project}/{repo}/tags": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        /**
         * List the named versions
         * @description All of them at once, the newest version first. Other routes take only numbers, so this is how a client resolves a name. A caller who may read only part of the repository sees none.
         */
        get: operations["listTags"];
        put?: never;
        /**
         * Name a version, and keep its content
         * @description For callers who may write the whole repository. A tag never moves: asking for it again succeeds if the version is the same, and is otherwise `already_exists`. A repository may have 1,000.
         */
        post: operations["createTag"];
        /**
         * Delete a tag
         * @description For owners, and for the user or the agent run that made it. If the version has been compacted and has no other tag, its content is then gone for good.
         */
        delete: operations["deleteTag"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Problem: {
            status: number;
            title: string;
            /** @description Stable. Each response lists its codes, and more may be added. */
            code: string;
            /** @description The cause. */
            detail: string;
            /** @description The next step, in the API's terms. A client can word its own from the other members. */
            hint: string;
            /** @description With `stale_base`, `conflict`, `base_compacted` and `history_changed`. */
            head?: components["schemas"]["Head"];
            /** @description With `stale_base`, the first 1,000 paths changed since the base. */
            changed_paths?: string[];
            conflicts?: components["schemas"]["PathConflict"][];
            violations?: components["schemas"]["Violation"][];
            /**
             * Format: int64
             * @description With `base_compacted` and `version_compacted`.
             */
            oldest_version?: number;
            /** @description With `invalid_request` from an undo, the users who each have a run with that id. */
            users?: string[];
            /** @description With `invalid_request` from an undo, the agents that each have a run with that id. */
            agents?: string[];
            /** @description With `stale_base` from an undo or a revert, what a dry run gives now. */
            preview?: components["schemas"]["WriteResult"];
            /** @description With `not_found`, what is not there, if it is a `project`, `repo`, `member` or `cell`. More may be added. */
            missing?: string;
            /**
             * Format: date-time
             * @description With a `missing` repository that was deleted, how long an owner can bring it back.
             */
            undelete_until?: string;
            /** @description The hint only refers to this document, so it is of no use to someone who does not write requests. */
            see_spec?: boolean;
        };
        Head: {
            /** Format: int64 */
            version: number;
            commit: string;
            /** @description A caller with `read_paths` gets ids that are not Git's, and that hold only for those paths. */
            tree: string;
            /** @description From `GET /head`, the files and folders that the caller may read, unless that is all of them. */
            read_paths?: string[];
        };
        Usage: {
            /** Format: int64 */
            files: number;
            /** Format: int64 */
            tree_bytes: number;
            /** Format: int64 */
            lfs_bytes: number;
            /**
             * Format: int64
             * @description Git objects, LFS objects and the journal, for all of the history. The other fields count the head.
             */
            stored_bytes: number;
        };
        NewToken: {
            id: string;
            token: string;
            run?: string;
            /** Format: date-time */
            expires_at?: string;
        };
        /** @description The authenticated writer of a version. */
        Author: {
            /** Format: int64 */
            version: number;
            user: string;
            agent?: string;
            run?: string;
            /** Format: date-time */
            time: string;
        };
        PathConflict: {
            path: string;
            /** @description `both_edited`, `both_added`, `binary`, `invalid_json`, `edit_delete`, `file_folder`, `exists`, `missing`, `no_base`, `no_match` (an edit's `old`), `not_in_base` (only the head has it), `read_changed`, `too_large`, `invalid_result` (the merged file would not read as both sides meant), `ambiguous` (repeated text allows more than one result), `encoding`, or `out_of_reach` (text to undo has gone to another file). More may be added. */
            reason: string;
            /** @description What is in conflict. It names the path. */
            message: string;
            mine: components["schemas"]["ConflictSide"];
            theirs: components["schemas"]["ConflictSide"];
            /** @description Who wrote the head's side of the first of `places` or, without those, who last changed the file. */
            changed_by?: components["schemas"]["Author"];
            /** @description What both sides started from, if they changed one text file. */
            base?: components["schemas"]["ConflictSide"];
            /** @description The first 20 sentences, cells, values or runs of lines that are in conflict, or the first 200 in an Office file. */
            places?: components["schemas"]["ConflictPlace"][];
            /** @description How many places are not listed. */
            more_places?: number;
            /** @description The file with everything else merged, and `mine` at each place. To choose that side, `put` this text with the head as the base. It has the same limits as a side's `text`. */
            merged_mine?: string;
            /** @description The same, with `theirs` at each place. */
            merged_theirs?: string;
        };
        /** @description A text is empty where its side has nothing, and is cut at 4 KiB. */
        ConflictPlace: {
            /** @description The place's name in `choices`. It changes if any of the three texts does. It is absent if choices cannot settle the file: a text is cut, or the edits clash as a whole. */
            id?: string;
            /** @description The place's line in the head's file. In an Office file it is the row or paragraph, or 0. */
            line: number;
            /** @description The headings, keys, row id or column that lead to the place, joined by ` > `. */
            within?: string;
            base: string;
            mine: string;
            theirs: string;
            /** @description Who wrote `theirs`. */
            changed_by?: components["schemas"]["Author"];
        };
        LeftInPlace: {
            path: string;
            /** @description The heading, header row or key. */
            text: string;
        };
        /** @description `mine` is what the write wanted, and `theirs` is what the head has. */
        ConflictSide: {
            exists: boolean;
            /** Format: int64 */
            size?: number;
            /** @description Of a file in LFS. */
            sha256?: string;
            /** @description UTF-8 text of up to 64 KiB, for the first 20 conflicts. `GET /file` has the rest. */
            text?: string;
        };
        Violation: {
            /** @description A contract field such as `max_deletes`, or a fixed rule such as `path` or `secret`. */
            rule: string;
            path?: string;
            /** @description The path's SHA-256 in hex, in place of a `path` that would repeat a secret. */
            path_sha256?: string;
            /** @description The SHA-256 of an upload that was refused, which has no path yet. */
            oid?: string;
            /** @description Where a secret is, in the file as it would have landed or in the message. */
            line?: number;
            /** @description The pushed commit that broke the rule. */
            commit?: string;
            /** @description What is wrong. It names the path, if there is one. */
            message: string;
            /** @description What to do about it, in the API's terms. */
            fix: string;
            /** @description The fix as a code, where each client has its own way to carry it out: `allow_mass_delete`, `allow_secret` (name the path in the contract's `allow_secrets`), `raise_limit` (the one that `rule` names), `store_in_lfs`, `track_in_lfs` (name the path in `.gitattributes`) or `upload_object`. More may be added. */
            remedy?: string;
        };
        PathChange: {
            /** @description `add`, `modify`, `delete` or `move`. */
            op: string;
            path: string;
            /** @description Where a moved file was. */
            from?: string;
        };
        WriteResult: {
            /**
             * Format: int64
             * @description The new version, or the head if nothing changed.
             */
            version: number;
            commit: string;
            tree: string;
            /** @description Whether any file changed or, in a dry run, would. If none did, no version was made, except to record an undo or a revert. */
            changed: boolean;
            /** @description Paths whose result also holds someone else's change. */
            merged: string[];
            /** @description Paths in which you and someone else inserted at the same place. Both insertions were kept, theirs first. */
            kept_both?: string[];
            /** @description What an undo or a revert did not remove, because someone else has written under it. */
            left_in_place?: components["schemas"]["LeftInPlace"][];
            /** @description The new version is the submit's `base` with exactly its changes, so its author need fetch nothing: no version came between, nothing was moved to LFS, and no `.gitattributes` changed. A resend may leave it out. */
            verbatim?: boolean;
            /** @description What `GET /compaction` would say. */
            compaction_needed?: boolean;
            dry_run?: boolean;
            /** @description What a restore, revert or undo changed, or what any dry run would change. */
            changes?: components["schemas"]["PathChange"][];
            /** @description What `skip_conflicts` left as it is. */
            skipped?: components["schemas"]["PathConflict"][];
            /** @description If a dry run asked for them, the next 20 of `changes` as `GET /diff` would show them afterwards. */
            diffs?: components["schemas"]["FileDiff"][];
        };
        AuditEntry: {
            id: string;
            /** Format: date-time */
            time: string;
            /** @description Who did it. */
            user: string;
            agent?: string;
            run?: string;
            /** @description The token or session that they used. */
            token_id?: string;
            /** @description `KIND.VERB`, such as `member.add` or `contract.change`. More may be added. */
            action: string;
            /** @description The repository that it was done in. */
            repo?: string;
            /** @description What it was done to, such as a member's name or a token's id. */
            subject?: string;
            changes: components["schemas"]["AuditChange"][];
        };
        /** @description A value is text. A number, a truth value or a list is given as its JSON. */
        AuditChange: {
            field: string;
            /** @description Absent if there was no value. */
            from?: string;
            /** @description Absent if there is no value now. */
            to?: string;
        };
        AuditPage: {
            items: components["schemas"]["AuditEntry"][];
            next?: string;
        };
        Bookmark: {
            /**
             * Format: int64
             * @description The latest version that the person has looked at.
             */
            seen?: number;
            /**
             * Format: int64
             * @description What `seen` was before this visit. A visit ends half an hour after the bookmark was last set.
             */
            since?: number;
            first_visit?: boolean;
        };
        SetBookmarkRequest: {
            /** Format: int64 */
            seen: number;
            /** @description Moves `since` there too. */
            caught_up?: boolean;
        };
        PreviewConsentRequest: {
            /** @description The query of the authorization request. */
            request: string;
        };
        ConsentPreview: {
            /** @description What the application calls itself. Nothing verifies it. */
            name: string;
            /** @description A name to suggest for its agent. */
            agent: string;
            /** @description The host that will get the access or, for a program on the person's computer, its URL scheme. */
            returns_to: string;
            /** @description The access goes to a program on the person's computer. */
            is_local?: boolean;
            /** @description The host of its metadata document, if it has one. */
            published_by?: string;
            /** @description Where to send the browser if the person refuses. */
            deny_url: string;
        };
        ConsentRequest: {
            /** @description The query of the authorization request. */
            request: string;
            project: string;
            agent: string;
            read_only?: boolean;
            /** @description Each is `REPO` or `REPO/FOLDER`. With any, the agent can read and write nothing else. */
            read_paths?: string[];
            /** Format: int64 */
            ttl_seconds: number;
        };
        Consent: {
            url: string;
        };
        CreateFileLinkRequest: {
            repo: string;
            path: string;
            upload?: boolean;
            /**
             * Format: int64
             * @description The version to download, which is otherwise the head at that time. For an upload it is the base, without which an existing file is a conflict.
             */
            version?: number;
            /** @description For an upload, its message in the history. */
            message?: string;
        };
        FileLink: {
            url: string;
            /** Format: date-time */
            expires_at: string;
        };
        /** @enum {string} */
        Role: "owner" | "writer" | "reader";
        /** @enum {string} */
        RepoKind: "files" | "knowledge";
        Identity: {
            user: components["schemas"]["User"];
            token: components["schemas"]["Token"];
            /** @description The caller is a browser session, and its user could not sign in again. */
            needs_password?: boolean;
            /** @description The caller may replace the password without giving it. */
            can_reset_password?: boolean;
        };
        User: {
            id: string;
            name: string;
            admin: boolean;
            can_create_projects: boolean;
            has_password?: boolean;
            /** @description The email address or name that the provider gave, if an identity is connected. */
            oidc_identity?: string;
            /** Format: date-time */
            created_at: string;
        };
        NewUser: components["schemas"]["User"] & {
            token: string;
            /**
             * Format: date-time
             * @description Set if the caller's own token expires.
             */
            token_expires_at?: string;
        };
        UpdateUserRequest: {
            /** @description Unchanged if absent. */
            can_create_projects?: boolean;
        };
        CreateUserRequest: {
            name: string;
            admin?: boolean;
        };
        Project: {
            id: string;
            name: string;
            role: components["schemas"]["Role"];
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            deleted_at?: string;
            /** @description Earlier names that still lead to the project. */
            former_names?: string[];
        };
        UpdateProjectRequest: {
            name: string;
        };
        ProjectUsage: {
            project: string;
            /** Format: date-time */
            deleted_at?: string;
            /**
             * Format: int64
             * @description The sum over its repositories, including deleted ones that can still come back.
             */
            stored_bytes: number;
            repos: components["schemas"]["RepoUsage"][];
        };
        RepoUsage: {
            id: string;
            name: string;
            /** Format: date-time */
            deleted_at?: string;
            usage: components["schemas"]["Usage"];
        };
        CreateProjectRequest: {
            name: string;
        };
        UndeleteProjectRequest: {
            /** @description The name that it had if absent. */
            name?: string;
        };
        Member: {
            user: string;
            role: components["schemas"]["Role"];
            /** @description Absent for a member who may read the whole project. */
            read_paths?: string[];
            /** @description The user is an administrator, and so is an owner even without this membership. */
            admin?: boolean;
        };
        SetMemberRequest: {
            role: components["schemas"]["Role"];
            /** @description As for an agent token. If absent, a member keeps the read paths that they have. An empty list lets them read the whole project, as an owner always can. */
            read_paths?: string[];
            /**
             * @description Gives `conflict` unless the user has this role now. `none` means that they are not a member.
             * @enum {string}
             */
            if_role?: "none" | "reader" | "writer" | "owner";
            /** @description Gives `conflict` unless the member has exactly these read paths now. */
            if_read_paths?: string[];
        };
        Repository: {
            id: string;
            project: string;
            name: string;
            kind: components["schemas"]["RepoKind"];
            cell: string;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            deleted_at?: string;
        };
        UndeleteRepoRequest: {
            /** @description The name that it had if absent. */
            name?: string;
        };
        CreateRepoRequest: {
            name: string;
            kind?: components["schemas"]["RepoKind"];
        };
        Token: {
            id: string;
            user: string;
            label?: string;
            project?: string;
            agent?: string;
            run?: string;
            read_only: boolean;
            write_paths?: string[];
            /** @description The user's own read paths apply as well. */
            read_paths?: string[];
            /** @description The id of the agent token that made this one, and with which it ends. */
            minted_by?: string;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            expires_at?: string;
            /**
             * Format: date-time
             * @description In a list, its last recorded use. That may be up to six minutes before the true one.
             */
            last_used_at?: string;
        };
        CreateUserTokenRequest: {
            label?: string;
            /**
             * Format: int64
             * @description No expiry if absent. It ends no later than the caller's own token.
             */
            ttl_seconds?: number;
        };
        CreateAgentTokenRequest: {
            agent: string;
            /** @description Made up if absent. A sub-agent has its agent's run if absent, and otherwise `AGENTS-RUN/RUN`. */
            run?: string;
            read_only?: boolean;
            /** @description Each is `REPO` or `REPO/FOLDER`. With any, the token can read and write nothing else, and no reply names anything else. Git refuses a token that may read only part of a repository. */
            read_paths?: string[];
            /** @description Each is `REPO` or `REPO/FOLDER`. With any, everything else is read-only. */
            write_paths?: string[];
            /**
             * Format: int64
             * @description Eight hours if absent. It ends no later than the caller's own token.
             */
            ttl_seconds?: number;
        };
        Location: {
            repo_id: string;
            cell: string;
            /** @description The cell's address, without `/api/v1`. */
            url: string;
            git_url: string;
            credential: string;
            /** Format: date-time */
            expires_at: string;
        };
        KeySet: {
            keys: components["schemas"]["Key"][];
        };
        Key: {
            kty: string;
            crv: string;
            alg: string;
            use: string;
            kid: string;
            x: string;
        };
        /** @description Either `user` with `password`, or `token`, or `code`. */
        SignInRequest: {
            user?: string;
            password?: string;
            token?: string;
            code?: string;
        };
        OneTimeLink: {
            id: string;
            code: string;
            url: string;
            /** Format: date-time */
            expires_at: string;
        };
        Invitation: {
            id: string;
            project: string;
            role: components["schemas"]["Role"];
            read_paths?: string[];
            invited_by: string;
            /** Format: date-time */
            expires_at: string;
        };
        CreateInvitationRequest: {
            role: components["schemas"]["Role"];
            /** @description Those that the new member gets. */
            read_paths?: string[];
            /**
             * Format: int64
             * @description Seven days if absent. It ends no later than the caller's own token.
             */
            ttl_seconds?: number;
        };
        PreviewInvitationRequest: {
            code: string;
        };
        AcceptInvitationRequest: {
            code: string;
            /** @description The name of a new user or, with their password, of an existing one. */
            user?: string;
            /** @description Without one, a new user has only this browser session. */
            password?: string;
        };
        Cell: {
            name: string;
            url: string;
            /** @description Whether new repositories may be placed here. */
            open: boolean;
            /** @description Whether its heartbeat is recent. */
            live: boolean;
            /** Format: int64 */
            repositories: number;
            /** Format: date-time */
            seen_at: string;
        };
        UpdateCellRequest: {
            open: boolean;
        };
        HeartbeatRequest: {
            /** @description Where clients reach the cell. Only a proxy sends it. */
            url?: string;
            /** @description Repositories removed since the last heartbeat. */
            removed?: string[];
            /** @description User names that the cell's history has. */
            authors?: string[];
            /** @description The cell has now sent all such names. */
            authors_done?: boolean;
        };
        HeartbeatReply: {
            /** @description Repositories that can no longer be undeleted. */
            remove: string[];
            /** @description The cell's history is older than the control plane's list of names in use, so the cell should send `authors`. */
            send_authors?: boolean;
        };
        Revocations: {
            items: components["schemas"]["Revocation"][];
            /**
             * Format: int64
             * @description The serial of the newest revocation. It falls only if the catalog is restored.
             */
            latest: number;
        };
        Revocation: {
            /** Format: int64 */
            serial: number;
            /** @description A token, user, project, repository or membership, as credentials name it. */
            subject: string;
        };
        UserPage: {
            items: components["schemas"]["User"][];
            next?: string;
        };
        ProjectPage: {
            items: components["schemas"]["Project"][];
            next?: string;
        };
        MemberPage: {
            items: components["schemas"]["Member"][];
            next?: string;
        };
        RepositoryPage: {
            items: components["schemas"]["Repository"][];
            next?: string;
        };
        TokenPage: {
            items: components["schemas"]["Token"][];
            next?: string;
        };
        InvitationPage: {
            items: components["schemas"]["Invitation"][];
            next?: string;
        };
        CellPage: {
            items: components["schemas"]["Cell"][];
            next?: string;
        };
        AskRequest: {
            question: string;
            /** @description Only this file or folder. */
            path?: string;
            /**
             * Format: int64
             * @description The head if absent.
             */
            version?: number;
        };
        Answer: {
            /** @description Plain text that a model wrote. Unless `answered`, it says that the files do not answer the question. */
            answer: string;
            /** @description Whether there is an answer with at least one citation. */
            answered: boolean;
            citations: components["schemas"]["Citation"][];
            /** @description Quotes that the model gave, but that are not on the pages that it named. */
            dropped_citations?: number;
            /** Format: int64 */
            version: number;
            unread: components["schemas"]["Unread"];
            usage: components["schemas"]["AskUsage"];
        };
        Citation: {
            path: string;
            page?: number;
            /** @description Where the quote starts in the file, or in a document's parsed text. */
            line: number;
            /** @description In the page's own characters. */
            quote: string;
        };
        AskUsage: {
            model_calls: number;
            tool_calls: number;
            /** @description Of the files' text that the models were given. */
            bytes_read: number;
            /** @description As the endpoint counts them. */
            input_tokens: number;
            output_tokens: number;
            /** Format: int64 */
            milliseconds: number;
        };
        AskProgress: {
            /** @description `list`, `search`, `explore`, `read` or `answer`. */
            step: string;
            /** @description The query or the path. */
            detail?: string;
        };
        ManifestPage: {
            items: components["schemas"]["ManifestItem"][];
            next?: string;
        };
        ManifestItem: {
            path: string;
            sha256: string;
            /** Format: int64 */
            size: number;
            /**
             * @description `no_text` is for empty documents, pictures without words, and scans while the server has no OCR.
             * @enum {string}
             */
            status: "pending" | "ready" | "no_text" | "encrypted" | "unsupported" | "failed";
            /** @description Why there is no text, or what may be missing from it or wrong in it. */
            reason?: string;
            /** @description Present if the document has scans or is an image. It is `pending` until OCR has read them, and then `done`. It is `unavailable` while the server lacks tesseract. */
            ocr?: string;
            /** @description Where a checkout keeps the text of a `ready` document. */
            text_path?: string;
            /** Format: int64 */
            text_size?: number;
            /** @description The hash of the text, which changes when OCR or a new release adds to it. */
            text_sha256?: string;
            truncated?: boolean;
            metadata: components["schemas"]["DocumentMetadata"];
        };
        DocumentMetadata: {
            /** @description What the content turned out to be, such as `pdf`. */
            format?: string;
            title?: string;
            author?: string;
            created?: string;
            modified?: string;
            /** @description Pages, slides or sheets. */
            pages?: number;
            width?: number;
            height?: number;
        };
        TextsRequest: {
            /** Format: int64 */
            version: number;
            paths: string[];
        };
        SearchPage: {
            items: components["schemas"]["SearchHit"][];
            next?: string;
            unread: components["schemas"]["Unread"];
        };
        SearchHit: {
            path: string;
            /** @description In the file, or in a document's parsed text. */
            line: number;
            page?: number;
            /** @description The line, or the part of a long one around the match. A match over several lines shows them as one. */
            text: string;
            /** @description The lines before `line`. */
            before?: string[];
            /** @description The lines after `line`. */
            after?: string[];
            count?: number;
        };
        Exploration: {
            items: components["schemas"]["Excerpt"][];
            /** @description The question's names and years that matched no document. With any, the excerpts may be about something else. */
            unmatched?: string[];
            unread: components["schemas"]["Unread"];
        };
        Excerpt: {
            path: string;
            page?: number;
            /** @description Where the excerpt starts. */
            line: number;
            /** @description Whole sentences or rows, after their heading and their table's header. A line with only `…` stands for the lines between. */
            excerpt: string;
        };
        /** @description Documents that could not be read, or not to their end, and then text files whose letters are a guess. With any, the answer may be partial. Every page of a search lists the documents, but only the text files that it searched. */
        Unread: {
            count: number;
            /** @description The first 20. */
            items: components["schemas"]["UnreadDocument"][];
        };
        UnreadDocument: {
            path: string;
            /** @description A manifest status, `truncated`, `unread_scans`, `binary`, or `not_utf8` for a text file that was read as Windows-1252. */
            status: string;
        };
        Outcome: {
            /**
             * @description `landed` comes with the write's `result`, which after a day lists no merged files. `unknown` needs `any_user`: some of the versions are from a release that did not record user ids, so their keys cannot be compared.
             * @enum {string}
             */
            status: "landed" | "not_landed" | "unknown";
            result?: components["schemas"]["WriteResult"];
        };
        /**
         * @description What to do when the base is not the head. `reject`, the default, gives `stale_base`. `replay` applies untouched paths and merges text, so that only a true conflict returns.
         * @enum {string}
         */
        OnStale: "reject" | "replay";
        Submission: {
            /**
             * Format: int64
             * @description The version that was read. Without one, changes apply to the head, where a `put` over an existing file, or a `delete`, is a `conflict`.
             */
            base?: number;
            message?: string;
            on_stale?: components["schemas"]["OnStale"];
            /** @description Files or folders that the work relied on. A change to one since `base` is a conflict. */
            reads?: string[];
            /** @description Applied in order. */
            changes: components["schemas"]["Change"][];
            allow_mass_delete?: boolean;
            /** @description Checks the changes and answers as a real submit would, but stores nothing. LFS objects need not have been uploaded, and the `Idempotency-Key` is ignored. */
            dry_run?: boolean;
            /** @description Gives `history_changed` if the name now means another repository. */
            repo_id?: string;
            /** @description Gives `history_changed` if version `base` has another tree. */
            base_tree?: string;
            /**
             * Format: date-time
             * @description When imported work was first done. History's `time` is always the server's.
             */
            authored_at?: string;
        };
        /**
         * @description - `put` takes one of `text`, `base64` and `lfs`, and optionally `mode`. With `keep`, it sends only the part that changed.
         *     - `append` takes `text` or `base64`, and creates a missing file. `text` starts on a line of its own, and `base64` is added byte for byte.
         *     - `edit` replaces `old`, which must occur once, with `new`. Line ends and Unicode normal form do not count in finding it.
         *       With a `base`, it edits that version's text, and the result is merged as a `put` is.
         *       In a Word file it replaces visible text, and keeps the formatting.
         *     - `set_cells` takes `cells`, and sets them in a workbook. With a `base`, it sets them in that version, and the result is merged
         *       as a `put` is. Without one, it may fill only empty cells.
         *     - `move` takes `to`, moves a file or a folder, and never overwrites.
         *     - `delete` removes a file or a folder.
         *
         *     An append's `text` and an edit's `new` take the file's line ends and normal form. In a file that is not UTF-8,
         *     they and `old` must be ASCII, or the change breaks the rule `encoding`.
         */
        Change: {
            /** @enum {string} */
            op: "put" | "append" | "edit" | "set_cells" | "move" | "delete";
            path: string;
            /**
             * Format: int64
             * @description The version that this path was read at, if not the submit's.
             */
            base?: number;
            text?: string;
            /** Format: byte */
            base64?: string;
            lfs?: components["schemas"]["LfsObject"];
            /**
             * @description If absent, a file keeps its mode. A link's content is its target.
             * @enum {string}
             */
            mode?: "file" | "executable" | "symlink";
            keep?: components["schemas"]["Keep"];
            /** @description The text that a `put` started from, if that is not the file at its `base`. After a put that was `merged`, its author has not seen the result. To write again without reading, send that put's text here, and the version that it made as `base`. */
            base_text?: string;
            /** @description Makes a `put` a conflict if someone has moved the file since `base`. Otherwise the put follows the file. */
            in_place?: boolean;
            old?: string;
            new?: string;
            to?: string;
            cells?: components["schemas"]["CellEdit"][];
            choices?: components["schemas"]["Choices"];
        };
        /**
         * @description Makes a `put` short. The new file is the first `start` bytes of the file at the `base`, then the put's `text` or `base64`,
         *     then the last `end` bytes of the file at the `base`. It lands or merges exactly as a put of that whole file does.
         *     The file at the `base` must not be in LFS.
         */
        Keep: {
            /** Format: int64 */
            start?: number;
            /** Format: int64 */
            end?: number;
            /** @description Of the whole new file, in lower-case hex. The submit is refused if the result has another. */
            sha256: string;
        };
        TreePage: {
            items: components["schemas"]["TreeItem"][];
            next?: string;
            /** @description With `sorted`, the number of items on all pages. */
            total?: number;
        };
        TreeItem: {
            path: string;
            /** @description `file`, `dir` or `symlink`. */
            type: string;
            /**
             * Format: int64
             * @description Of the real bytes, and 0 for a folder.
             */
            size: number;
            lfs: boolean;
            /** @description Of a file in LFS or, with `hashes`, of any file. */
            sha256?: string;
            executable?: boolean;
            changed_by?: components["schemas"]["Author"];
        };
        Contract: {
            /** @description Set for a knowledge repository, which holds nothing in LFS. */
            text_only: boolean;
            /**
             * Format: int64
             * @description Larger new files go to LFS. A file that is stored as text may grow to 32 MiB, unless `text_only` is set.
             */
            max_inline_bytes: number;
            /**
             * Format: int64
             * @description The size of one file.
             */
            max_file_bytes: number;
            /** Format: int64 */
            max_files: number;
            /**
             * Format: int64
             * @description The head's inline bytes.
             */
            max_tree_bytes: number;
            /**
             * Format: int64
             * @description The head's bytes in LFS.
             */
            max_lfs_bytes: number;
            /**
             * Format: int64
             * @description All that the repository stores, with its history. Deleting and rolling back are exempt.
             */
            max_stored_bytes: number;
            /**
             * Format: int64
             * @description What one agent run may add to that.
             */
            max_run_bytes: number;
            /**
             * Format: int64
             * @description More in one write, moves aside, needs `allow_mass_delete`. Undo and revert are exempt.
             */
            max_deletes: number;
            /** @description Patterns for files where two insertions at one place both stay, the head's first. */
            keep_both: string[];
            /** @description Patterns for files that may hold keys and tokens. It is absent if there are none. */
            allow_secrets?: string[];
            /**
             * Format: int64
             * @description Compaction is needed once `compact_after` − `keep_commits` commits can fold.
             */
            compact_after: number;
            /**
             * Format: int64
             * @description This many of the newest commits always stay.
             */
            keep_commits: number;
            /**
             * Format: int64
             * @description Commits younger than this always stay.
             */
            keep_hours: number;
            usage: components["schemas"]["Usage"];
        };
        ContractPatch: {
            /** Format: int64 */
            max_inline_bytes?: number;
            /** Format: int64 */
            max_file_bytes?: number;
            /** Format: int64 */
            max_files?: number;
            /** Format: int64 */
            max_tree_bytes?: number;
            /** Format: int64 */
            max_lfs_bytes?: number;
            /** Format: int64 */
            max_stored_bytes?: number;
            /** Format: int64 */
            max_run_bytes?: number;
            /** Format: int64 */
            max_deletes?: number;
            keep_both?: string[];
            allow_secrets?: string[];
            /** Format: int64 */
            compact_after?: number;
            /** Format: int64 */
            keep_commits?: number;
            /** Format: int64 */
            keep_hours?: number;
        };
        LfsObject: {
            /** @description The SHA-256 of the content in lower-case hex. */
            oid: string;
            /** Format: int64 */
            size: number;
        };
        LfsBatchRequest: {
            /** @enum {string} */
            operation: "upload" | "download";
            objects: components["schemas"]["LfsObject"][];
            hash_algo?: string;
        };
        LfsBatchReply: {
            transfer: string;
            objects: components["schemas"]["LfsTransfer"][];
        };
        LfsTransfer: {
            oid: string;
            /** Format: int64 */
            size: number;
            authenticated?: boolean;
            /** @description Keyed by the operation. */
            actions?: {
                [key: string]: components["schemas"]["LfsAction"];
            };
            error?: components["schemas"]["LfsError"];
        };
        LfsAction: {
            href: string;
            header?: {
                [key: string]: string;
            };
            expires_in: number;
        };
        LfsError: {
            /** @description 404 (not stored), 409 (hash algorithm) or 422 (refused by the contract). */
            code: number;
            message: string;
        };
        HistoryPage: {
            items: components["schemas"]["HistoryItem"][];
            next?: string;
        };
        HistoryItem: {
            /** Format: int64 */
            version: number;
            /** @description The current id or, once compacted away, the first one. */
            commit: string;
            user: string;
            /** @description Absent in versions that the first release recorded. */
            user_id?: string;
            agent?: string;
            run?: string;
            /**
             * Format: date-time
             * @description When the server accepted it.
             */
            time: string;
            /**
             * Format: date-time
             * @description When imported work was first done.
             */
            authored_at?: string;
            message: string;
            changes: components["schemas"]["PathChange"][];
            /** @description The version changed files outside the caller's read paths. Those changes are left out, and `message` is only a summary of the others. */
            partial?: boolean;
            /** @description Whether its content can still be read, if only because it has a tag. */
            retained: boolean;
            /** @description The version's names, when the item was read. */
            tags?: string[];
            /**
             * Format: int64
             * @description The undo or revert that took this version back, unless that has itself been taken back.
             */
            undone_in?: number;
            /** @description The version in `undone_in` skipped some of this version's files. */
            partly_undone?: boolean;
            /** @description The version records that its author purged content from the earlier ones. It has no `changes`. */
            purge?: boolean;
            /** @description This version is an undo or a revert, so it may have changed the `undone_in` of earlier ones. It may have no `changes`. */
            takes_back?: boolean;
        };
        RunPage: {
            /** Format: int64 */
            version: number;
            items: components["schemas"]["RunSummary"][];
            next?: string;
            /** @description The sum over all pages. */
            unseen?: number;
            /** @description The versions of the last 31 days, for each quarter of an hour that has any, newest first. */
            activity?: components["schemas"]["Activity"][];
        };
        RunSummary: {
            user: string;
            agent?: string;
            run?: string;
            /** @description How many it made. */
            versions: number;
            unseen?: number;
            /** Format: int64 */
            first_version: number;
            /** Format: int64 */
            last_version: number;
            /**
             * Format: date-time
             * @description Of the last version.
             */
            time: string;
            /** @description The version before its first has not been compacted, so it can be undone. */
            retained: boolean;
            /**
             * Format: int64
             * @description The last undo or revert that took any of its versions back.
             */
            undone_in?: number;
            /** @description Some of its work still stands after that. */
            partly_undone?: boolean;
            /** @description How many paths it changed. */
            files?: number;
            /** @description The run is so long that `files` counts only its later versions. */
            more_files?: boolean;
            /** @description Its last five versions, newest first. */
            latest?: components["schemas"]["HistoryItem"][];
        };
        Activity: {
            /**
             * Format: date-time
             * @description When the quarter of an hour began.
             */
            time: string;
            people: number;
            agents: number;
        };
        DiffPage: {
            /**
             * Format: int64
             * @description -1 when version 0 is compared with nothing.
             */
            from: number;
            /** Format: int64 */
            to: number;
            items: components["schemas"]["FileDiff"][];
            next?: string;
        };
        FileDiff: {
            /** @description `add`, `modify`, `delete` or `move`. */
            op: string;
            path: string;
            /** @description Where a moved file was. */
            from?: string;
            /** @description `text`, `document` (compared by cells, paragraphs or slides, or else by parsed text) or `binary`. */
            kind: string;
            added: number;
            removed: number;
            /** @description Unified hunks, without file headers. A file that is neither UTF-8 nor UTF-16 is shown as Windows-1252. */
            patch?: string;
            /** @description What changed in a workbook, a Word file or a presentation. The patch shows the same, for people. */
            changes?: components["schemas"]["DocumentChange"][];
            /** @description The words that changed where lines replaced other lines, in the patch's order. A word that only moved to another line is not among them. Lines that were only added or only removed have none. */
            words?: components["schemas"]["WordRange"][];
            /** @description What the patch does not show: why it is missing or cut, that its letters are a guess, or that the mode, the encoding, the byte order mark, line ends or the Unicode normal form changed. */
            note?: string;
        };
        /** @description A part of one line of a patch. Offsets count Unicode code points, and the line's `+` or `-` is at 0. */
        WordRange: {
            /** @description Which line of the patch, from 0. Only LF ends a line. */
            line: number;
            start: number;
            /** @description The offset after the last character. */
            end: number;
        };
        BlamePage: {
            items: components["schemas"]["BlameLine"][];
            next?: string;
        };
        BlameLine: {
            line: number;
            text: string;
            /** Format: int64 */
            version: number;
            user: string;
            agent?: string;
            run?: string;
            /** Format: date-time */
            time: string;
            /** @description The file is not UTF-8, and the line has letters that are shown as Windows-1252. */
            guessed?: boolean;
            /** @description The line may be older: the versions that would tell were compacted. */
            or_earlier?: boolean;
            /** @description Who wrote what on the line, in order. It is absent if one version wrote all of it. */
            parts?: components["schemas"]["BlamePart"][];
        };
        /** @description What a line has of one sentence, cell or value, or of several neighbours that one version wrote. Offsets count Unicode code points in the line's `text`. */
        BlamePart: {
            /** @description It is empty for an empty cell. */
            text: string;
            start: number;
            /** @description The offset after the last character. */
            end: number;
            /** Format: int64 */
            version: number;
            user: string;
            agent?: string;
            run?: string;
            /** Format: date-time */
            time: string;
            /** @description The part may be older: the versions that would tell were compacted. */
            or_earlier?: boolean;
        };
        RestoreRequest: {
            /** Format: int64 */
            version: number;
            /** @description Files or folders. Everything if absent. */
            paths?: string[];
            /**
             * Format: int64
             * @description The head that a preview showed. A restored path that changed since is a conflict.
             */
            base?: number;
            message?: string;
            /** @description A file in `paths` that has been moved since `version` gets its old content where it is now. It may be named by either path. */
            follow_moves?: boolean;
            allow_mass_delete?: boolean;
            dry_run?: boolean;
            /** @description Has a dry run show what would change in each file. */
            diffs?: boolean;
            /** @description The path of the last of the `diffs` so far, to get the next ones. */
            diffs_after?: string;
        };
        RevertRequest: {
            /** Format: int64 */
            version: number;
            /**
             * Format: int64
             * @description The head that a preview showed. If the outcome would now differ from that preview's, the reply is `stale_base` with a fresh `preview`.
             */
            base?: number;
            message?: string;
            skip_conflicts?: boolean;
            dry_run?: boolean;
            /** @description Has a dry run show what would change in each file. */
            diffs?: boolean;
            /** @description The path of the last of the `diffs` so far, to get the next ones. */
            diffs_after?: string;
        };
        UndoRequest: {
            run: string;
            /** @description Whose run. It is needed only if several users have given a run this id. */
            user?: string;
            /** @description Which agent's run. It is needed only if several agents have given a run this id. */
            agent?: string;
            /**
             * Format: int64
             * @description The head that a preview showed. If the outcome would now differ from that preview's, the reply is `stale_base` with a fresh `preview`.
             */
            base?: number;
            message?: string;
            skip_conflicts?: boolean;
            dry_run?: boolean;
            /** @description Has a dry run show what would change in each file. */
            diffs?: boolean;
            /** @description The path of the last of the `diffs` so far, to get the next ones. */
            diffs_after?: string;
        };
        Compaction: {
            needed: boolean;
            /**
             * Format: int64
             * @description How many versions can still be read.
             */
            retained: number;
            /** Format: int64 */
            oldest_version: number;
            /** Format: date-time */
            oldest_time: string;
        };
        SheetCell: {
            sheet: string;
            /** @description Its address, such as `B4`. */
            cell: string;
            /** @description `number`, `text`, `boolean` or `error`. It is absent for a formula that has not been calculated. */
            type?: string;
            /** @description The constant, or the formula's last result. A number has all its digits, and a date is a number. */
            value?: string;
            /** @description As people type it, such as `=B2*C2`. */
            formula?: string;
            /** @description A number as its format displays it, if that differs. */
            shown?: string;
            /** @description All of this in one line. */
            line: string;
        };
        SheetCellPage: {
            /** Format: int64 */
            version: number;
            items: components["schemas"]["SheetCell"][];
            /** @description The cursor of the next page. It is absent on the last. */
            next?: string;
            /** @description All the workbook's sheets, whatever the range. */
            sheets?: components["schemas"]["Sheet"][];
        };
        Sheet: {
            name: string;
            /** @description The number of the last row that has content. */
            rows: number;
            /** @description The number of the last such column, where A is 1. */
            columns: number;
            hidden?: boolean;
        };
        /** @description Takes one of `value`, `date` and `formula`. The cell keeps its formatting. */
        CellEdit: {
            /** @description Such as `Model!B4`. A workbook with one sheet needs only `B4`. */
            cell: string;
            /** @description A number, a boolean or a text. A text stays text, even if it starts with `=`. The empty text clears the cell. */
            value?: unknown;
            /** @description Such as `2026-03-01` or `2026-03-01T09:30:00`, with no time zone. */
            date?: string;
            /** @description In English and with commas, such as `=SUM(B2:B9)`. */
            formula?: string;
        };
        /** @description Settles one by one the conflicts of a `put`, or of any change to an Office file. Its keys are the `id`s of their places, and each value is `mine` or `theirs`. Send the same change again, with the same base. The reply lists the places that are still open. */
        Choices: {
            [key: string]: string;
        };
        DocumentChange: {
            /** @description `add`, `modify`, `delete` or `move`. */
            op: string;
            /** @description The sheet, the heading or the slide that the change is in. */
            section?: string;
            /** @description Such as `B4`, `rows 5 to 7` or `comment at B4`. It is absent for a plain paragraph. */
            where?: string;
            before?: string;
            after?: string;
            /** @description The cell went with its row, column or sheet, so `where` is the address that it had. */
            gone?: boolean;
        };
        /** @description Takes one of `lfs`, an object of this repository, and `base64`. */
        OfficeFile: {
            lfs?: components["schemas"]["LfsObject"];
            /** Format: byte */
            base64?: string;
        };
        CompareRequest: {
            /** @description Its extension says what kind of file they are. */
            path: string;
            before: components["schemas"]["OfficeFile"];
            after: components["schemas"]["OfficeFile"];
        };
        MergeRequest: {
            /** @description Its extension says what kind of file they are. */
            path: string;
            base: components["schemas"]["OfficeFile"];
            theirs: components["schemas"]["OfficeFile"];
            mine: components["schemas"]["OfficeFile"];
            choices?: components["schemas"]["Choices"];
            /** @description `mine` or `theirs`: the side to take at every place that `choices` lacks. */
            others?: string;
        };
        MergeResult: {
            /**
             * Format: byte
             * @description The merged file. It is absent if there is a conflict.
             */
            base64?: string;
            /** @description Both sides added rows or paragraphs at one place. All were kept, theirs first. */
            kept_both?: boolean;
            conflict?: components["schemas"]["PathConflict"];
        };
        PurgeRequest: {
            /** @description Files and folders, by any name that they have had. */
            paths?: string[];
            /** @description Exact texts, each of 4 characters to 16 KiB. */
            texts?: string[];
            /** @description Files and folders that stay although they would be `blockers`. */
            keep?: string[];
            dry_run?: boolean;
        };
        /** @description A path that has a text to purge is shown with `[purged]`, and can be named like that. */
        PurgeResult: {
            dry_run: boolean;
            /**
             * Format: int64
             * @description The version that records the purge.
             */
            version?: number;
            /** @description Whether the content is gone from the server's storage too. */
            erased: boolean;
            /** @description Every path that a purged file has had. */
            removed: string[];
            /** @description The files in which some version has a text replaced. */
            edited: string[];
            /** @description The files whose paths have a text replaced. */
            renamed: string[];
            /** @description How many messages have a text replaced. */
            messages: number;
            /** @description What would keep a copy. Each file must be in `paths` or in `keep`. */
            blockers: components["schemas"]["PurgeFinding"][];
            /** @description The files that would be `blockers` but for `keep`. */
            kept: components["schemas"]["PurgeFinding"][];
            /** @description The files that could not be searched in full. They stay. */
            unread: components["schemas"]["PurgeFinding"][];
            /** @description Sentences that the owner must read. */
            notes: string[];
        };
        PurgeFinding: {
            path?: string;
            /** @description For a blocker `match`, `copy`, `may_be_moved`, `pending` or `tag`. For an unread file `encrypted`, `failed`, `unread_scans`, `truncated`, `binary`, `archive`, `missing` or `pending`. */
            reason: string;
            message: string;
        };
        PurgeState: {
            /**
             * Format: int64
             * @description How many the repository has had.
             */
            purges: number;
            /** @description Whether the server's storage may still hold what the last one removed. */
            erasing: boolean;
        };
        SetPasswordRequest: {
            /** @description At least 12 characters, and not a well-known password. */
            password: string;
            /** @description Needed if there is one, unless `GET /me` says `can_reset_password`. */
            current_password?: string;
        };
        SignInMethods: {
            /** @description The host name of the OpenID Connect provider, if there is one. */
            oidc_provider?: string;
        };
        BeginOIDCRequest: {
            /** @description The code of an invitation to accept. It lets someone who has no account get one. */
            invitation?: string;
            /** @description Connect the identity to the signed-in user, instead of signing in. */
            connect?: boolean;
            /** @description An address on this server to return to. */
            next?: string;
        };
        FinishOIDCRequest: {
            code: string;
            state: string;
        };
        Redirection: {
            url: string;
        };
        PendingLogin: {
            /** @description For `/logins/collect` alone. Never show it. */
            secret: string;
            code: string;
            /** Format: date-time */
            expires_at: string;
        };
        ApproveLoginRequest: {
            code: string;
        };
        CollectLoginRequest: {
            secret: string;
            /** @description The label of the new token. */
            label?: string;
        };
        CollectedLogin: {
            token?: components["schemas"]["NewToken"];
        };
        /** @description A name for a version, with who gave it and when. */
        Tag: {
            name: string;
            /** Format: int64 */
            version: number;
            user: string;
            agent?: string;
            run?: string;
            /** Format: date-time */
            time: string;
            /** @description Compaction has passed the version, so only tags keep its content. */
            compacted?: boolean;
        };
        TagList: {
            items: components["schemas"]["Tag"][];
        };
        CreateTagRequest: {
            /** @description Up to 100 bytes: letters of any script, digits and `. _ - +`. It starts with a letter or digit, and is not a number such as `41` or `v41`. Letter case does not tell two tags apart. */
            name: string;
            /**
             * Format: int64
             * @description The head if absent.
             */
            version?: number;
        };
    };
    responses: {
        /** @description The write is durable, or changed nothing. */
        Written: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "version": 42,
                 *       "commit": "8f14e45fceea167a5a36dedd4bea2543c9f0f895",
                 *       "tree": "c9f0f895fb98ab9159f51fd0297e236d45c48cce",
                 *       "changed": true,
                 *       "merged": [
                 *         "log.md"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["WriteResult"];
            };
        };
        /** @description `invalid_request`. */
        InvalidRequest: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "status": 400,
                 *       "title": "Bad Request",
                 *       "code": "invalid_request",
                 *       "detail": "changes[0]: a move needs \"to\"",
                 *       "hint": "See /openapi.yaml."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `unauthorized`: the token is missing, unknown, expired or revoked. */
        Unauthorized: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "status": 401,
                 *       "title": "Unauthorized",
                 *       "code": "unauthorized",
                 *       "detail": "the token has expired",
                 *       "hint": "Ask for a new token."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `forbidden`, a write outside `write_paths` or `read_paths` included. */
        Forbidden: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "status": 403,
                 *       "title": "Forbidden",
                 *       "code": "forbidden",
                 *       "detail": "this token may not write \"plan.md\"",
                 *       "hint": "Write only within: notes."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `not_found`, also for a project that the token cannot see. */
        NotFound: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "status": 404,
                 *       "title": "Not Found",
                 *       "code": "not_found",
                 *       "detail": "there is no \"plan.md\" at version 41",
                 *       "hint": "List the folder to see what is there."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `stale_base`, `conflict`, `base_compacted`, `history_changed`, `already_exists` or `not_ready`. */
        Conflict: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "status": 409,
                 *       "title": "Conflict",
                 *       "code": "stale_base",
                 *       "detail": "the base is version 41, but the head is version 42",
                 *       "hint": "Send it again with on_stale \"replay\", or redo the work on the head.",
                 *       "head": {
                 *         "version": 42,
                 *         "commit": "8f14e45fceea167a5a36dedd4bea2543c9f0f895",
                 *         "tree": "c9f0f895fb98ab9159f51fd0297e236d45c48cce"
                 *       },
                 *       "changed_paths": [
                 *         "log.md"
                 *       ]
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `version_compacted`: the content of that version was folded away. */
        VersionCompacted: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "status": 410,
                 *       "title": "Gone",
                 *       "code": "version_compacted",
                 *       "detail": "version 3 was compacted; the oldest version still there is 4000",
                 *       "hint": "Use version 4000 or later.",
                 *       "oldest_version": 4000
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `too_large`. */
        TooLarge: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "status": 413,
                 *       "title": "Request Entity Too Large",
                 *       "code": "too_large",
                 *       "detail": "the request is larger than 64 MiB",
                 *       "hint": "Send large files through LFS or PUT /file."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `contract_violation` or `idempotency_key_reused`. */
        Refused: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "status": 422,
                 *       "title": "Unprocessable Entity",
                 *       "code": "contract_violation",
                 *       "detail": "\"Plan.md\" differs from \"plan.md\" only in letter case or Unicode form",
                 *       "hint": "Use the existing name, or choose another.",
                 *       "violations": [
                 *         {
                 *           "rule": "name_collision",
                 *           "path": "Plan.md",
                 *           "message": "\"Plan.md\" differs from \"plan.md\" only in letter case or Unicode form",
                 *           "fix": "Use the existing name, or choose another."
                 *         }
                 *       ]
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `overloaded`. Nothing was changed. */
        Overloaded: {
            headers: {
                "Retry-After": components["headers"]["RetryAfter"];
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "status": 429,
                 *       "title": "Too Many Requests",
                 *       "code": "overloaded",
                 *       "detail": "too many writes are waiting on this repository",
                 *       "hint": "Try again shortly."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `unavailable` (nothing was changed) or `outcome_unknown` (the write may have landed: resend it with the same `Idempotency-Key`). */
        Unavailable: {
            headers: {
                "Retry-After": components["headers"]["RetryAfter"];
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "status": 503,
                 *       "title": "Service Unavailable",
                 *       "code": "unavailable",
                 *       "detail": "the ledger is not answering",
                 *       "hint": "Nothing was changed. Try again shortly."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description Any route may also give `invalid_request`, `overloaded`, `unavailable` or `internal`. A request whose address and headers are over 64 KiB gets a 431 in plain text. */
        OtherProblem: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The bookmark. Its versions are absent until it is first set. */
        CurrentBookmark: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "seen": 42,
                 *       "since": 37
                 *     }
                 */
                "application/json": components["schemas"]["Bookmark"];
            };
        };
        /** @description The contract. */
        CurrentContract: {
            headers: {
                "Bothy-Version": components["headers"]["Version"];
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "text_only": false,
                 *       "max_inline_bytes": 4194304,
                 *       "max_file_bytes": 5000000000,
                 *       "max_files": 200000,
                 *       "max_tree_bytes": 2147483648,
                 *       "max_lfs_bytes": 214748364800,
                 *       "max_stored_bytes": 1099511627776,
                 *       "max_run_bytes": 53687091200,
                 *       "max_deletes": 100,
                 *       "keep_both": [
                 *         "*.md",
                 *         "*.txt",
                 *         "*.log",
                 *         "*.jsonl"
                 *       ],
                 *       "compact_after": 5000,
                 *       "keep_commits": 1000,
                 *       "keep_hours": 720,
                 *       "usage": {
                 *         "files": 12,
                 *         "tree_bytes": 48210,
                 *         "lfs_bytes": 9000000,
                 *         "stored_bytes": 27400000
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["Contract"];
            };
        };
        /** @description The state of compaction when the request arrived. */
        CompactionState: {
            headers: {
                "Bothy-Version": components["headers"]["Version"];
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "needed": false,
                 *       "retained": 1042,
                 *       "oldest_version": 4000,
                 *       "oldest_time": "2026-10-02T08:00:00Z"
                 *     }
                 */
                "application/json": components["schemas"]["Compaction"];
            };
        };
    };
    parameters: {
        /** @example acme */
        ProjectName: string;
        /** @example files */
        RepoName: string;
        /** @description The head if absent. */
        Version: number;
        /** @example notes/plan.md */
        File: string;
        /**
         * @description Only this file or folder.
         * @example notes
         */
        Scope: string;
        /** @description 100 if absent. */
        Limit: number;
        /** @description The `next` of the page before. */
        Cursor: string;
        /** @description Makes a resend return the first result, for a day. It is scoped to repository and user. The same key with another request is a 422. A refusal is not remembered. */
        IdempotencyKey: string;
        /** @description Only this action, such as `member.add`, or this kind of action, such as `member`. */
        AuditAction: string;
        /** @description Only what this user and their agents did. */
        AuditUser: string;
    };
    requestBodies: never;
    headers: {
        /** @description The version that was read. */
        Version: number;
        /** @description Seconds to wait before trying again. */
        RetryAfter: number;
    };
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    listAudit: {
        parameters: {
            query?: {
                /** @description Only this action, such as `member.add`, or this kind of action, such as `member`. */
                action?: components["parameters"]["AuditAction"];
                /** @description Only what this user and their agents did. */
                user?: components["parameters"]["AuditUser"];
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page, newest first. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "7ff99e6b2f1c3bffk2hd8n4x",
                     *           "time": "2026-12-01T09:00:00Z",
                     *           "user": "mira",
                     *           "token_id": "t9fb3s",
                     *           "action": "contract.change",
                     *           "repo": "files",
                     *           "changes": [
                     *             {
                     *               "field": "max_deletes",
                     *               "from": "100",
                     *               "to": "500"
                     *             }
                     *           ]
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["AuditPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listServerAudit: {
        parameters: {
            query?: {
                /** @description Only this action, such as `member.add`, or this kind of action, such as `member`. */
                action?: components["parameters"]["AuditAction"];
                /** @description Only what this user and their agents did. */
                user?: components["parameters"]["AuditUser"];
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page, newest first. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "7ff99e6b2f1c3bffk2hd8n4x",
                     *           "time": "2026-12-01T09:00:00Z",
                     *           "user": "admin",
                     *           "token_id": "t9fb3s",
                     *           "action": "user.create",
                     *           "subject": "mira",
                     *           "changes": []
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["AuditPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listRepoAudit: {
        parameters: {
            query?: {
                /** @description Only this action, such as `member.add`, or this kind of action, such as `member`. */
                action?: components["parameters"]["AuditAction"];
                /** @description Only what this user and their agents did. */
                user?: components["parameters"]["AuditUser"];
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page, newest first. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "7ff99e6b2f1c3bffk2hd8n4x",
                     *           "time": "2026-12-01T09:00:00Z",
                     *           "user": "mira",
                     *           "token_id": "t9fb3s",
                     *           "action": "contract.change",
                     *           "repo": "files",
                     *           "changes": [
                     *             {
                     *               "field": "max_deletes",
                     *               "from": "100",
                     *               "to": "500"
                     *             }
                     *           ]
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["AuditPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getBookmark: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["CurrentBookmark"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    setBookmark: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "seen": 42
                 *     }
                 */
                "application/json": components["schemas"]["SetBookmarkRequest"];
            };
        };
        responses: {
            200: components["responses"]["CurrentBookmark"];
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    previewConsent: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "request": "response_type=code&client_id=…"
                 *     }
                 */
                "application/json": components["schemas"]["PreviewConsentRequest"];
            };
        };
        responses: {
            /** @description The application. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "Chat",
                     *       "agent": "chat",
                     *       "returns_to": "chat.example",
                     *       "published_by": "chat.example",
                     *       "deny_url": "https://chat.example/back?error=access_denied"
                     *     }
                     */
                    "application/json": components["schemas"]["ConsentPreview"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            default: components["responses"]["OtherProblem"];
        };
    };
    giveConsent: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "request": "response_type=code&client_id=…",
                 *       "project": "acme",
                 *       "agent": "chat",
                 *       "read_paths": [
                 *         "files/notes"
                 *       ],
                 *       "ttl_seconds": 7776000
                 *     }
                 */
                "application/json": components["schemas"]["ConsentRequest"];
            };
        };
        responses: {
            /** @description Where to send the browser. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "url": "https://chat.example/back?code=bothy_…"
                     *     }
                     */
                    "application/json": components["schemas"]["Consent"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    createFileLink: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "repo": "files",
                 *       "path": "reports/q3.pdf"
                 *     }
                 */
                "application/json": components["schemas"]["CreateFileLinkRequest"];
            };
        };
        responses: {
            /** @description The link. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "url": "https://bothy.example/transfer?key=bothy_…",
                     *       "expires_at": "2026-12-01T09:15:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["FileLink"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getMe: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The caller. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "user": {
                     *         "id": "u7kq2m",
                     *         "name": "mira",
                     *         "admin": false,
                     *         "can_create_projects": true,
                     *         "created_at": "2026-12-01T09:00:00Z"
                     *       },
                     *       "token": {
                     *         "id": "t9fb3s",
                     *         "user": "admin",
                     *         "project": "acme",
                     *         "agent": "analyst",
                     *         "run": "night-7",
                     *         "read_only": false,
                     *         "created_at": "2026-12-01T09:00:00Z"
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["Identity"];
                };
            };
            401: components["responses"]["Unauthorized"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listUsers: {
        parameters: {
            query?: {
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "u7kq2m",
                     *           "name": "mira",
                     *           "admin": false,
                     *           "can_create_projects": true,
                     *           "created_at": "2026-12-01T09:00:00Z"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["UserPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            default: components["responses"]["OtherProblem"];
        };
    };
    createUser: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "mira"
                 *     }
                 */
                "application/json": components["schemas"]["CreateUserRequest"];
            };
        };
        responses: {
            /** @description The user. The token is shown only here. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "u7kq2m",
                     *       "name": "mira",
                     *       "admin": false,
                     *       "can_create_projects": true,
                     *       "created_at": "2026-12-01T09:00:00Z",
                     *       "token": "bothy_…"
                     *     }
                     */
                    "application/json": components["schemas"]["NewUser"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    deleteUser: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                user: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Deleted. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    updateUser: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                user: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "can_create_projects": true
                 *     }
                 */
                "application/json": components["schemas"]["UpdateUserRequest"];
            };
        };
        responses: {
            /** @description The user. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "u7kq2m",
                     *       "name": "mira",
                     *       "admin": false,
                     *       "can_create_projects": true,
                     *       "created_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["User"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listUserTokens: {
        parameters: {
            query?: {
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                user: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "t9fb3s",
                     *           "user": "mira",
                     *           "label": "laptop",
                     *           "read_only": false,
                     *           "created_at": "2026-12-01T09:00:00Z"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["TokenPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    createUserToken: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                user: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "label": "laptop"
                 *     }
                 */
                "application/json": components["schemas"]["CreateUserTokenRequest"];
            };
        };
        responses: {
            /** @description The token, shown only here. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "t9fb3s",
                     *       "token": "bothy_…"
                     *     }
                     */
                    "application/json": components["schemas"]["NewToken"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    revokeUserToken: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                user: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Revoked. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listProjects: {
        parameters: {
            query?: {
                /** @description List those that can be undeleted instead. */
                deleted?: boolean;
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "p4xw9c",
                     *           "name": "acme",
                     *           "role": "owner",
                     *           "created_at": "2026-12-01T09:00:00Z"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["ProjectPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            default: components["responses"]["OtherProblem"];
        };
    };
    createProject: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "acme"
                 *     }
                 */
                "application/json": components["schemas"]["CreateProjectRequest"];
            };
        };
        responses: {
            /** @description The project, owned by the caller. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "p4xw9c",
                     *       "name": "acme",
                     *       "role": "owner",
                     *       "created_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Project"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getProject: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The project. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "p4xw9c",
                     *       "name": "acme",
                     *       "role": "owner",
                     *       "created_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Project"];
                };
            };
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    deleteProject: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Deleted. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    updateProject: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "acme-audit"
                 *     }
                 */
                "application/json": components["schemas"]["UpdateProjectRequest"];
            };
        };
        responses: {
            /** @description The project. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "p4xw9c",
                     *       "name": "acme-audit",
                     *       "former_names": [
                     *         "acme"
                     *       ],
                     *       "role": "owner",
                     *       "created_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Project"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    releaseProjectName: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Released. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getProjectUsage: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The total, and each repository's part. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "project": "acme",
                     *       "stored_bytes": 73400,
                     *       "repos": [
                     *         {
                     *           "id": "r2hd8n",
                     *           "name": "files",
                     *           "usage": {
                     *             "files": 12,
                     *             "tree_bytes": 20480,
                     *             "lfs_bytes": 51200,
                     *             "stored_bytes": 73400
                     *           }
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["ProjectUsage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["OtherProblem"];
        };
    };
    undeleteProject: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The project. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "p4xw9c",
                     *       "name": "acme",
                     *       "role": "owner",
                     *       "created_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Project"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    undeleteProjectByID: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description From the list of deleted projects. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "acme-2025"
                 *     }
                 */
                "application/json": components["schemas"]["UndeleteProjectRequest"];
            };
        };
        responses: {
            /** @description The project. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "p4xw9c",
                     *       "name": "acme-2025",
                     *       "role": "owner",
                     *       "created_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Project"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listMembers: {
        parameters: {
            query?: {
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "user": "mira",
                     *           "role": "writer"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["MemberPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    setMember: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                user: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "role": "writer"
                 *     }
                 */
                "application/json": components["schemas"]["SetMemberRequest"];
            };
        };
        responses: {
            /** @description The member. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "user": "mira",
                     *       "role": "writer"
                     *     }
                     */
                    "application/json": components["schemas"]["Member"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    removeMember: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                user: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Removed. Their agent tokens for the project stop working. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listRepos: {
        parameters: {
            query?: {
                /** @description For an owner, list those that can be undeleted instead. */
                deleted?: boolean;
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "r2hd8n",
                     *           "project": "acme",
                     *           "name": "brain",
                     *           "kind": "knowledge",
                     *           "cell": "default",
                     *           "created_at": "2026-12-01T09:00:00Z"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["RepositoryPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    createRepo: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "brain",
                 *       "kind": "knowledge"
                 *     }
                 */
                "application/json": components["schemas"]["CreateRepoRequest"];
            };
        };
        responses: {
            /** @description The repository. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "r2hd8n",
                     *       "project": "acme",
                     *       "name": "brain",
                     *       "kind": "knowledge",
                     *       "cell": "default",
                     *       "created_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Repository"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    deleteRepo: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Deleted. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    undeleteRepo: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @description An id, or a name, which means the last repository of that name to be deleted. */
                repo: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "brain-2025"
                 *     }
                 */
                "application/json": components["schemas"]["UndeleteRepoRequest"];
            };
        };
        responses: {
            /** @description The repository. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "r2hd8n",
                     *       "project": "acme",
                     *       "name": "brain-2025",
                     *       "kind": "knowledge",
                     *       "cell": "default",
                     *       "created_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Repository"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listAgentTokens: {
        parameters: {
            query?: {
                run?: string;
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page. An owner sees everyone's, and an agent those of its sub-agents. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "t9fb3s",
                     *           "user": "admin",
                     *           "project": "acme",
                     *           "agent": "analyst",
                     *           "run": "night-7",
                     *           "read_only": false,
                     *           "created_at": "2026-12-01T09:00:00Z"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["TokenPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    createAgentToken: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "agent": "analyst",
                 *       "run": "night-7",
                 *       "write_paths": [
                 *         "files/notes",
                 *         "brain"
                 *       ],
                 *       "ttl_seconds": 28800
                 *     }
                 */
                "application/json": components["schemas"]["CreateAgentTokenRequest"];
            };
        };
        responses: {
            /** @description The token, shown only here. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "t9fb3s",
                     *       "token": "bothy_…",
                     *       "run": "night-7",
                     *       "expires_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["NewToken"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    revokeAgentToken: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Revoked. Its credentials, uploads and streams end within five seconds. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    locate: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description An Ed25519 JWT for this repository and cell, good for five minutes. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "repo_id": "r2hd8n",
                     *       "cell": "default",
                     *       "url": "http://127.0.0.1:7420",
                     *       "git_url": "http://127.0.0.1:7420/git/acme/files.git",
                     *       "credential": "eyJ…",
                     *       "expires_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Location"];
                };
            };
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getKeys: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A JSON Web Key Set. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "keys": [
                     *         {
                     *           "kty": "OKP",
                     *           "crv": "Ed25519",
                     *           "alg": "EdDSA",
                     *           "use": "sig",
                     *           "kid": "k1m4ze",
                     *           "x": "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["KeySet"];
                };
            };
            503: components["responses"]["Unavailable"];
            default: components["responses"]["OtherProblem"];
        };
    };
    rotateKeys: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Rotated. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            default: components["responses"]["OtherProblem"];
        };
    };
    signIn: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "code": "bothy_…"
                 *     }
                 */
                "application/json": components["schemas"]["SignInRequest"];
            };
        };
        responses: {
            /** @description Who is signed in. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "user": {
                     *         "id": "u7kq2m",
                     *         "name": "mira",
                     *         "admin": false,
                     *         "can_create_projects": true,
                     *         "created_at": "2026-12-01T09:00:00Z"
                     *       },
                     *       "token": {
                     *         "id": "t9fb3s",
                     *         "user": "mira",
                     *         "read_only": false,
                     *         "created_at": "2026-12-01T09:00:00Z"
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["Identity"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            default: components["responses"]["OtherProblem"];
        };
    };
    signOut: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The session, if there was one, is over and its cookie is cleared. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            403: components["responses"]["Forbidden"];
            default: components["responses"]["OtherProblem"];
        };
    };
    createSignInLink: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                user: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The link, shown only here. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "t5hx2a",
                     *       "code": "bothy_…",
                     *       "url": "http://127.0.0.1:7420/#/signin/bothy_…",
                     *       "expires_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["OneTimeLink"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listInvitations: {
        parameters: {
            query?: {
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "t5hx2a",
                     *           "project": "acme",
                     *           "role": "writer",
                     *           "invited_by": "mira",
                     *           "expires_at": "2026-12-01T09:00:00Z"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["InvitationPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    createInvitation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "role": "writer"
                 *     }
                 */
                "application/json": components["schemas"]["CreateInvitationRequest"];
            };
        };
        responses: {
            /** @description The link, shown only here. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "t5hx2a",
                     *       "code": "bothy_…",
                     *       "url": "http://127.0.0.1:7420/#/invite/bothy_…",
                     *       "expires_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["OneTimeLink"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    revokeInvitation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Withdrawn. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    previewInvitation: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "code": "bothy_…"
                 *     }
                 */
                "application/json": components["schemas"]["PreviewInvitationRequest"];
            };
        };
        responses: {
            /** @description The invitation. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "t5hx2a",
                     *       "project": "acme",
                     *       "role": "writer",
                     *       "invited_by": "mira",
                     *       "expires_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Invitation"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    acceptInvitation: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "code": "bothy_…",
                 *       "user": "noor"
                 *     }
                 */
                "application/json": components["schemas"]["AcceptInvitationRequest"];
            };
        };
        responses: {
            /** @description The project that was joined. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "p4xw9c",
                     *       "name": "acme",
                     *       "role": "writer",
                     *       "created_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Project"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listCells: {
        parameters: {
            query?: {
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "east",
                     *           "url": "https://east.example.com",
                     *           "open": true,
                     *           "live": true,
                     *           "repositories": 12,
                     *           "seen_at": "2026-12-01T09:00:00Z"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["CellPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            default: components["responses"]["OtherProblem"];
        };
    };
    updateCell: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                cell: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "open": false
                 *     }
                 */
                "application/json": components["schemas"]["UpdateCellRequest"];
            };
        };
        responses: {
            /** @description The cell. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "east",
                     *       "url": "https://east.example.com",
                     *       "open": true,
                     *       "live": true,
                     *       "repositories": 12,
                     *       "seen_at": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Cell"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listCellTokens: {
        parameters: {
            query?: {
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                cell: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "t9fb3s",
                     *           "user": "admin",
                     *           "read_only": false,
                     *           "created_at": "2026-12-01T09:00:00Z"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["TokenPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            default: components["responses"]["OtherProblem"];
        };
    };
    createCellToken: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                cell: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The token, shown only here. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "t9fb3s",
                     *       "token": "bothy_…"
                     *     }
                     */
                    "application/json": components["schemas"]["NewToken"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            default: components["responses"]["OtherProblem"];
        };
    };
    revokeCellToken: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                cell: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Revoked. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    heartbeat: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                cell: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "url": "https://east.example.com"
                 *     }
                 */
                "application/json": components["schemas"]["HeartbeatRequest"];
            };
        };
        responses: {
            /** @description What the cell should do. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "remove": [
                     *         "r2hd8n"
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["HeartbeatReply"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listRevocations: {
        parameters: {
            query: {
                /** @description The last `serial` that the caller has, or 0. */
                after: number;
            };
            header?: never;
            path: {
                cell: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The oldest revocations after that one. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "serial": 1796115600000000,
                     *           "subject": "t9fb3s"
                     *         }
                     *       ],
                     *       "latest": 1796115600000000
                     *     }
                     */
                    "application/json": components["schemas"]["Revocations"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getManifest: {
        parameters: {
            query?: {
                /** @description Seconds to wait for parsing and OCR. The reply comes as soon as no item of this page is `pending` or has `ocr: pending`, and otherwise after this time. */
                wait?: number;
                /** @description The head if absent. */
                version?: components["parameters"]["Version"];
                /**
                 * @description Only this file or folder.
                 * @example notes
                 */
                path?: components["parameters"]["Scope"];
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page, by path. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "path": "reports/q3.pdf",
                     *           "sha256": "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
                     *           "size": 359233,
                     *           "status": "ready",
                     *           "text_path": "_parsed/reports/q3.pdf.txt",
                     *           "text_size": 18211,
                     *           "metadata": {
                     *             "format": "pdf",
                     *             "pages": 4
                     *           }
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["ManifestPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            410: components["responses"]["VersionCompacted"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getText: {
        parameters: {
            query: {
                /** @example notes/plan.md */
                path: components["parameters"]["File"];
                /** @description The head if absent. */
                version?: components["parameters"]["Version"];
                /**
                 * @description Pages, slides or sheets.
                 * @example 2,7-9
                 */
                pages?: string;
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description UTF-8 text. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    "text/plain; charset=utf-8": string;
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            410: components["responses"]["VersionCompacted"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getPage: {
        parameters: {
            query: {
                /** @example notes/plan.md */
                path: components["parameters"]["File"];
                /** @description The head if absent. */
                version?: components["parameters"]["Version"];
                /**
                 * @description 1 if absent.
                 * @example 7
                 */
                page?: number;
                /** @description In pixels, 1,200 if absent. A page that is over three times as tall as wide is drawn narrower. */
                width?: number;
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The page. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    "image/png": string;
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            410: components["responses"]["VersionCompacted"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getTexts: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "version": 42,
                 *       "paths": [
                 *         "reports/q3.pdf"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["TextsRequest"];
            };
        };
        responses: {
            /** @description The stream. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    "application/vnd.bothy.snapshot": string;
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            410: components["responses"]["VersionCompacted"];
            default: components["responses"]["OtherProblem"];
        };
    };
    search: {
        parameters: {
            query: {
                /** @example net revenue */
                q: string;
                /** @description Read `q` as an RE2 expression. */
                regex?: boolean;
                ignore_case?: boolean;
                /** @description Find all the words of `q` on one page, or in one file without pages, in any order and letter case. */
                words?: boolean;
                /** @description Search the paths of files, and not their text. A hit's `line` is 0. */
                names?: boolean;
                /** @description Give only each file's first hit. */
                files_only?: boolean;
                /** @description Give only each file's first hit, with the `count` of its hits. */
                count?: boolean;
                /** @description Lines to give before and after each hit. */
                context?: number;
                /** @description Only these files and folders, and `path`. */
                paths?: string[];
                /** @description Only files that match these patterns, such as `*.pdf`. One that starts with `!` leaves files out. */
                glob?: string[];
                /**
                 * @description Only this file or folder.
                 * @example notes
                 */
                path?: components["parameters"]["Scope"];
                /** @description The head if absent. */
                version?: components["parameters"]["Version"];
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page of matching lines, by path and line. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "path": "reports/q3.pdf",
                     *           "line": 212,
                     *           "page": 7,
                     *           "text": "Net revenue 4,287 3,950"
                     *         }
                     *       ],
                     *       "unread": {
                     *         "count": 1,
                     *         "items": [
                     *           {
                     *             "path": "scans/lease.pdf",
                     *             "status": "no_text"
                     *           }
                     *         ]
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["SearchPage"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            410: components["responses"]["VersionCompacted"];
            default: components["responses"]["OtherProblem"];
        };
    };
    explore: {
        parameters: {
            query: {
                /** @example What was Acme's net revenue in FY22? */
                q: string;
                /** @description The most bytes of excerpts in all, 16,384 if absent. */
                budget_bytes?: number;
                /**
                 * @description Only this file or folder.
                 * @example notes
                 */
                path?: components["parameters"]["Scope"];
                /** @description The head if absent. */
                version?: components["parameters"]["Version"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Excerpts, best first. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "path": "AcmeCorp_2022_report.pdf",
                     *           "page": 7,
                     *           "line": 205,
                     *           "excerpt": "Net revenue 4,287 3,950"
                     *         }
                     *       ],
                     *       "unread": {
                     *         "count": 0,
                     *         "items": []
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["Exploration"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            410: components["responses"]["VersionCompacted"];
            default: components["responses"]["OtherProblem"];
        };
    };
    ask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "question": "When does the Rotterdam lease end?"
                 *     }
                 */
                "application/json": components["schemas"]["AskRequest"];
            };
        };
        responses: {
            /** @description The answer, or that the files have none. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "answer": "In March 2027.",
                     *       "answered": true,
                     *       "citations": [
                     *         {
                     *           "path": "contracts/lease.pdf",
                     *           "page": 3,
                     *           "line": 88,
                     *           "quote": "The lease ends on 31 March 2027."
                     *         }
                     *       ],
                     *       "version": 42,
                     *       "unread": {
                     *         "count": 0,
                     *         "items": []
                     *       },
                     *       "usage": {
                     *         "model_calls": 2,
                     *         "tool_calls": 1,
                     *         "bytes_read": 7311,
                     *         "input_tokens": 2950,
                     *         "output_tokens": 96,
                     *         "milliseconds": 2140
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["Answer"];
                    "text/event-stream": string;
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            410: components["responses"]["VersionCompacted"];
            /** @description `no_model`: the server has no language model. */
            501: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `model_failed`: the model could not be reached, refused, or took too long. */
            502: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            default: components["responses"]["OtherProblem"];
        };
    };
    getHead: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The latest version. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "version": 41,
                     *       "commit": "8f14e45fceea167a5a36dedd4bea2543c9f0f895",
                     *       "tree": "c9f0f895fb98ab9159f51fd0297e236d45c48cce"
                     *     }
                     */
                    "application/json": components["schemas"]["Head"];
                };
            };
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    submit: {
        parameters: {
            query?: never;
            header?: {
                /** @description Makes a resend return the first result, for a day. It is scoped to repository and user. The same key with another request is a 422. A refusal is not remembered. */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "base": 41,
                 *       "message": "Add the Q3 summary",
                 *       "on_stale": "replay",
                 *       "reads": [
                 *         "data/q3.csv"
                 *       ],
                 *       "changes": [
                 *         {
                 *           "op": "put",
                 *           "path": "q3.md",
                 *           "text": "# Q3\n"
                 *         },
                 *         {
                 *           "op": "append",
                 *           "path": "log.md",
                 *           "text": "- Summarised Q3\n"
                 *         },
                 *         {
                 *           "op": "edit",
                 *           "path": "plan.md",
                 *           "old": "[ ] Q3",
                 *           "new": "[x] Q3"
                 *         },
                 *         {
                 *           "op": "move",
                 *           "path": "a.md",
                 *           "to": "b.md"
                 *         },
                 *         {
                 *           "op": "delete",
                 *           "path": "old.md"
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["Submission"];
            };
        };
        responses: {
            200: components["responses"]["Written"];
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Refused"];
            429: components["responses"]["Overloaded"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getOutcome: {
        parameters: {
            query: {
                /** @example plan-1 */
                key: string;
                /** @description Only versions after this one, such as the write's base. */
                since_version?: number;
                /** @description Also find other users' writes. Use it only with random keys, since two users may choose the same one. */
                any_user?: boolean;
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description What became of the write so far. One that is still on its way may yet land, so resend with the same key. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "not_landed"
                     *     }
                     */
                    "application/json": components["schemas"]["Outcome"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getFile: {
        parameters: {
            query: {
                /** @example notes/plan.md */
                path: components["parameters"]["File"];
                /** @description The head if absent. */
                version?: components["parameters"]["Version"];
                /** @description Let the redirect for a large file lead straight to S3, if the server has it. Follow that redirect yourself: take `Bothy-Version` from it, because S3's reply has none, and do not send `Authorization`, which S3 refuses. */
                direct?: boolean;
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The content. A link gives its target. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                };
            };
            /** @description The file is in LFS. The link is short-lived and needs no credential. Without `direct`, it leads to the repository's own server, which ignores `Authorization` there and repeats `Bothy-Version`. */
            307: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    Location: string;
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            410: components["responses"]["VersionCompacted"];
            default: components["responses"]["OtherProblem"];
        };
    };
    putFile: {
        parameters: {
            query: {
                /** @example notes/plan.md */
                path: components["parameters"]["File"];
                /** @description The content's SHA-256, in lower-case hex. The write is refused if what arrives has another. */
                sha256?: string;
                /** @description The version that was read. Without it, an existing file is a conflict. */
                base?: number;
                message?: string;
                on_stale?: components["schemas"]["OnStale"];
                /** @description Files or folders that the work relied on. A change to one since `base` is a conflict. */
                reads?: string[];
            };
            header?: {
                /** @description Makes a resend return the first result, for a day. It is scoped to repository and user. The same key with another request is a 422. A refusal is not remembered. */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            200: components["responses"]["Written"];
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Refused"];
            429: components["responses"]["Overloaded"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listTree: {
        parameters: {
            query?: {
                /**
                 * @description Only this file or folder.
                 * @example notes
                 */
                path?: components["parameters"]["Scope"];
                /** @description The head if absent. */
                version?: components["parameters"]["Version"];
                /** @description List every file below, and no folders. */
                recursive?: boolean;
                /** @description List a folder as people expect, with its folders first and "Invoice 2" before "Invoice 10". It does not go with `recursive`. */
                sorted?: boolean;
                /** @description With `sorted`, only the names that hold all these words, in any letter case. */
                match?: string;
                /** @description Add `changed_by` to each item. */
                authors?: boolean;
                /** @description Give `sha256` for the files outside LFS too. */
                hashes?: boolean;
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page of entries. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "path": "notes",
                     *           "type": "dir",
                     *           "size": 0,
                     *           "lfs": false
                     *         },
                     *         {
                     *           "path": "plan.md",
                     *           "type": "file",
                     *           "size": 312,
                     *           "lfs": false
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["TreePage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            410: components["responses"]["VersionCompacted"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getArchive: {
        parameters: {
            query?: {
                /**
                 * @description Only this file or folder.
                 * @example notes
                 */
                path?: components["parameters"]["Scope"];
                /** @description The head if absent. */
                version?: components["parameters"]["Version"];
                /** @description The names of the folder's files and folders to take. All of them if absent. */
                only?: string[];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The zip. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    "application/zip": string;
                };
            };
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            410: components["responses"]["VersionCompacted"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getSnapshot: {
        parameters: {
            query?: {
                /** @description The head if absent. */
                version?: components["parameters"]["Version"];
                /** @description Send only what differs from this version. */
                from?: number;
                /** @description Only these folders or files, and the `.gitignore` files above them. */
                path?: string[];
                /** @description Gives `history_changed` if the name now means another repository. */
                repo_id?: string;
                /** @description With `from`, a long file may be sent as the part that changed. Its line then has `keep`, whose `start` and `end` count the bytes that stay at each end of the file in version `from`. Its `blob` is the id of the whole new file. */
                splices?: boolean;
                /** @description Gives `history_changed` if version `from` has another tree. */
                from_tree?: string;
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The stream. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    "application/vnd.bothy.snapshot": string;
                };
            };
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            410: components["responses"]["VersionCompacted"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getContract: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["CurrentContract"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    patchContract: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "max_deletes": 500,
                 *       "keep_hours": 168
                 *     }
                 */
                "application/json": components["schemas"]["ContractPatch"];
            };
        };
        responses: {
            200: components["responses"]["CurrentContract"];
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    lfsBatch: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "operation": "upload",
                 *       "objects": [
                 *         {
                 *           "oid": "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
                 *           "size": 5
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["LfsBatchRequest"];
            };
        };
        responses: {
            /** @description A link or an error for each object, in the order asked. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "transfer": "basic",
                     *       "objects": [
                     *         {
                     *           "oid": "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
                     *           "size": 5,
                     *           "authenticated": true,
                     *           "actions": {
                     *             "upload": {
                     *               "href": "http://127.0.0.1:7420/blobs/…",
                     *               "expires_in": 900
                     *             }
                     *           }
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["LfsBatchReply"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listHistory: {
        parameters: {
            query?: {
                /** @description The head if absent. */
                version?: components["parameters"]["Version"];
                /** @description Exclusive. */
                since_version?: number;
                /** @description Exclusive. */
                since_time?: string;
                /** @description A folder, or a file, which is followed through moves. `changes` then lists only what matched. */
                path?: string;
                user?: string;
                agent?: string;
                run?: string;
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page of versions. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "version": 42,
                     *           "commit": "8f14e45fceea167a5a36dedd4bea2543c9f0f895",
                     *           "user": "admin",
                     *           "agent": "analyst",
                     *           "run": "night-7",
                     *           "time": "2026-12-01T03:12:09Z",
                     *           "message": "Add the Q3 summary",
                     *           "retained": true,
                     *           "changes": [
                     *             {
                     *               "op": "add",
                     *               "path": "q3.md"
                     *             }
                     *           ]
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["HistoryPage"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listRuns: {
        parameters: {
            query?: {
                /** @description The head if absent. */
                version?: components["parameters"]["Version"];
                /** @description The versions after this one count as `unseen`. */
                seen_version?: number;
                /** @description Only runs that made a version after this. */
                since_time?: string;
                user?: string;
                agent?: string;
                run?: string;
                /** @description Add `files` and `latest` to each item, and `activity` to the page. */
                details?: boolean;
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page of runs. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "version": 302,
                     *       "items": [
                     *         {
                     *           "user": "admin",
                     *           "agent": "analyst",
                     *           "run": "night-7",
                     *           "versions": 260,
                     *           "first_version": 41,
                     *           "last_version": 302,
                     *           "time": "2026-12-01T03:12:09Z",
                     *           "retained": true
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["RunPage"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getDiff: {
        parameters: {
            query?: {
                /** @description The version before `to` if absent. */
                from?: number;
                /** @description The head if absent. */
                to?: number;
                /**
                 * @description Only this file or folder.
                 * @example notes
                 */
                path?: components["parameters"]["Scope"];
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page of changed files, by path. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "from": 41,
                     *       "to": 42,
                     *       "items": [
                     *         {
                     *           "op": "modify",
                     *           "path": "plan.md",
                     *           "kind": "text",
                     *           "added": 1,
                     *           "removed": 1,
                     *           "patch": "@@ -1 +1 @@\n-[ ] Q3\n+[x] Q3\n"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["DiffPage"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            410: components["responses"]["VersionCompacted"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getBlame: {
        parameters: {
            query: {
                /** @example notes/plan.md */
                path: components["parameters"]["File"];
                /** @description The head if absent. */
                version?: components["parameters"]["Version"];
                /** @description 100 if absent. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page of lines. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "line": 1,
                     *           "text": "[x] Q3",
                     *           "version": 42,
                     *           "user": "admin",
                     *           "agent": "analyst",
                     *           "run": "night-7",
                     *           "time": "2026-12-01T03:12:09Z"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["BlamePage"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            410: components["responses"]["VersionCompacted"];
            default: components["responses"]["OtherProblem"];
        };
    };
    restore: {
        parameters: {
            query?: never;
            header?: {
                /** @description Makes a resend return the first result, for a day. It is scoped to repository and user. The same key with another request is a 422. A refusal is not remembered. */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "version": 37,
                 *       "paths": [
                 *         "plan.md"
                 *       ],
                 *       "dry_run": true
                 *     }
                 */
                "application/json": components["schemas"]["RestoreRequest"];
            };
        };
        responses: {
            200: components["responses"]["Written"];
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            410: components["responses"]["VersionCompacted"];
            422: components["responses"]["Refused"];
            429: components["responses"]["Overloaded"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["OtherProblem"];
        };
    };
    revert: {
        parameters: {
            query?: never;
            header?: {
                /** @description Makes a resend return the first result, for a day. It is scoped to repository and user. The same key with another request is a 422. A refusal is not remembered. */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "version": 42
                 *     }
                 */
                "application/json": components["schemas"]["RevertRequest"];
            };
        };
        responses: {
            200: components["responses"]["Written"];
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            410: components["responses"]["VersionCompacted"];
            422: components["responses"]["Refused"];
            429: components["responses"]["Overloaded"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["OtherProblem"];
        };
    };
    undo: {
        parameters: {
            query?: never;
            header?: {
                /** @description Makes a resend return the first result, for a day. It is scoped to repository and user. The same key with another request is a 422. A refusal is not remembered. */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "run": "night-7",
                 *       "dry_run": true
                 *     }
                 */
                "application/json": components["schemas"]["UndoRequest"];
            };
        };
        responses: {
            200: components["responses"]["Written"];
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            410: components["responses"]["VersionCompacted"];
            422: components["responses"]["Refused"];
            429: components["responses"]["Overloaded"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getCompaction: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["CompactionState"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    startCompaction: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: components["responses"]["CompactionState"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    streamEvents: {
        parameters: {
            query?: {
                /** @description The same, for clients that cannot set the header, which wins. */
                since_version?: number;
            };
            header?: {
                /** @description Start after this version. Without it or `since_version`, start after the head. */
                "Last-Event-ID"?: number;
            };
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The stream. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example id: 42
                     *     data: {"version":42,"user":"admin",…}
                     */
                    "text/event-stream": string;
                };
            };
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getCells: {
        parameters: {
            query: {
                /** @example notes/plan.md */
                path: components["parameters"]["File"];
                /** @description The head if absent. */
                version?: components["parameters"]["Version"];
                /** @description A sheet's name, or cells such as `Model!A1:C9`. All cells if absent. */
                range?: string;
                /** @description 1,000 if absent. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["Cursor"];
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description One page of cells. */
            200: {
                headers: {
                    "Bothy-Version": components["headers"]["Version"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "version": 42,
                     *       "items": [
                     *         {
                     *           "sheet": "Model",
                     *           "cell": "B4",
                     *           "type": "number",
                     *           "value": "0.054",
                     *           "shown": "5%",
                     *           "line": "Model!B4: 0.054 (shown as 5%)"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["SheetCellPage"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            410: components["responses"]["VersionCompacted"];
            default: components["responses"]["OtherProblem"];
        };
    };
    compareFiles: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "path": "model.xlsx",
                 *       "before": {
                 *         "base64": "UEsDBA=="
                 *       },
                 *       "after": {
                 *         "base64": "UEsDBA=="
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["CompareRequest"];
            };
        };
        responses: {
            /** @description What differs. If a file cannot be read, `kind` is `binary` and `note` says why. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "op": "modify",
                     *       "path": "model.xlsx",
                     *       "kind": "document",
                     *       "added": 1,
                     *       "removed": 1,
                     *       "patch": "@@ -4,1 +4,1 @@ Model\n-B4: 0.051\n+B4: 0.054\n"
                     *     }
                     */
                    "application/json": components["schemas"]["FileDiff"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    mergeFiles: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "path": "model.xlsx",
                 *       "base": {
                 *         "base64": "UEsDBA=="
                 *       },
                 *       "theirs": {
                 *         "base64": "UEsDBA=="
                 *       },
                 *       "mine": {
                 *         "base64": "UEsDBA=="
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["MergeRequest"];
            };
        };
        responses: {
            /** @description The merged file, or the conflict. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "base64": "UEsDBA=="
                     *     }
                     */
                    "application/json": components["schemas"]["MergeResult"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getPurgeState: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "purges": 1,
                     *       "erasing": false
                     *     }
                     */
                    "application/json": components["schemas"]["PurgeState"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    purge: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "texts": [
                 *         "correct-horse-battery"
                 *       ],
                 *       "dry_run": true
                 *     }
                 */
                "application/json": components["schemas"]["PurgeRequest"];
            };
        };
        responses: {
            /** @description What a dry run found, or what has been purged and erased. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "dry_run": true,
                     *       "erased": false,
                     *       "removed": [],
                     *       "edited": [
                     *         "notes/setup.md"
                     *       ],
                     *       "renamed": [],
                     *       "messages": 1,
                     *       "blockers": [],
                     *       "kept": [],
                     *       "unread": [],
                     *       "notes": []
                     *     }
                     */
                    "application/json": components["schemas"]["PurgeResult"];
                };
            };
            /** @description No version has the content any more, but storage still does. The server keeps trying, and `GET /purge` says when it is done. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "dry_run": false,
                     *       "erased": false,
                     *       "version": 42,
                     *       "removed": [
                     *         "scans/passport.pdf"
                     *       ],
                     *       "edited": [],
                     *       "renamed": [],
                     *       "messages": 0,
                     *       "blockers": [],
                     *       "kept": [],
                     *       "unread": [],
                     *       "notes": []
                     *     }
                     */
                    "application/json": components["schemas"]["PurgeResult"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            422: components["responses"]["Refused"];
            default: components["responses"]["OtherProblem"];
        };
    };
    setPassword: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "password": "seven otters rowing north"
                 *     }
                 */
                "application/json": components["schemas"]["SetPasswordRequest"];
            };
        };
        responses: {
            /** @description Set. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            409: components["responses"]["Conflict"];
            429: components["responses"]["Overloaded"];
            default: components["responses"]["OtherProblem"];
        };
    };
    getSignInMethods: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The methods, apart from passwords, links and tokens, which always work. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "oidc_provider": "login.example.com"
                     *     }
                     */
                    "application/json": components["schemas"]["SignInMethods"];
                };
            };
            default: components["responses"]["OtherProblem"];
        };
    };
    beginOIDC: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "next": "/#/p/acme"
                 *     }
                 */
                "application/json": components["schemas"]["BeginOIDCRequest"];
            };
        };
        responses: {
            /** @description Where to send the browser. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "url": "https://login.example.com/authorize?client_id=bothy"
                     *     }
                     */
                    "application/json": components["schemas"]["Redirection"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["OtherProblem"];
        };
    };
    finishOIDC: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "code": "SplxlOBeZQ",
                 *       "state": "af0ifjsldkj"
                 *     }
                 */
                "application/json": components["schemas"]["FinishOIDCRequest"];
            };
        };
        responses: {
            /** @description The `next` that the attempt began with. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "url": "/#/p/acme"
                     *     }
                     */
                    "application/json": components["schemas"]["Redirection"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            503: components["responses"]["Unavailable"];
            default: components["responses"]["OtherProblem"];
        };
    };
    disconnectOIDC: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                user: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Disconnected. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    beginLogin: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The login, which lasts ten minutes. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "secret": "1796116200.bothy_…",
                     *       "code": "7K3M-Q9XD-2HFA",
                     *       "expires_at": "2026-12-01T09:10:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["PendingLogin"];
                };
            };
            default: components["responses"]["OtherProblem"];
        };
    };
    approveLogin: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "code": "7K3M-Q9XD-2HFA"
                 *     }
                 */
                "application/json": components["schemas"]["ApproveLoginRequest"];
            };
        };
        responses: {
            /** @description Approved. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            409: components["responses"]["Conflict"];
            default: components["responses"]["OtherProblem"];
        };
    };
    collectLogin: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "secret": "1796116200.bothy_…",
                 *       "label": "bothy login on laptop"
                 *     }
                 */
                "application/json": components["schemas"]["CollectLoginRequest"];
            };
        };
        responses: {
            /** @description It has no `token` until the login is approved, and has it only once. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "token": {
                     *         "id": "t9fb3s",
                     *         "token": "bothy_…"
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["CollectedLogin"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            default: components["responses"]["OtherProblem"];
        };
    };
    listTags: {
        parameters: {
            query?: {
                /** @description Only the tag of this name, in any letter case. */
                name?: string;
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The tags. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "sent-to-client",
                     *           "version": 41,
                     *           "user": "mira",
                     *           "time": "2026-12-01T09:00:00Z"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["TagList"];
                };
            };
            401: components["responses"]["Unauthorized"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
    createTag: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "sent-to-client"
                 *     }
                 */
                "application/json": components["schemas"]["CreateTagRequest"];
            };
        };
        responses: {
            /** @description The tag. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "sent-to-client",
                     *       "version": 41,
                     *       "user": "mira",
                     *       "time": "2026-12-01T09:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Tag"];
                };
            };
            400: components["responses"]["InvalidRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            410: components["responses"]["VersionCompacted"];
            422: components["responses"]["Refused"];
            default: components["responses"]["OtherProblem"];
        };
    };
    deleteTag: {
        parameters: {
            query: {
                /** @example sent-to-client */
                name: string;
            };
            header?: never;
            path: {
                /** @example acme */
                project: components["parameters"]["ProjectName"];
                /** @example files */
                repo: components["parameters"]["RepoName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Deleted. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            default: components["responses"]["OtherProblem"];
        };
    };
}
