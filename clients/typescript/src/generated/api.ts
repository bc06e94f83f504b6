// Code generated from the API's spec by "make generate". DO NOT EDIT.

import type { Content } from "../content.js";
import type { Bytes, CallOptions, Caller, ParametersOf, Route } from "../operation.js";
import type { operations } from "./schema.js";

export interface Inputs {
  listAudit: ParametersOf<operations["listAudit"]>;
  listServerAudit: ParametersOf<operations["listServerAudit"]>;
  listRepoAudit: ParametersOf<operations["listRepoAudit"]>;
  getBookmark: ParametersOf<operations["getBookmark"]>;
  setBookmark: ParametersOf<operations["setBookmark"]> & { body: NonNullable<operations["setBookmark"]["requestBody"]>["content"]["application/json"] };
  previewConsent: ParametersOf<operations["previewConsent"]> & { body: NonNullable<operations["previewConsent"]["requestBody"]>["content"]["application/json"] };
  giveConsent: ParametersOf<operations["giveConsent"]> & { body: NonNullable<operations["giveConsent"]["requestBody"]>["content"]["application/json"] };
  createFileLink: ParametersOf<operations["createFileLink"]> & { body: NonNullable<operations["createFileLink"]["requestBody"]>["content"]["application/json"] };
  getMe: ParametersOf<operations["getMe"]>;
  listUsers: ParametersOf<operations["listUsers"]>;
  createUser: ParametersOf<operations["createUser"]> & { body: NonNullable<operations["createUser"]["requestBody"]>["content"]["application/json"] };
  updateUser: ParametersOf<operations["updateUser"]> & { body: NonNullable<operations["updateUser"]["requestBody"]>["content"]["application/json"] };
  deleteUser: ParametersOf<operations["deleteUser"]>;
  listUserTokens: ParametersOf<operations["listUserTokens"]>;
  createUserToken: ParametersOf<operations["createUserToken"]> & { body: NonNullable<operations["createUserToken"]["requestBody"]>["content"]["application/json"] };
  revokeUserToken: ParametersOf<operations["revokeUserToken"]>;
  listProjects: ParametersOf<operations["listProjects"]>;
  createProject: ParametersOf<operations["createProject"]> & { body: NonNullable<operations["createProject"]["requestBody"]>["content"]["application/json"] };
  getProject: ParametersOf<operations["getProject"]>;
  updateProject: ParametersOf<operations["updateProject"]> & { body: NonNullable<operations["updateProject"]["requestBody"]>["content"]["application/json"] };
  deleteProject: ParametersOf<operations["deleteProject"]>;
  releaseProjectName: ParametersOf<operations["releaseProjectName"]>;
  getProjectUsage: ParametersOf<operations["getProjectUsage"]>;
  undeleteProject: ParametersOf<operations["undeleteProject"]>;
  undeleteProjectByID: ParametersOf<operations["undeleteProjectByID"]> & { body: NonNullable<operations["undeleteProjectByID"]["requestBody"]>["content"]["application/json"] };
  listMembers: ParametersOf<operations["listMembers"]>;
  setMember: ParametersOf<operations["setMember"]> & { body: NonNullable<operations["setMember"]["requestBody"]>["content"]["application/json"] };
  removeMember: ParametersOf<operations["removeMember"]>;
  listRepos: ParametersOf<operations["listRepos"]>;
  createRepo: ParametersOf<operations["createRepo"]> & { body: NonNullable<operations["createRepo"]["requestBody"]>["content"]["application/json"] };
  deleteRepo: ParametersOf<operations["deleteRepo"]>;
  undeleteRepo: ParametersOf<operations["undeleteRepo"]> & { body: NonNullable<operations["undeleteRepo"]["requestBody"]>["content"]["application/json"] };
  listAgentTokens: ParametersOf<operations["listAgentTokens"]>;
  createAgentToken: ParametersOf<operations["createAgentToken"]> & { body: NonNullable<operations["createAgentToken"]["requestBody"]>["content"]["application/json"] };
  revokeAgentToken: ParametersOf<operations["revokeAgentToken"]>;
  locate: ParametersOf<operations["locate"]>;
  getKeys: ParametersOf<operations["getKeys"]>;
  rotateKeys: ParametersOf<operations["rotateKeys"]>;
  signIn: ParametersOf<operations["signIn"]> & { body: NonNullable<operations["signIn"]["requestBody"]>["content"]["application/json"] };
  signOut: ParametersOf<operations["signOut"]>;
  createSignInLink: ParametersOf<operations["createSignInLink"]>;
  listInvitations: ParametersOf<operations["listInvitations"]>;
  createInvitation: ParametersOf<operations["createInvitation"]> & { body: NonNullable<operations["createInvitation"]["requestBody"]>["content"]["application/json"] };
  revokeInvitation: ParametersOf<operations["revokeInvitation"]>;
  previewInvitation: ParametersOf<operations["previewInvitation"]> & { body: NonNullable<operations["previewInvitation"]["requestBody"]>["content"]["application/json"] };
  acceptInvitation: ParametersOf<operations["acceptInvitation"]> & { body: NonNullable<operations["acceptInvitation"]["requestBody"]>["content"]["application/json"] };
  listCells: ParametersOf<operations["listCells"]>;
  updateCell: ParametersOf<operations["updateCell"]> & { body: NonNullable<operations["updateCell"]["requestBody"]>["content"]["application/json"] };
  listCellTokens: ParametersOf<operations["listCellTokens"]>;
  createCellToken: ParametersOf<operations["createCellToken"]>;
  revokeCellToken: ParametersOf<operations["revokeCellToken"]>;
  heartbeat: ParametersOf<operations["heartbeat"]> & { body: NonNullable<operations["heartbeat"]["requestBody"]>["content"]["application/json"] };
  listRevocations: ParametersOf<operations["listRevocations"]>;
  getManifest: ParametersOf<operations["getManifest"]>;
  getText: ParametersOf<operations["getText"]>;
  getPage: ParametersOf<operations["getPage"]>;
  getTexts: ParametersOf<operations["getTexts"]> & { body: NonNullable<operations["getTexts"]["requestBody"]>["content"]["application/json"] };
  search: ParametersOf<operations["search"]>;
  explore: ParametersOf<operations["explore"]>;
  ask: ParametersOf<operations["ask"]> & { body: NonNullable<operations["ask"]["requestBody"]>["content"]["application/json"] };
  getHead: ParametersOf<operations["getHead"]>;
  submit: ParametersOf<operations["submit"]> & { body: NonNullable<operations["submit"]["requestBody"]>["content"]["application/json"] };
  getOutcome: ParametersOf<operations["getOutcome"]>;
  getFile: ParametersOf<operations["getFile"]>;
  putFile: ParametersOf<operations["putFile"]> & { body: Bytes };
  listTree: ParametersOf<operations["listTree"]>;
  getArchive: ParametersOf<operations["getArchive"]>;
  getSnapshot: ParametersOf<operations["getSnapshot"]>;
  getContract: ParametersOf<operations["getContract"]>;
  patchContract: ParametersOf<operations["patchContract"]> & { body: NonNullable<operations["patchContract"]["requestBody"]>["content"]["application/json"] };
  lfsBatch: ParametersOf<operations["lfsBatch"]> & { body: NonNullable<operations["lfsBatch"]["requestBody"]>["content"]["application/json"] };
  listHistory: ParametersOf<operations["listHistory"]>;
  listRuns: ParametersOf<operations["listRuns"]>;
  getDiff: ParametersOf<operations["getDiff"]>;
  getBlame: ParametersOf<operations["getBlame"]>;
  restore: ParametersOf<operations["restore"]> & { body: NonNullable<operations["restore"]["requestBody"]>["content"]["application/json"] };
  revert: ParametersOf<operations["revert"]> & { body: NonNullable<operations["revert"]["requestBody"]>["content"]["application/json"] };
  undo: ParametersOf<operations["undo"]> & { body: NonNullable<operations["undo"]["requestBody"]>["content"]["application/json"] };
  getCompaction: ParametersOf<operations["getCompaction"]>;
  startCompaction: ParametersOf<operations["startCompaction"]>;
  streamEvents: ParametersOf<operations["streamEvents"]>;
  getCells: ParametersOf<operations["getCells"]>;
  compareFiles: ParametersOf<operations["compareFiles"]> & { body: NonNullable<operations["compareFiles"]["requestBody"]>["content"]["application/json"] };
  mergeFiles: ParametersOf<operations["mergeFiles"]> & { body: NonNullable<operations["mergeFiles"]["requestBody"]>["content"]["application/json"] };
  getPurgeState: ParametersOf<operations["getPurgeState"]>;
  purge: ParametersOf<operations["purge"]> & { body: NonNullable<operations["purge"]["requestBody"]>["content"]["application/json"] };
  setPassword: ParametersOf<operations["setPassword"]> & { body: NonNullable<operations["setPassword"]["requestBody"]>["content"]["application/json"] };
  getSignInMethods: ParametersOf<operations["getSignInMethods"]>;
  beginOIDC: ParametersOf<operations["beginOIDC"]> & { body: NonNullable<operations["beginOIDC"]["requestBody"]>["content"]["application/json"] };
  finishOIDC: ParametersOf<operations["finishOIDC"]> & { body: NonNullable<operations["finishOIDC"]["requestBody"]>["content"]["application/json"] };
  disconnectOIDC: ParametersOf<operations["disconnectOIDC"]>;
  beginLogin: ParametersOf<operations["beginLogin"]>;
  approveLogin: ParametersOf<operations["approveLogin"]> & { body: NonNullable<operations["approveLogin"]["requestBody"]>["content"]["application/json"] };
  collectLogin: ParametersOf<operations["collectLogin"]> & { body: NonNullable<operations["collectLogin"]["requestBody"]>["content"]["application/json"] };
  listTags: ParametersOf<operations["listTags"]>;
  createTag: ParametersOf<operations["createTag"]> & { body: NonNullable<operations["createTag"]["requestBody"]>["content"]["application/json"] };
  deleteTag: ParametersOf<operations["deleteTag"]>;
}

export interface Outputs {
  listAudit: operations["listAudit"]["responses"][200]["content"]["application/json"];
  listServerAudit: operations["listServerAudit"]["responses"][200]["content"]["application/json"];
  listRepoAudit: operations["listRepoAudit"]["responses"][200]["content"]["application/json"];
  getBookmark: operations["getBookmark"]["responses"][200]["content"]["application/json"];
  setBookmark: operations["setBookmark"]["responses"][200]["content"]["application/json"];
  previewConsent: operations["previewConsent"]["responses"][200]["content"]["application/json"];
  giveConsent: operations["giveConsent"]["responses"][201]["content"]["application/json"];
  createFileLink: operations["createFileLink"]["responses"][201]["content"]["application/json"];
  getMe: operations["getMe"]["responses"][200]["content"]["application/json"];
  listUsers: operations["listUsers"]["responses"][200]["content"]["application/json"];
  createUser: operations["createUser"]["responses"][201]["content"]["application/json"];
  updateUser: operations["updateUser"]["responses"][200]["content"]["application/json"];
  deleteUser: void;
  listUserTokens: operations["listUserTokens"]["responses"][200]["content"]["application/json"];
  createUserToken: operations["createUserToken"]["responses"][201]["content"]["application/json"];
  revokeUserToken: void;
  listProjects: operations["listProjects"]["responses"][200]["content"]["application/json"];
  createProject: operations["createProject"]["responses"][201]["content"]["application/json"];
  getProject: operations["getProject"]["responses"][200]["content"]["application/json"];
  updateProject: operations["updateProject"]["responses"][200]["content"]["application/json"];
  deleteProject: void;
  releaseProjectName: void;
  getProjectUsage: operations["getProjectUsage"]["responses"][200]["content"]["application/json"];
  undeleteProject: operations["undeleteProject"]["responses"][200]["content"]["application/json"];
  undeleteProjectByID: operations["undeleteProjectByID"]["responses"][200]["content"]["application/json"];
  listMembers: operations["listMembers"]["responses"][200]["content"]["application/json"];
  setMember: operations["setMember"]["responses"][200]["content"]["application/json"];
  removeMember: void;
  listRepos: operations["listRepos"]["responses"][200]["content"]["application/json"];
  createRepo: operations["createRepo"]["responses"][201]["content"]["application/json"];
  deleteRepo: void;
  undeleteRepo: operations["undeleteRepo"]["responses"][200]["content"]["application/json"];
  listAgentTokens: operations["listAgentTokens"]["responses"][200]["content"]["application/json"];
  createAgentToken: operations["createAgentToken"]["responses"][201]["content"]["application/json"];
  revokeAgentToken: void;
  locate: operations["locate"]["responses"][200]["content"]["application/json"];
  getKeys: operations["getKeys"]["responses"][200]["content"]["application/json"];
  rotateKeys: void;
  signIn: operations["signIn"]["responses"][200]["content"]["application/json"];
  signOut: void;
  createSignInLink: operations["createSignInLink"]["responses"][201]["content"]["application/json"];
  listInvitations: operations["listInvitations"]["responses"][200]["content"]["application/json"];
  createInvitation: operations["createInvitation"]["responses"][201]["content"]["application/json"];
  revokeInvitation: void;
  previewInvitation: operations["previewInvitation"]["responses"][200]["content"]["application/json"];
  acceptInvitation: operations["acceptInvitation"]["responses"][200]["content"]["application/json"];
  listCells: operations["listCells"]["responses"][200]["content"]["application/json"];
  updateCell: operations["updateCell"]["responses"][200]["content"]["application/json"];
  listCellTokens: operations["listCellTokens"]["responses"][200]["content"]["application/json"];
  createCellToken: operations["createCellToken"]["responses"][201]["content"]["application/json"];
  revokeCellToken: void;
  heartbeat: operations["heartbeat"]["responses"][200]["content"]["application/json"];
  listRevocations: operations["listRevocations"]["responses"][200]["content"]["application/json"];
  getManifest: operations["getManifest"]["responses"][200]["content"]["application/json"];
  getText: Content;
  getPage: Content;
  getTexts: Content;
  search: operations["search"]["responses"][200]["content"]["application/json"];
  explore: operations["explore"]["responses"][200]["content"]["application/json"];
  ask: operations["ask"]["responses"][200]["content"]["application/json"];
  getHead: operations["getHead"]["responses"][200]["content"]["application/json"];
  submit: operations["submit"]["responses"][200]["content"]["application/json"];
  getOutcome: operations["getOutcome"]["responses"][200]["content"]["application/json"];
  getFile: Content;
  putFile: operations["putFile"]["responses"][200]["content"]["application/json"];
  listTree: operations["listTree"]["responses"][200]["content"]["application/json"];
  getArchive: Content;
  getSnapshot: Content;
  getContract: operations["getContract"]["responses"][200]["content"]["application/json"];
  patchContract: operations["patchContract"]["responses"][200]["content"]["application/json"];
  lfsBatch: operations["lfsBatch"]["responses"][200]["content"]["application/json"];
  listHistory: operations["listHistory"]["responses"][200]["content"]["application/json"];
  listRuns: operations["listRuns"]["responses"][200]["content"]["application/json"];
  getDiff: operations["getDiff"]["responses"][200]["content"]["application/json"];
  getBlame: operations["getBlame"]["responses"][200]["content"]["application/json"];
  restore: operations["restore"]["responses"][200]["content"]["application/json"];
  revert: operations["revert"]["responses"][200]["content"]["application/json"];
  undo: operations["undo"]["responses"][200]["content"]["application/json"];
  getCompaction: operations["getCompaction"]["responses"][200]["content"]["application/json"];
  startCompaction: operations["startCompaction"]["responses"][202]["content"]["application/json"];
  streamEvents: Content;
  getCells: operations["getCells"]["responses"][200]["content"]["application/json"];
  compareFiles: operations["compareFiles"]["responses"][200]["content"]["application/json"];
  mergeFiles: operations["mergeFiles"]["responses"][200]["content"]["application/json"];
  getPurgeState: operations["getPurgeState"]["responses"][200]["content"]["application/json"];
  purge: operations["purge"]["responses"][200]["content"]["application/json"];
  setPassword: void;
  getSignInMethods: operations["getSignInMethods"]["responses"][200]["content"]["application/json"];
  beginOIDC: operations["beginOIDC"]["responses"][200]["content"]["application/json"];
  finishOIDC: operations["finishOIDC"]["responses"][200]["content"]["application/json"];
  disconnectOIDC: void;
  beginLogin: operations["beginLogin"]["responses"][201]["content"]["application/json"];
  approveLogin: void;
  collectLogin: operations["collectLogin"]["responses"][200]["content"]["application/json"];
  listTags: operations["listTags"]["responses"][200]["content"]["application/json"];
  createTag: operations["createTag"]["responses"][201]["content"]["application/json"];
  deleteTag: void;
}

export const routes: Record<keyof Inputs, Route> = {
  listAudit: {"method":"GET","path":"/projects/{project}/audit","headers":[],"reply":"json"},
  listServerAudit: {"method":"GET","path":"/audit","headers":[],"reply":"json"},
  listRepoAudit: {"method":"GET","path":"/repos/{project}/{repo}/audit","headers":[],"reply":"json"},
  getBookmark: {"method":"GET","path":"/projects/{project}/repos/{repo}/bookmark","headers":[],"reply":"json"},
  setBookmark: {"method":"PUT","path":"/projects/{project}/repos/{repo}/bookmark","headers":[],"body":"application/json","reply":"json"},
  previewConsent: {"method":"POST","path":"/consents/preview","headers":[],"body":"application/json","reply":"json"},
  giveConsent: {"method":"POST","path":"/consents","headers":[],"body":"application/json","reply":"json"},
  createFileLink: {"method":"POST","path":"/projects/{project}/links","headers":[],"body":"application/json","reply":"json"},
  getMe: {"method":"GET","path":"/me","headers":[],"reply":"json"},
  listUsers: {"method":"GET","path":"/users","headers":[],"reply":"json"},
  createUser: {"method":"POST","path":"/users","headers":[],"body":"application/json","reply":"json"},
  updateUser: {"method":"PATCH","path":"/users/{user}","headers":[],"body":"application/json","reply":"json"},
  deleteUser: {"method":"DELETE","path":"/users/{user}","headers":[],"reply":"none"},
  listUserTokens: {"method":"GET","path":"/users/{user}/tokens","headers":[],"reply":"json"},
  createUserToken: {"method":"POST","path":"/users/{user}/tokens","headers":[],"body":"application/json","reply":"json"},
  revokeUserToken: {"method":"DELETE","path":"/users/{user}/tokens/{id}","headers":[],"reply":"none"},
  listProjects: {"method":"GET","path":"/projects","headers":[],"reply":"json"},
  createProject: {"method":"POST","path":"/projects","headers":[],"body":"application/json","reply":"json"},
  getProject: {"method":"GET","path":"/projects/{project}","headers":[],"reply":"json"},
  updateProject: {"method":"PATCH","path":"/projects/{project}","headers":[],"body":"application/json","reply":"json"},
  deleteProject: {"method":"DELETE","path":"/projects/{project}","headers":[],"reply":"none"},
  releaseProjectName: {"method":"DELETE","path":"/projects/{project}/former-names/{name}","headers":[],"reply":"none"},
  getProjectUsage: {"method":"GET","path":"/projects/{project}/usage","headers":[],"reply":"json"},
  undeleteProject: {"method":"POST","path":"/projects/{project}/undelete","headers":[],"reply":"json"},
  undeleteProjectByID: {"method":"POST","path":"/deleted-projects/{id}/undelete","headers":[],"body":"application/json","reply":"json"},
  listMembers: {"method":"GET","path":"/projects/{project}/members","headers":[],"reply":"json"},
  setMember: {"method":"PUT","path":"/projects/{project}/members/{user}","headers":[],"body":"application/json","reply":"json"},
  removeMember: {"method":"DELETE","path":"/projects/{project}/members/{user}","headers":[],"reply":"none"},
  listRepos: {"method":"GET","path":"/projects/{project}/repos","headers":[],"reply":"json"},
  createRepo: {"method":"POST","path":"/projects/{project}/repos","headers":[],"body":"application/json","reply":"json"},
  deleteRepo: {"method":"DELETE","path":"/projects/{project}/repos/{repo}","headers":[],"reply":"none"},
  undeleteRepo: {"method":"POST","path":"/projects/{project}/repos/{repo}/undelete","headers":[],"body":"application/json","reply":"json"},
  listAgentTokens: {"method":"GET","path":"/projects/{project}/tokens","headers":[],"reply":"json"},
  createAgentToken: {"method":"POST","path":"/projects/{project}/tokens","headers":[],"body":"application/json","reply":"json"},
  revokeAgentToken: {"method":"DELETE","path":"/projects/{project}/tokens/{id}","headers":[],"reply":"none"},
  locate: {"method":"POST","path":"/repos/{project}/{repo}/locate","headers":[],"reply":"json"},
  getKeys: {"method":"GET","path":"/keys","headers":[],"reply":"json"},
  rotateKeys: {"method":"POST","path":"/keys/rotate","headers":[],"reply":"none"},
  signIn: {"method":"POST","path":"/session","headers":[],"body":"application/json","reply":"json"},
  signOut: {"method":"DELETE","path":"/session","headers":[],"reply":"none"},
  createSignInLink: {"method":"POST","path":"/users/{user}/signin-links","headers":[],"reply":"json"},
  listInvitations: {"method":"GET","path":"/projects/{project}/invitations","headers":[],"reply":"json"},
  createInvitation: {"method":"POST","path":"/projects/{project}/invitations","headers":[],"body":"application/json","reply":"json"},
  revokeInvitation: {"method":"DELETE","path":"/projects/{project}/invitations/{id}","headers":[],"reply":"none"},
  previewInvitation: {"method":"POST","path":"/invitations/preview","headers":[],"body":"application/json","reply":"json"},
  acceptInvitation: {"method":"POST","path":"/invitations/accept","headers":[],"body":"application/json","reply":"json"},
  listCells: {"method":"GET","path":"/cells","headers":[],"reply":"json"},
  updateCell: {"method":"PATCH","path":"/cells/{cell}","headers":[],"body":"application/json","reply":"json"},
  listCellTokens: {"method":"GET","path":"/cells/{cell}/tokens","headers":[],"reply":"json"},
  createCellToken: {"method":"POST","path":"/cells/{cell}/tokens","headers":[],"reply":"json"},
  revokeCellToken: {"method":"DELETE","path":"/cells/{cell}/tokens/{id}","headers":[],"reply":"none"},
  heartbeat: {"method":"POST","path":"/cells/{cell}/heartbeat","headers":[],"body":"application/json","reply":"json"},
  listRevocations: {"method":"GET","path":"/cells/{cell}/revocations","headers":[],"reply":"json"},
  getManifest: {"method":"GET","path":"/repos/{project}/{repo}/manifest","headers":[],"reply":"json"},
  getText: {"method":"GET","path":"/repos/{project}/{repo}/text","headers":[],"reply":"stream"},
  getPage: {"method":"GET","path":"/repos/{project}/{repo}/page","headers":[],"reply":"stream"},
  getTexts: {"method":"POST","path":"/repos/{project}/{repo}/texts","headers":[],"body":"application/json","reply":"stream"},
  search: {"method":"GET","path":"/repos/{project}/{repo}/search","headers":[],"reply":"json"},
  explore: {"method":"GET","path":"/repos/{project}/{repo}/explore","headers":[],"reply":"json"},
  ask: {"method":"POST","path":"/repos/{project}/{repo}/ask","headers":[],"body":"application/json","reply":"json"},
  getHead: {"method":"GET","path":"/repos/{project}/{repo}/head","headers":[],"reply":"json"},
  submit: {"method":"POST","path":"/repos/{project}/{repo}/submit","headers":["Idempotency-Key"],"body":"application/json","reply":"json"},
  getOutcome: {"method":"GET","path":"/repos/{project}/{repo}/outcome","headers":[],"reply":"json"},
  getFile: {"method":"GET","path":"/repos/{project}/{repo}/file","headers":[],"reply":"stream"},
  putFile: {"method":"PUT","path":"/repos/{project}/{repo}/file","headers":["Idempotency-Key"],"body":"application/octet-stream","reply":"json"},
  listTree: {"method":"GET","path":"/repos/{project}/{repo}/tree","headers":[],"reply":"json"},
  getArchive: {"method":"GET","path":"/repos/{project}/{repo}/archive","headers":[],"reply":"stream"},
  getSnapshot: {"method":"GET","path":"/repos/{project}/{repo}/snapshot","headers":[],"reply":"stream"},
  getContract: {"method":"GET","path":"/repos/{project}/{repo}/contract","headers":[],"reply":"json"},
  patchContract: {"method":"PATCH","path":"/repos/{project}/{repo}/contract","headers":[],"body":"application/json","reply":"json"},
  lfsBatch: {"method":"POST","path":"/repos/{project}/{repo}/lfs/batch","headers":[],"body":"application/json","reply":"json"},
  listHistory: {"method":"GET","path":"/repos/{project}/{repo}/history","headers":[],"reply":"json"},
  listRuns: {"method":"GET","path":"/repos/{project}/{repo}/runs","headers":[],"reply":"json"},
  getDiff: {"method":"GET","path":"/repos/{project}/{repo}/diff","headers":[],"reply":"json"},
  getBlame: {"method":"GET","path":"/repos/{project}/{repo}/blame","headers":[],"reply":"json"},
  restore: {"method":"POST","path":"/repos/{project}/{repo}/restore","headers":["Idempotency-Key"],"body":"application/json","reply":"json"},
  revert: {"method":"POST","path":"/repos/{project}/{repo}/revert","headers":["Idempotency-Key"],"body":"application/json","reply":"json"},
  undo: {"method":"POST","path":"/repos/{project}/{repo}/undo","headers":["Idempotency-Key"],"body":"application/json","reply":"json"},
  getCompaction: {"method":"GET","path":"/repos/{project}/{repo}/compaction","headers":[],"reply":"json"},
  startCompaction: {"method":"POST","path":"/repos/{project}/{repo}/compaction","headers":[],"reply":"json"},
  streamEvents: {"method":"GET","path":"/repos/{project}/{repo}/events","headers":["Last-Event-ID"],"reply":"stream"},
  getCells: {"method":"GET","path":"/repos/{project}/{repo}/cells","headers":[],"reply":"json"},
  compareFiles: {"method":"POST","path":"/repos/{project}/{repo}/compare","headers":[],"body":"application/json","reply":"json"},
  mergeFiles: {"method":"POST","path":"/repos/{project}/{repo}/merge","headers":[],"body":"application/json","reply":"json"},
  getPurgeState: {"method":"GET","path":"/repos/{project}/{repo}/purge","headers":[],"reply":"json"},
  purge: {"method":"POST","path":"/repos/{project}/{repo}/purge","headers":[],"body":"application/json","reply":"json"},
  setPassword: {"method":"PUT","path":"/me/password","headers":[],"body":"application/json","reply":"none"},
  getSignInMethods: {"method":"GET","path":"/session/methods","headers":[],"reply":"json"},
  beginOIDC: {"method":"POST","path":"/session/oidc","headers":[],"body":"application/json","reply":"json"},
  finishOIDC: {"method":"POST","path":"/session/oidc/finish","headers":[],"body":"application/json","reply":"json"},
  disconnectOIDC: {"method":"DELETE","path":"/users/{user}/oidc","headers":[],"reply":"none"},
  beginLogin: {"method":"POST","path":"/logins","headers":[],"reply":"json"},
  approveLogin: {"method":"POST","path":"/logins/approve","headers":[],"body":"application/json","reply":"none"},
  collectLogin: {"method":"POST","path":"/logins/collect","headers":[],"body":"application/json","reply":"json"},
  listTags: {"method":"GET","path":"/repos/{project}/{repo}/tags","headers":[],"reply":"json"},
  createTag: {"method":"POST","path":"/repos/{project}/{repo}/tags","headers":[],"body":"application/json","reply":"json"},
  deleteTag: {"method":"DELETE","path":"/repos/{project}/{repo}/tags","headers":[],"reply":"none"},
};

/** Every operation of the REST API, under its name in the spec. */
export class Api {
  readonly #call: Caller;

  constructor(call: Caller) {
    this.#call = call;
  }

  /** Read a project's audit log. */
  listAudit(input: Inputs["listAudit"], options?: CallOptions): Promise<Outputs["listAudit"]> {
    return this.#call("listAudit", input, options);
  }

  /** Read the server's audit log. */
  listServerAudit(input: Inputs["listServerAudit"] = {}, options?: CallOptions): Promise<Outputs["listServerAudit"]> {
    return this.#call("listServerAudit", input, options);
  }

  /** Read one repository's part of the audit log. */
  listRepoAudit(input: Inputs["listRepoAudit"], options?: CallOptions): Promise<Outputs["listRepoAudit"]> {
    return this.#call("listRepoAudit", input, options);
  }

  /** Say how far the caller has read a repository's history. */
  getBookmark(input: Inputs["getBookmark"], options?: CallOptions): Promise<Outputs["getBookmark"]> {
    return this.#call("getBookmark", input, options);
  }

  /** Move the caller's bookmark. */
  setBookmark(input: Inputs["setBookmark"], options?: CallOptions): Promise<Outputs["setBookmark"]> {
    return this.#call("setBookmark", input, options);
  }

  /** Say which application asks for access. */
  previewConsent(input: Inputs["previewConsent"], options?: CallOptions): Promise<Outputs["previewConsent"]> {
    return this.#call("previewConsent", input, options);
  }

  /** Let an application work in a project as an agent. */
  giveConsent(input: Inputs["giveConsent"], options?: CallOptions): Promise<Outputs["giveConsent"]> {
    return this.#call("giveConsent", input, options);
  }

  /** Make a link that downloads or uploads one file. */
  createFileLink(input: Inputs["createFileLink"], options?: CallOptions): Promise<Outputs["createFileLink"]> {
    return this.#call("createFileLink", input, options);
  }

  /** Say whose token this is. */
  getMe(input: Inputs["getMe"] = {}, options?: CallOptions): Promise<Outputs["getMe"]> {
    return this.#call("getMe", input, options);
  }

  /** List users. */
  listUsers(input: Inputs["listUsers"] = {}, options?: CallOptions): Promise<Outputs["listUsers"]> {
    return this.#call("listUsers", input, options);
  }

  /** Create a user, with a first token. */
  createUser(input: Inputs["createUser"], options?: CallOptions): Promise<Outputs["createUser"]> {
    return this.#call("createUser", input, options);
  }

  /** Say whether a user may create projects. */
  updateUser(input: Inputs["updateUser"], options?: CallOptions): Promise<Outputs["updateUser"]> {
    return this.#call("updateUser", input, options);
  }

  /** Delete a user, with their tokens and memberships. */
  deleteUser(input: Inputs["deleteUser"], options?: CallOptions): Promise<Outputs["deleteUser"]> {
    return this.#call("deleteUser", input, options);
  }

  /** List a user's own tokens. */
  listUserTokens(input: Inputs["listUserTokens"], options?: CallOptions): Promise<Outputs["listUserTokens"]> {
    return this.#call("listUserTokens", input, options);
  }

  /** Create a user token. */
  createUserToken(input: Inputs["createUserToken"], options?: CallOptions): Promise<Outputs["createUserToken"]> {
    return this.#call("createUserToken", input, options);
  }

  /** Revoke a user token. */
  revokeUserToken(input: Inputs["revokeUserToken"], options?: CallOptions): Promise<Outputs["revokeUserToken"]> {
    return this.#call("revokeUserToken", input, options);
  }

  /** List the projects that the token can see. */
  listProjects(input: Inputs["listProjects"] = {}, options?: CallOptions): Promise<Outputs["listProjects"]> {
    return this.#call("listProjects", input, options);
  }

  /** Create a project, with its `files` repository. */
  createProject(input: Inputs["createProject"], options?: CallOptions): Promise<Outputs["createProject"]> {
    return this.#call("createProject", input, options);
  }

  /** Read a project. */
  getProject(input: Inputs["getProject"], options?: CallOptions): Promise<Outputs["getProject"]> {
    return this.#call("getProject", input, options);
  }

  /** Rename a project. */
  updateProject(input: Inputs["updateProject"], options?: CallOptions): Promise<Outputs["updateProject"]> {
    return this.#call("updateProject", input, options);
  }

  /** Delete a project. */
  deleteProject(input: Inputs["deleteProject"], options?: CallOptions): Promise<Outputs["deleteProject"]> {
    return this.#call("deleteProject", input, options);
  }

  /** Release a project's former name. */
  releaseProjectName(input: Inputs["releaseProjectName"], options?: CallOptions): Promise<Outputs["releaseProjectName"]> {
    return this.#call("releaseProjectName", input, options);
  }

  /** Say how many bytes a project stores. */
  getProjectUsage(input: Inputs["getProjectUsage"], options?: CallOptions): Promise<Outputs["getProjectUsage"]> {
    return this.#call("getProjectUsage", input, options);
  }

  /** Bring back the last deleted project of this name. */
  undeleteProject(input: Inputs["undeleteProject"], options?: CallOptions): Promise<Outputs["undeleteProject"]> {
    return this.#call("undeleteProject", input, options);
  }

  /** Bring back one deleted project, under a new name if need be. */
  undeleteProjectByID(input: Inputs["undeleteProjectByID"], options?: CallOptions): Promise<Outputs["undeleteProjectByID"]> {
    return this.#call("undeleteProjectByID", input, options);
  }

  /** List members. */
  listMembers(input: Inputs["listMembers"], options?: CallOptions): Promise<Outputs["listMembers"]> {
    return this.#call("listMembers", input, options);
  }

  /** Add a member, or change their role or read paths. */
  setMember(input: Inputs["setMember"], options?: CallOptions): Promise<Outputs["setMember"]> {
    return this.#call("setMember", input, options);
  }

  /** Remove a member. */
  removeMember(input: Inputs["removeMember"], options?: CallOptions): Promise<Outputs["removeMember"]> {
    return this.#call("removeMember", input, options);
  }

  /** List repositories. */
  listRepos(input: Inputs["listRepos"], options?: CallOptions): Promise<Outputs["listRepos"]> {
    return this.#call("listRepos", input, options);
  }

  /** Create a repository. */
  createRepo(input: Inputs["createRepo"], options?: CallOptions): Promise<Outputs["createRepo"]> {
    return this.#call("createRepo", input, options);
  }

  /** Delete a repository. */
  deleteRepo(input: Inputs["deleteRepo"], options?: CallOptions): Promise<Outputs["deleteRepo"]> {
    return this.#call("deleteRepo", input, options);
  }

  /** Bring back a deleted repository. */
  undeleteRepo(input: Inputs["undeleteRepo"], options?: CallOptions): Promise<Outputs["undeleteRepo"]> {
    return this.#call("undeleteRepo", input, options);
  }

  /** List agent tokens. */
  listAgentTokens(input: Inputs["listAgentTokens"], options?: CallOptions): Promise<Outputs["listAgentTokens"]> {
    return this.#call("listAgentTokens", input, options);
  }

  /** Delegate a token to an agent. */
  createAgentToken(input: Inputs["createAgentToken"], options?: CallOptions): Promise<Outputs["createAgentToken"]> {
    return this.#call("createAgentToken", input, options);
  }

  /** Revoke an agent token. */
  revokeAgentToken(input: Inputs["revokeAgentToken"], options?: CallOptions): Promise<Outputs["revokeAgentToken"]> {
    return this.#call("revokeAgentToken", input, options);
  }

  /** Find a repository's cell and get a credential for it. */
  locate(input: Inputs["locate"], options?: CallOptions): Promise<Outputs["locate"]> {
    return this.#call("locate", input, options);
  }

  /** Read the keys that verify credentials. */
  getKeys(input: Inputs["getKeys"] = {}, options?: CallOptions): Promise<Outputs["getKeys"]> {
    return this.#call("getKeys", input, options);
  }

  /** Sign with a new key. */
  rotateKeys(input: Inputs["rotateKeys"] = {}, options?: CallOptions): Promise<Outputs["rotateKeys"]> {
    return this.#call("rotateKeys", input, options);
  }

  /** Start a browser session. */
  signIn(input: Inputs["signIn"], options?: CallOptions): Promise<Outputs["signIn"]> {
    return this.#call("signIn", input, options);
  }

  /** End the browser session. */
  signOut(input: Inputs["signOut"] = {}, options?: CallOptions): Promise<Outputs["signOut"]> {
    return this.#call("signOut", input, options);
  }

  /** Make a one-time link that signs a browser in. */
  createSignInLink(input: Inputs["createSignInLink"], options?: CallOptions): Promise<Outputs["createSignInLink"]> {
    return this.#call("createSignInLink", input, options);
  }

  /** List open invitations. */
  listInvitations(input: Inputs["listInvitations"], options?: CallOptions): Promise<Outputs["listInvitations"]> {
    return this.#call("listInvitations", input, options);
  }

  /** Invite someone to a project. */
  createInvitation(input: Inputs["createInvitation"], options?: CallOptions): Promise<Outputs["createInvitation"]> {
    return this.#call("createInvitation", input, options);
  }

  /** Withdraw an invitation. */
  revokeInvitation(input: Inputs["revokeInvitation"], options?: CallOptions): Promise<Outputs["revokeInvitation"]> {
    return this.#call("revokeInvitation", input, options);
  }

  /** Say what an invitation is for, without using it up. */
  previewInvitation(input: Inputs["previewInvitation"], options?: CallOptions): Promise<Outputs["previewInvitation"]> {
    return this.#call("previewInvitation", input, options);
  }

  /** Accept an invitation. */
  acceptInvitation(input: Inputs["acceptInvitation"], options?: CallOptions): Promise<Outputs["acceptInvitation"]> {
    return this.#call("acceptInvitation", input, options);
  }

  /** List cells. */
  listCells(input: Inputs["listCells"] = {}, options?: CallOptions): Promise<Outputs["listCells"]> {
    return this.#call("listCells", input, options);
  }

  /** Open or close a cell. */
  updateCell(input: Inputs["updateCell"], options?: CallOptions): Promise<Outputs["updateCell"]> {
    return this.#call("updateCell", input, options);
  }

  /** List a cell's tokens. */
  listCellTokens(input: Inputs["listCellTokens"], options?: CallOptions): Promise<Outputs["listCellTokens"]> {
    return this.#call("listCellTokens", input, options);
  }

  /** Create the token that a cell registers with. */
  createCellToken(input: Inputs["createCellToken"], options?: CallOptions): Promise<Outputs["createCellToken"]> {
    return this.#call("createCellToken", input, options);
  }

  /** Revoke a cell's token. */
  revokeCellToken(input: Inputs["revokeCellToken"], options?: CallOptions): Promise<Outputs["revokeCellToken"]> {
    return this.#call("revokeCellToken", input, options);
  }

  /** Register a cell, and say that it is alive. */
  heartbeat(input: Inputs["heartbeat"], options?: CallOptions): Promise<Outputs["heartbeat"]> {
    return this.#call("heartbeat", input, options);
  }

  /** List what has been revoked lately. */
  listRevocations(input: Inputs["listRevocations"], options?: CallOptions): Promise<Outputs["listRevocations"]> {
    return this.#call("listRevocations", input, options);
  }

  /** List documents and other large files, with their parsing status. */
  getManifest(input: Inputs["getManifest"], options?: CallOptions): Promise<Outputs["getManifest"]> {
    return this.#call("getManifest", input, options);
  }

  /** Read a document's parsed text. */
  getText(input: Inputs["getText"], options?: CallOptions): Promise<Outputs["getText"]> {
    return this.#call("getText", input, options);
  }

  /** Show a page of a PDF, or an image, as a PNG. */
  getPage(input: Inputs["getPage"], options?: CallOptions): Promise<Outputs["getPage"]> {
    return this.#call("getPage", input, options);
  }

  /** Stream the parsed text of many documents. */
  getTexts(input: Inputs["getTexts"], options?: CallOptions): Promise<Outputs["getTexts"]> {
    return this.#call("getTexts", input, options);
  }

  /** Find lines in text files and parsed documents. */
  search(input: Inputs["search"], options?: CallOptions): Promise<Outputs["search"]> {
    return this.#call("search", input, options);
  }

  /** Find the pages most relevant to a question. */
  explore(input: Inputs["explore"], options?: CallOptions): Promise<Outputs["explore"]> {
    return this.#call("explore", input, options);
  }

  /** Answer a question from the files, with checked citations. */
  ask(input: Inputs["ask"], options?: CallOptions): Promise<Outputs["ask"]> {
    return this.#call("ask", input, options);
  }

  /** Read the head. */
  getHead(input: Inputs["getHead"], options?: CallOptions): Promise<Outputs["getHead"]> {
    return this.#call("getHead", input, options);
  }

  /** Land changes as one version. */
  submit(input: Inputs["submit"], options?: CallOptions): Promise<Outputs["submit"]> {
    return this.#call("submit", input, options);
  }

  /** Learn whether a write landed. */
  getOutcome(input: Inputs["getOutcome"], options?: CallOptions): Promise<Outputs["getOutcome"]> {
    return this.#call("getOutcome", input, options);
  }

  /** Read a file's real bytes. */
  getFile(input: Inputs["getFile"], options?: CallOptions): Promise<Outputs["getFile"]> {
    return this.#call("getFile", input, options);
  }

  /** Write one file from a stream. */
  putFile(input: Inputs["putFile"], options?: CallOptions): Promise<Outputs["putFile"]> {
    return this.#call("putFile", input, options);
  }

  /** List a folder. */
  listTree(input: Inputs["listTree"], options?: CallOptions): Promise<Outputs["listTree"]> {
    return this.#call("listTree", input, options);
  }

  /** Download a folder as a zip. */
  getArchive(input: Inputs["getArchive"], options?: CallOptions): Promise<Outputs["getArchive"]> {
    return this.#call("getArchive", input, options);
  }

  /** Stream a version, or its difference from another. */
  getSnapshot(input: Inputs["getSnapshot"], options?: CallOptions): Promise<Outputs["getSnapshot"]> {
    return this.#call("getSnapshot", input, options);
  }

  /** Read the contract and current usage. */
  getContract(input: Inputs["getContract"], options?: CallOptions): Promise<Outputs["getContract"]> {
    return this.#call("getContract", input, options);
  }

  /** Change the contract. */
  patchContract(input: Inputs["patchContract"], options?: CallOptions): Promise<Outputs["patchContract"]> {
    return this.#call("patchContract", input, options);
  }

  /** Get links to upload or download large files. */
  lfsBatch(input: Inputs["lfsBatch"], options?: CallOptions): Promise<Outputs["lfsBatch"]> {
    return this.#call("lfsBatch", input, options);
  }

  /** List versions, newest first. */
  listHistory(input: Inputs["listHistory"], options?: CallOptions): Promise<Outputs["listHistory"]> {
    return this.#call("listHistory", input, options);
  }

  /** Sum up history by run, newest first. */
  listRuns(input: Inputs["listRuns"], options?: CallOptions): Promise<Outputs["listRuns"]> {
    return this.#call("listRuns", input, options);
  }

  /** Compare two versions. */
  getDiff(input: Inputs["getDiff"], options?: CallOptions): Promise<Outputs["getDiff"]> {
    return this.#call("getDiff", input, options);
  }

  /** Say who wrote each line, sentence and cell. */
  getBlame(input: Inputs["getBlame"], options?: CallOptions): Promise<Outputs["getBlame"]> {
    return this.#call("getBlame", input, options);
  }

  /** Make files what they were, as a new version. */
  restore(input: Inputs["restore"], options?: CallOptions): Promise<Outputs["restore"]> {
    return this.#call("restore", input, options);
  }

  /** Take back one version and keep later edits. */
  revert(input: Inputs["revert"], options?: CallOptions): Promise<Outputs["revert"]> {
    return this.#call("revert", input, options);
  }

  /** Take back one agent run and keep everyone's later edits. */
  undo(input: Inputs["undo"], options?: CallOptions): Promise<Outputs["undo"]> {
    return this.#call("undo", input, options);
  }

  /** Say how far back content reaches. */
  getCompaction(input: Inputs["getCompaction"], options?: CallOptions): Promise<Outputs["getCompaction"]> {
    return this.#call("getCompaction", input, options);
  }

  /** Fold what the contract lets go, in the background. */
  startCompaction(input: Inputs["startCompaction"], options?: CallOptions): Promise<Outputs["startCompaction"]> {
    return this.#call("startCompaction", input, options);
  }

  /** Follow new versions. */
  streamEvents(input: Inputs["streamEvents"], options?: CallOptions): Promise<Outputs["streamEvents"]> {
    return this.#call("streamEvents", input, options);
  }

  /** List a workbook's exact values and formulas. */
  getCells(input: Inputs["getCells"], options?: CallOptions): Promise<Outputs["getCells"]> {
    return this.#call("getCells", input, options);
  }

  /** Compare two Office files that need not be in any version. */
  compareFiles(input: Inputs["compareFiles"], options?: CallOptions): Promise<Outputs["compareFiles"]> {
    return this.#call("compareFiles", input, options);
  }

  /** Merge two workbooks or Word files that need not be in any version. */
  mergeFiles(input: Inputs["mergeFiles"], options?: CallOptions): Promise<Outputs["mergeFiles"]> {
    return this.#call("mergeFiles", input, options);
  }

  /** See whether the last purge has been erased from storage. */
  getPurgeState(input: Inputs["getPurgeState"], options?: CallOptions): Promise<Outputs["getPurgeState"]> {
    return this.#call("getPurgeState", input, options);
  }

  /** Remove files and texts from every version, for good. */
  purge(input: Inputs["purge"], options?: CallOptions): Promise<Outputs["purge"]> {
    return this.#call("purge", input, options);
  }

  /** Set or change your password. */
  setPassword(input: Inputs["setPassword"], options?: CallOptions): Promise<Outputs["setPassword"]> {
    return this.#call("setPassword", input, options);
  }

  /** Say how people can sign in. */
  getSignInMethods(input: Inputs["getSignInMethods"] = {}, options?: CallOptions): Promise<Outputs["getSignInMethods"]> {
    return this.#call("getSignInMethods", input, options);
  }

  /** Begin signing in at the OpenID Connect provider. */
  beginOIDC(input: Inputs["beginOIDC"], options?: CallOptions): Promise<Outputs["beginOIDC"]> {
    return this.#call("beginOIDC", input, options);
  }

  /** Finish signing in at the OpenID Connect provider. */
  finishOIDC(input: Inputs["finishOIDC"], options?: CallOptions): Promise<Outputs["finishOIDC"]> {
    return this.#call("finishOIDC", input, options);
  }

  /** Disconnect a user's identity at the provider. */
  disconnectOIDC(input: Inputs["disconnectOIDC"], options?: CallOptions): Promise<Outputs["disconnectOIDC"]> {
    return this.#call("disconnectOIDC", input, options);
  }

  /** Begin a login that a browser approves. */
  beginLogin(input: Inputs["beginLogin"] = {}, options?: CallOptions): Promise<Outputs["beginLogin"]> {
    return this.#call("beginLogin", input, options);
  }

  /** Approve a login. */
  approveLogin(input: Inputs["approveLogin"], options?: CallOptions): Promise<Outputs["approveLogin"]> {
    return this.#call("approveLogin", input, options);
  }

  /** Get a login's token, once it is approved. */
  collectLogin(input: Inputs["collectLogin"], options?: CallOptions): Promise<Outputs["collectLogin"]> {
    return this.#call("collectLogin", input, options);
  }

  /** List the named versions. */
  listTags(input: Inputs["listTags"], options?: CallOptions): Promise<Outputs["listTags"]> {
    return this.#call("listTags", input, options);
  }

  /** Name a version, and keep its content. */
  createTag(input: Inputs["createTag"], options?: CallOptions): Promise<Outputs["createTag"]> {
    return this.#call("createTag", input, options);
  }

  /** Delete a tag. */
  deleteTag(input: Inputs["deleteTag"], options?: CallOptions): Promise<Outputs["deleteTag"]> {
    return this.#call("deleteTag", input, options);
  }
}
