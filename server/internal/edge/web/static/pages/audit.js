import { auditLog } from "../parts/audit.js";
import { pageHeader } from "../parts/labels.js";

const projectKinds = [
  ["member", "Members"],
  ["invitation", "Invitations"],
  ["token", "Agent tokens"],
  ["contract", "Limits"],
  ["tag", "Named versions"],
  ["repo", "Repositories"],
  ["project", "The project"],
];

const serverKinds = [
  ["user", "Users"],
  ["token", "Tokens"],
  ["password", "Passwords"],
  ["oidc", "Connected identities"],
  ["link", "Sign-in links"],
];

/** @param {RepoVisit} visit @returns {Promise<Child>} */
export async function auditPage({ project, signal }) {
  const { menu, log } = await auditLog(`/projects/${project.name}/audit`, projectKinds, signal);
  return [pageHeader("Audit log", `Who changed the members, tokens and limits of ${project.name}.`, menu), log];
}

/** @param {Visit} visit @returns {Promise<Child>} */
export async function serverAuditPage({ signal }) {
  const { menu, log } = await auditLog("/audit", serverKinds, signal);
  return [pageHeader("The server's audit log", "Users, their own tokens, and cells.", menu), log];
}
