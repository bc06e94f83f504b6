// The parts of the API's replies that the UI reads. The spec in openapi/ describes them.

type Child = Node | string | number | false | null | undefined | Child[];
type Query = Record<string, string | string[] | number | boolean | null | undefined>;
type Role = "owner" | "writer" | "reader";

interface Page<T> {
  items: T[];
  next?: string;
}
interface User {
  id: string;
  name: string;
  admin: boolean;
  can_create_projects: boolean;
  has_password?: boolean;
  oidc_identity?: string;
  /** These two describe the session, and so only the signed-in user has them. */
  needs_password?: boolean;
  can_reset_password?: boolean;
}
interface Project {
  id: string;
  name: string;
  role: Role;
  created_at: string;
  deleted_at?: string;
  former_names?: string[];
}
interface ProjectUsage {
  stored_bytes: number;
  repos: { id: string; usage: { stored_bytes: number } }[];
}
interface AuditEntry {
  time: string;
  user: string;
  agent?: string;
  action: string;
  repo?: string;
  subject?: string;
  changes: { field: string; from?: string; to?: string }[];
}
interface Repository {
  id: string;
  project: string;
  name: string;
  kind: string;
  deleted_at?: string;
}
interface Member {
  user: string;
  role: Role;
  read_paths?: string[];
  admin?: boolean;
}
interface Invitation {
  id: string;
  project: string;
  role: Role;
  read_paths?: string[];
  invited_by: string;
  expires_at: string;
}
interface Token {
  id: string;
  user: string;
  label?: string;
  agent?: string;
  run?: string;
  read_only: boolean;
  write_paths?: string[];
  read_paths?: string[];
  minted_by?: string;
  created_at: string;
  expires_at?: string;
  last_used_at?: string;
}
interface ConsentPreview {
  name: string;
  agent: string;
  returns_to: string;
  is_local?: boolean;
  published_by?: string;
  deny_url: string;
}
interface Author {
  version: number;
  user: string;
  agent?: string;
  run?: string;
  time: string;
}
interface Tag extends Author {
  name: string;
  compacted?: boolean;
}
interface PathChange {
  op: string;
  path: string;
  from?: string;
}
type Run = { run: string; user: string; agent?: string };
interface Undone {
  undone_in?: number;
  partly_undone?: boolean;
}
interface Version extends Author, Undone {
  takes_back?: boolean;
  purge?: boolean;
  partial?: boolean;
  tags?: string[];
  message: string;
  changes: PathChange[];
  retained: boolean;
}
interface RunSummary extends Undone {
  user: string;
  agent?: string;
  run?: string;
  versions: number;
  unseen?: number;
  first_version: number;
  last_version: number;
  time: string;
  retained: boolean;
  files?: number;
  more_files?: boolean;
  latest?: Version[];
}
interface Activity {
  time: string;
  people: number;
  agents: number;
}
interface RunPage extends Page<RunSummary> {
  version: number;
  unseen?: number;
  activity?: Activity[];
}
interface Sheet {
  name: string;
  rows: number;
  columns: number;
  hidden?: boolean;
}
interface SheetCell {
  cell: string;
  type?: string;
  value?: string;
  formula?: string;
  shown?: string;
  line: string;
}
interface DocumentChange {
  op: string;
  section?: string;
  where?: string;
  before?: string;
  after?: string;
  gone?: boolean;
}
interface Credit extends Author {
  text: string;
  or_earlier?: boolean;
}
interface BlameLine extends Credit {
  line: number;
  parts?: Credit[];
}
interface TreeItem {
  path: string;
  type: string;
  size: number;
  lfs: boolean;
  sha256?: string;
  changed_by?: Author;
}
interface WordRange {
  line: number;
  start: number;
  end: number;
}
interface FileDiff extends PathChange {
  kind: string;
  added: number;
  removed: number;
  patch?: string;
  words?: WordRange[];
  changes?: DocumentChange[];
  note?: string;
}
interface Conflict {
  path: string;
  reason: string;
  message: string;
  theirs: { exists: boolean };
  changed_by?: Author;
  places?: ConflictPlace[];
  more_places?: number;
}
interface ConflictPlace {
  id?: string;
  line: number;
  within?: string;
  base: string;
  mine: string;
  theirs: string;
  changed_by?: Author;
}
interface Violation {
  rule: string;
  remedy?: string;
  path?: string;
  message: string;
  fix: string;
}
interface Problem {
  status: number;
  code: string;
  detail: string;
  hint: string;
  head?: { version: number };
  conflicts?: Conflict[];
  violations?: Violation[];
  oldest_version?: number;
  see_spec?: boolean;
}
interface WriteResult {
  version: number;
  changed: boolean;
  merged: string[];
  kept_both?: string[];
  left_in_place?: { path: string; text: string }[];
  changes?: PathChange[];
  skipped?: Conflict[];
  diffs?: FileDiff[];
}
interface Compaction {
  oldest_version: number;
  oldest_time: string;
}
interface ManifestItem {
  path: string;
  size: number;
  status: string;
  reason?: string;
  truncated?: boolean;
  ocr?: string;
  metadata: { format?: string; title?: string; author?: string; pages?: number };
}
interface Hit {
  path: string;
  line: number;
  page?: number;
  text?: string;
  excerpt?: string;
}
interface Answer {
  answer: string;
  answered: boolean;
  citations: { path: string; page?: number; line: number; quote: string }[];
  dropped_citations?: number;
  version: number;
  unread: { count: number };
  usage: { input_tokens: number; output_tokens: number };
}
interface Results extends Page<Hit> {
  unmatched?: string[];
  unread: { count: number; items: { path: string; status: string }[] };
}

/** What every page is given. The signal aborts when the user leaves it. */
interface Visit {
  user: User;
  params: URLSearchParams;
  signal: AbortSignal;
  /** Whether the user came to the page, rather than it being built again. */
  navigated: boolean;
}

/** What a page of a repository is given. */
interface RepoVisit extends Visit {
  project: Project;
  repo: import("./static/lib/repo.js").Repo;
  repositories: Repository[];
  /** The latest version when the page opened. */
  head: number;
  bookmark: import("./static/lib/bookmark.js").Bookmark;
  /** It is kept up to date. */
  compaction: Compaction;
  canWrite: boolean;
  /** The files and folders that the user may read, unless that is all of them. */
  readPaths?: string[];
  /** Calls the listener with each batch of new versions, oldest first, until the user leaves the page. */
  onVersions(listener: (versions: Version[]) => void): void;
  onCompaction(listener: () => void): void;
  onMinute(listener: () => void): void;
}

/** A file to upload, with its path below the folder that it was dropped in. */
interface Picked {
  path: string;
  file: File;
  unreadable?: boolean;
}

interface Schema {
  $ref?: string;
  type?: string;
  description?: string;
  enum?: string[];
  required?: string[];
  items?: Schema;
  allOf?: Schema[];
  properties?: Record<string, Schema>;
}
interface Parameter {
  $ref?: string;
  name: string;
  in: string;
  required?: boolean;
  description?: string;
  schema: Schema;
}
interface Message {
  $ref?: string;
  description?: string;
  content?: Record<string, { schema?: Schema; example?: unknown }>;
}
interface Operation {
  tags: string[];
  summary: string;
  description?: string;
  parameters?: Parameter[];
  requestBody?: Message;
  responses: Record<string, Message>;
}
interface Spec {
  info: { description: string };
  tags: { name: string; description: string }[];
  paths: Record<string, Record<string, Operation> & { parameters?: Parameter[] }>;
}

interface PurgeFinding {
  path?: string;
  reason: string;
  message: string;
}

interface PurgeResult {
  version?: number;
  erased: boolean;
  removed: string[];
  edited: string[];
  renamed: string[];
  messages: number;
  blockers: PurgeFinding[];
  kept: PurgeFinding[];
  unread: PurgeFinding[];
  notes: string[];
}
