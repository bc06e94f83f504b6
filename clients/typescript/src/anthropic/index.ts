import { betaMemoryTool, type MemoryToolHandlers } from "@anthropic-ai/sdk/helpers/beta/memory";

import type { FileContent } from "../content.js";
import { APIError, ConflictError } from "../errors.js";
import type * as models from "../generated/models.js";
import type { Repo } from "../repo.js";
import { checkIsText, inserted, linesOf, replaced } from "./text.js";
import { View } from "./view.js";

const longestView = 100_000;

type Command<Name extends keyof MemoryToolHandlers> = Parameters<MemoryToolHandlers[Name]>[0];

export type MemoryOptions = Parameters<typeof betaMemoryTool>[1] & {
  /** The folder that the model sees as /memories. By default, it is the whole repository. */
  folder?: string;
};

/**
 * Returns Anthropic's memory tool, kept in a repository. Make one for each conversation, since it remembers what its model has viewed.
 * A change is merged with what others wrote since that view. A conflict is an error for the model, and changes nothing.
 */
export function memoryTool(
  repo: Repo,
  { folder = "", ...rest }: MemoryOptions = {},
): ReturnType<typeof betaMemoryTool> {
  const tool = betaMemoryTool(new Memory(repo, partsOf(folder)), rest);
  let last: Promise<unknown> = Promise.resolve();
  return {
    ...tool,
    // The runner starts a turn's commands at once, and each must build on the last one's result.
    run(command, context) {
      const result = last.then(() => tool.run(command, context)).catch(explain);
      last = result.catch(() => undefined);
      return result;
    },
  };
}

class Memory implements MemoryToolHandlers {
  readonly #view: View;
  readonly #folder: string[];

  constructor(repo: Repo, folder: string[]) {
    this.#view = new View(repo);
    this.#folder = folder;
  }

  async view(command: Command<"view">): Promise<string> {
    const isRoot = partsOf(command.path).join("/") === "memories";
    const path = isRoot ? this.#folder.join("/") : this.#locate(command.path);
    const { items, version } = await this.#view.files(path);
    if (items[0]?.type === "symlink" && items[0].path === path) throw new Error(`${command.path} is a symbolic link`);
    if (items[0]?.path === path) return this.#show(await this.#view.repo.read(path, { version }), command);
    if (items.length === 0 && !isRoot) {
      this.#view.sawNothing(path);
      throw new Error(`${command.path} does not exist`);
    }
    this.#view.sawFolder(path, version);
    return listing(`/${partsOf(command.path).join("/")}`, partsOf(path).length, items);
  }

  async create(command: Command<"create">): Promise<string> {
    return `Saved ${command.path}.${note(await this.#view.write(this.#locate(command.path), command.file_text))}`;
  }

  str_replace(command: Command<"str_replace">): Promise<string> {
    return this.#rewrite(command.path, true, (text) => replaced(text, command.old_str, command.new_str ?? ""));
  }

  insert(command: Command<"insert">): Promise<string> {
    const line = command.insert_line;
    return this.#rewrite(command.path, line === 0, (text) => inserted(text, line, command.insert_text));
  }

  async delete(command: Command<"delete">): Promise<string> {
    await this.#view.delete(this.#locate(command.path));
    return `Deleted ${command.path}.`;
  }

  async rename(command: Command<"rename">): Promise<string> {
    await this.#view.move(this.#locate(command.old_path), this.#locate(command.new_path));
    return `Renamed ${command.old_path} to ${command.new_path}.`;
  }

  async #show(file: FileContent, command: Command<"view">): Promise<string> {
    const lines = linesOf(file.text);
    const [first = 1, last = -1] = command.view_range ?? [];
    if (first < 1 || first > Math.max(lines.length, 1) || (last !== -1 && last < first)) {
      throw new Error(`view_range must be [first, last] within the file's ${lines.length} lines, with -1 for its end`);
    }
    const shown: string[] = [];
    let size = 0;
    for (const line of lines.slice(first - 1, last === -1 ? undefined : last)) {
      if (size > longestView) break;
      shown.push(`${String(first + shown.length).padStart(6)}\t${line.replace(/\r?\n$/, "")}`);
      size += line.length;
    }
    await this.#view.sawFile(file, shown.length === lines.length);
    if (size > longestView && first + shown.length <= lines.length) {
      shown.push(`[The file has ${lines.length} lines. Use view_range for the rest.]`);
    }
    return [`${command.path}, with line numbers:`, ...shown].join("\n");
  }

  async #rewrite(name: string, fitsAnyVersion: boolean, change: (text: string) => string | undefined): Promise<string> {
    const path = this.#locate(name);
    checkIsText(path);
    const known = !fitsAnyVersion && this.#view.isMixed(path) ? undefined : await this.#view.knownText(path);
    const changed = known === undefined ? undefined : change(known);
    if (changed !== undefined) return `Edited ${name}.${note(await this.#view.write(path, changed, true))}`;
    if (!fitsAnyVersion)
      throw new Error(`View all of ${name} first. Others may have changed it, so its line numbers are not known.`);
    // The model has not seen the rest of this text, so it does not become the base of a later write.
    const head = await this.#view.repo.read(path);
    const text = change(head.text);
    if (text === undefined) throw new Error(`${name} does not contain old_str. View it again`);
    const { merged } = await this.#view.repo.write(path, text, { base: head.version });
    this.#view.editedUnseen(path);
    return `Edited ${name}.${note(merged.length > 0)}`;
  }

  #locate(path: string): string {
    const [root, ...inner] = partsOf(path);
    if (root !== "memories" || inner.length === 0) throw new Error(`${path} is not inside /memories`);
    return [...this.#folder, ...inner].join("/");
  }
}

function partsOf(path: string): string[] {
  const parts = path.split("/").filter((part) => part !== "" && part !== ".");
  if (parts.includes("..")) throw new Error(`${path} has "..": give the whole path`);
  return parts;
}

function listing(shown: string, depth: number, items: models.TreeItem[]): string {
  const sizes = new Map<string, number>();
  for (const item of items) {
    const parts = item.path.split("/").slice(depth);
    if (parts.some((part) => part.startsWith("."))) continue;
    const name = parts.slice(0, 2).join("/") + (parts.length > 2 ? "/" : "");
    sizes.set(name, (sizes.get(name) ?? 0) + item.size);
  }
  if (sizes.size === 0) return `${shown} is empty.`;
  const rows = [...sizes].map(([name, size]) => `${size}\t${shown}/${name}`);
  return [`${shown}, two levels deep, with sizes in bytes:`, ...rows].join("\n");
}

function note(wasMerged: boolean): string {
  return wasMerged ? " It also holds someone else's change, which you can view." : "";
}

function explain(error: unknown): never {
  if (!(error instanceof APIError)) throw error;
  if (!(error instanceof ConflictError)) throw new Error(`${error.message}. ${error.hint}`, { cause: error });
  const lines = error.conflicts
    .slice(0, 5)
    .flatMap(({ path, reason, message, places = [] }) => [
      reason === "no_base" ? `${path} exists, and you have not viewed it` : message,
      ...places.slice(0, 5).map((place) => `  line ${place.line} now reads: ${place.theirs.trim().slice(0, 300)}`),
    ]);
  const advice = "Nothing was written. View the file, and make your change to what it says now.";
  throw new Error([...lines, advice].join("\n"), { cause: error });
}
