import { get, getAll, problemOf, send } from "./api.js";

/** An agent that has written this recently counts as at work. */
export const workingSpan = 5 * 60_000;

/**
 * Names one agent's run. Several users, and several agents of one user, may give their runs the same id.
 * @param {{ run?: string, user: string, agent?: string }} author @returns {Run}
 */
export const runOf = ({ run = "", user, agent }) => ({ run, user, agent });

/** @param {{ run?: string, user: string, agent?: string }} author */
export const runKey = (author) => JSON.stringify(runOf(author));

/** @param {Undone} work */
export const isUndone = ({ undone_in, partly_undone }) => !!undone_in && !partly_undone;

/** @param {{ run?: string, time: string }} work */
export const isAtWork = ({ run, time }) => !!run && Date.now() - Date.parse(time) < workingSpan;

/** Lists the run's tokens that still work, as far as the user may see them. @param {string} project @param {Run} run @returns {Promise<Token[]>} */
export async function tokensOf(project, run) {
  return (await getAll(`/projects/${project}/tokens`, { run: run.run })).filter(
    (token) => runKey(token) === runKey(run),
  );
}

/** @param {string} project @param {Run} run */
export async function stopRun(project, run) {
  for (const { id } of await tokensOf(project, run)) {
    // A sub-agent's token ends with the one that made it.
    await send("DELETE", `/projects/${project}/tokens/${id}`).catch(
      (error) => problemOf(error).status === 404 || Promise.reject(error),
    );
  }
}

/**
 * Names the project's other repositories that a run wrote to. One that does not answer is among them, since it may hold some of the work.
 * @param {import("./repo.js").Repo} repo @param {Query} run
 */
export async function otherRepositoriesOf({ project, name: own }, run) {
  /** @type {Repository[]} */
  const repositories = await getAll(`/projects/${project}/repos`);
  const touched = (/** @type {string} */ name) =>
    get(`/repos/${project}/${name}/runs`, { ...run, limit: 1 }).then(
      ({ items }) => (items.length ? [name] : []),
      () => [name],
    );
  return (await Promise.all(repositories.filter(({ name }) => name !== own).map(({ name }) => touched(name)))).flat();
}
