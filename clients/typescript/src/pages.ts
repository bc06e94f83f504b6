import { BothyError } from "./errors.js";

export interface Page {
  items: unknown[];
  next?: string | undefined;
}

/** A list that fetches its pages as a loop needs them. All the pages of one loop come from the same version. */
export class List<P extends Page> implements AsyncIterable<P["items"][number]> {
  readonly #fetchPage: (cursor: string | undefined) => Promise<P>;

  /** `fetchPage` gets no cursor for the first page. */
  constructor(fetchPage: (cursor: string | undefined) => Promise<P>) {
    this.#fetchPage = fetchPage;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<P["items"][number], void> {
    for await (const page of this.pages()) yield* page.items as Awaited<P["items"][number]>[];
  }

  /** Yields whole pages, which hold facts beside the items, such as a search's `unread`. There is always a first page. */
  async *pages(): AsyncGenerator<P, void> {
    let cursor: string | undefined;
    do {
      const page = await this.#fetchPage(cursor);
      if (cursor && page.next === cursor) throw new BothyError("the server keeps giving the same page of a list");
      cursor = page.next;
      yield page;
    } while (cursor);
  }

  async toArray(): Promise<P["items"][number][]> {
    const all = [];
    for await (const item of this) all.push(item);
    return all;
  }
}
