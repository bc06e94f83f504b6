// The types that the generated calls are built from.
import type { Inputs, Outputs } from "./generated/api.js";

export type Operation = keyof Inputs;

export interface Route {
  method: string;
  path: string;
  /** The parameters that are sent as headers. */
  headers: string[];
  /** The media type of the request's body, if it has one. */
  body?: string;
  reply: "json" | "stream" | "none";
}

export interface CallOptions {
  signal?: AbortSignal | undefined;
}

/** Binary content that can be sent more than once. A function returns it from the start each time, and needs Node.js. */
export type Bytes = Uint8Array | Blob | (() => AsyncIterable<Uint8Array>);

type Section<P> = [NonNullable<P>] extends [never]
  ? unknown
  : {
      [Name in keyof NonNullable<P>]:
        NonNullable<P>[Name] | (object extends Pick<NonNullable<P>, Name> ? undefined : never);
    };

/** An operation's path, query and header parameters, as one object. */
export type ParametersOf<O extends { parameters: { path?: unknown; query?: unknown; header?: unknown } }> = object &
  Section<O["parameters"]["path"]> &
  Section<O["parameters"]["query"]> &
  Section<O["parameters"]["header"]>;

export type Caller = <O extends Operation>(
  operation: O,
  input: Inputs[O],
  options?: CallOptions,
) => Promise<Outputs[O]>;

/** The options of a method: an operation's parameters, without those that the method fills in. */
export type Options<O extends Operation, Given extends string = never> = Omit<Inputs[O], "project" | "repo" | Given> &
  CallOptions;
