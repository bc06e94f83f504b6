export { put } from "./changes.js";
export { Client, type ClientOptions } from "./client.js";
export type { Content, FileContent } from "./content.js";
export {
  APIError,
  BothyError,
  ConflictError,
  ContentMismatchError,
  ContractViolationError,
  ForbiddenError,
  NotFoundError,
  OutcomeUnknownError,
  UnauthorizedError,
  UnreachableError,
} from "./errors.js";
export type { AskOptions, EventOptions } from "./events.js";
export type { Api, Inputs, Outputs } from "./generated/api.js";
export type * as models from "./generated/models.js";
export type { Bytes, CallOptions } from "./operation.js";
export { List } from "./pages.js";
export type { KeyOptions, ReadOptions, Repo, SubmitOptions, WriteOptions } from "./repo.js";
export type { Source } from "./transfer.js";
