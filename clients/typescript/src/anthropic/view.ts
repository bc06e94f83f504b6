import type { FileContent } from "../content.js";
import { APIError, NotFoundError } from "../errors.js";
import type * as models from "../generated/models.js";
import type { Repo } from "../repo.js";
import { checkIsText, withLineEndsOf } from "./text.js";

interface Seen {
  version: number;
  /** After a merge, the model knows the text that it wrote, and not the file at the new version. */
  merged?: { text: string; version: number };
  /** A write from here has conflicted, so any new read replaces it. */
  isStale?: boolean;
  /** The model has also seen part of a later text, so its line numbers may be either's. */
  isMixed?: boolean;
  /** The model does not know all of this text, so it may change parts, but not replace it. */
  onlyEdits?: boolean;
}

export function within(path: string, folder: string): boolean {
  return !folder || path === folder || path.startsWith(`${folder}/`);
}

/** A write from a compacted version may still land, or else says why not. */
function unlessCompacted(error: unknown): undefined {
  if (!(error instanceof APIError && error.code === "version_compacted")) throw error;
}

/** One model's view of a repository. The tool's commands carry no base version, so the view remembers it. */
export class View {
  readonly #seen = new Map<string, Seen>();
  readonly #listed = new Map<string, number>();

  constructor(readonly repo: Repo) {}

  /** Lists every file at or below a path. */
  async files(path: string): Promise<{ items: models.TreeItem[]; version: number }> {
    const { version } = await this.repo.head();
    try {
      return { items: await this.repo.tree(path || undefined, { recursive: true, version }).toArray(), version };
    } catch (error) {
      if (error instanceof NotFoundError) return { items: [], version };
      throw error;
    }
  }

  /** Deleting the folder later conflicts with what has changed in it since. */
  sawFolder(path: string, version: number): void {
    this.#listed.set(path, version);
  }

  /** A part keeps the earlier base, because the model knows the other parts only as they were then. */
  async sawFile({ path, version, text }: FileContent, isWhole: boolean): Promise<void> {
    const seen = this.#seen.get(path);
    if (isWhole || !seen) this.#seen.set(path, { version });
    else if (seen.isStale) this.#seen.set(path, { version, onlyEdits: true });
    else if ((await this.knownText(path)) !== text) seen.isMixed = true;
  }

  /** Notes an edit to a later text than the model's. */
  editedUnseen(path: string): void {
    const seen = this.#seen.get(path);
    if (seen) seen.isMixed = seen.onlyEdits = true;
  }

  isMixed(path: string): boolean {
    return this.#seen.get(path)?.isMixed ?? false;
  }

  sawNothing(path: string): void {
    this.#seen.delete(path);
  }

  /** Returns a file as the model last had it. */
  async knownText(path: string): Promise<string | undefined> {
    const seen = this.#seen.get(path);
    return seen && (seen.merged?.text ?? (await this.repo.read(path, { version: seen.version })).text);
  }

  /** Creates or replaces a file, and reports whether someone else's change was merged in. */
  async write(path: string, text: string, isEdit = false): Promise<boolean> {
    const seen = this.#seen.get(path);
    if (seen?.onlyEdits && !isEdit) {
      throw new Error(`${path} has changed, and you have not viewed all of it since. View it whole, or edit a part`);
    }
    checkIsText(path);
    if (!isEdit) text = withLineEndsOf((await this.knownText(path).catch(unlessCompacted)) ?? "", text);
    const from = seen && { base: seen.merged?.version ?? seen.version, base_text: seen.merged?.text, in_place: true };
    const { version, merged } = await this.#land([{ op: "put", path, text, ...from }]);
    if (merged.length === 0) this.#seen.set(path, { version, onlyEdits: seen?.onlyEdits });
    else if (seen) this.#seen.set(path, { ...seen, merged: { text, version } });
    return merged.length > 0;
  }

  /** A file that the model has neither read nor listed is deleted as it is now. */
  async delete(path: string): Promise<void> {
    const { items, version } = await this.files(path);
    if (items.length === 0) throw new Error(`${path} does not exist`);
    const base = (file: string): number => {
      const listings = [...this.#listed].filter(([folder]) => within(file, folder)).map(([, at]) => at);
      return this.#seen.get(file)?.version ?? (listings.length > 0 ? Math.max(...listings) : version);
    };
    await this.#land(items.map((item) => ({ op: "delete", path: item.path, base: base(item.path) })));
    for (const item of items) this.#seen.delete(item.path);
  }

  /** After a move, the model still knows the files that nobody else had changed. */
  async move(path: string, to: string): Promise<void> {
    const { version } = await this.#land([{ op: "move", path, to }]);
    const known = new Map([...this.#seen].filter(([name]) => within(name, path)));
    if (known.size === 0) return;
    for (const name of known.keys()) this.#seen.delete(name);
    const oldest = Math.min(...[...known.values()].map((seen) => seen.version));
    for await (const item of this.repo.history({ path, since_version: oldest })) {
      for (const name of item.changes.flatMap((change) => [change.path, change.from ?? change.path])) {
        if ((known.get(name)?.version ?? version) < item.version && item.version < version) known.delete(name);
      }
    }
    for (const [name, { onlyEdits }] of known) this.#seen.set(to + name.slice(path.length), { version, onlyEdits });
  }

  async #land(changes: models.Change[]): Promise<models.WriteResult> {
    try {
      return await this.repo.submit(changes);
    } catch (error) {
      if (error instanceof APIError && ["conflict", "base_compacted", "history_changed"].includes(error.code)) {
        for (const seen of changes.map((change) => this.#seen.get(change.path))) if (seen) seen.isStale = true;
      }
      throw error;
    }
  }
}
