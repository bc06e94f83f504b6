import type * as models from "./generated/models.js";

/** The base of every error that comes from talking to a server. */
export class BothyError extends Error {
  override name = "BothyError";
}

/** The server refused the request. */
export class APIError extends BothyError {
  override name = "APIError";
  readonly status: number;
  /** A stable name for the cause, such as `not_found`. */
  readonly code: string;
  readonly hint: string;
  /** The whole reply, with facts such as `violations`. */
  readonly problem: models.Problem;

  constructor(problem: models.Problem) {
    super(problem.detail);
    this.status = problem.status;
    this.code = problem.code;
    this.hint = problem.hint;
    this.problem = problem;
  }
}

/** There is no such file, repository or project, or the token cannot see it. */
export class NotFoundError extends APIError {
  override name = "NotFoundError";
}

/** The write would have replaced content that its author had not seen. Nothing was changed. */
export class ConflictError extends APIError {
  override name = "ConflictError";

  get conflicts(): models.PathConflict[] {
    return this.problem.conflicts ?? [];
  }
}

/** The token is unknown, has expired or was revoked. */
export class UnauthorizedError extends APIError {
  override name = "UnauthorizedError";
}

/** The token does not allow this. */
export class ForbiddenError extends APIError {
  override name = "ForbiddenError";
}

/** The write breaks the repository's limits or rules. Nothing was changed. */
export class ContractViolationError extends APIError {
  override name = "ContractViolationError";

  get violations(): models.Violation[] {
    return this.problem.violations ?? [];
  }
}

/** No usable answer came from `host`. Nothing was changed. */
export class UnreachableError extends BothyError {
  override name = "UnreachableError";
  readonly host: string;
  /** False if asking again cannot help, as when some other program answers at the address. */
  readonly transient: boolean;

  constructor(host: string, reason: string, options: { cause?: unknown; transient?: boolean } = {}) {
    super(`cannot reach ${host}: ${reason}`, options);
    this.host = host;
    this.transient = options.transient ?? true;
  }
}

/** A write was sent, and may have landed. */
export class OutcomeUnknownError extends BothyError {
  override name = "OutcomeUnknownError";
  /** Repeat the write with this `key`, and it takes effect once. Writes to users, projects and tokens have none. */
  readonly key: string | undefined;

  constructor(host: string, key: string | undefined, cause: unknown) {
    super(`the write was sent to ${host}, but whether it landed is unknown: ${messageOf(cause)}`, { cause });
    this.key = key;
  }
}

/** A download does not have the size and SHA-256 that the server recorded. */
export class ContentMismatchError extends BothyError {
  override name = "ContentMismatchError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function apiError(problem: models.Problem): APIError {
  const types = new Map<string, typeof APIError>([
    ["conflict", ConflictError],
    ["contract_violation", ContractViolationError],
    ["forbidden", ForbiddenError],
    ["not_found", NotFoundError],
    ["unauthorized", UnauthorizedError],
  ]);
  return new (types.get(problem.code) ?? APIError)(problem);
}

export function notBothy(host: string, reason: string): UnreachableError {
  return new UnreachableError(host, `what answers there is not Bothy's API: ${reason}`, { transient: false });
}

/** Interprets a failed reply, which may come from a load balancer or from some other server. */
export function refusal(host: string, status: number, body: string): BothyError {
  const problem = parseProblem(body);
  if (problem) return apiError(problem);
  const detail = `${host} answered ${status}`;
  if (status === 429) {
    return apiError({ status, title: "Too Many Requests", code: "overloaded", detail, hint: "Try again shortly." });
  }
  if (status === 413) {
    const hint = "Send less at once, or raise the limit of the proxy in front of the server.";
    return apiError({ status, title: "Content Too Large", code: "too_large", detail, hint });
  }
  if (status < 400) return notBothy(host, "it redirects");
  if (status < 500 && status !== 408) return notBothy(host, `it answered ${status}`);
  return new UnreachableError(host, `it answered ${status}`);
}

function parseProblem(body: string): models.Problem | undefined {
  try {
    const problem = JSON.parse(body) as models.Problem;
    return typeof problem.code === "string" && typeof problem.status === "number" ? problem : undefined;
  } catch {
    return undefined;
  }
}
