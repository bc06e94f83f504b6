// Package crashpoint lets tests kill a server at each step after which a crash would leave
// a different state on disk or in the ledger.
//
// Only a program that is built with the tag "testhooks" can be killed this way. In any
// other build a Trap is empty, and calls to it compile to nothing.
package crashpoint

// Step names a point in the server's work at which a test can make it crash.
type Step string

// These are the steps of the work on a repository. A small write passes the first five in order, and so do
// compaction and collection when they swap the head. The next five belong to packing and removing object logs,
// and the others to pushes, compaction, repacking, collection and saving the journal's index.
const (
	LogCreated Step = "log-created"
	Logged     Step = "logged"
	Published  Step = "published"
	Swapped    Step = "swapped"
	Journalled Step = "journalled"

	PackWritten Step = "pack-written"
	LogPacked   Step = "log-packed"
	BranchMoved Step = "branch-moved"
	LogFenced   Step = "log-fenced"
	LogRemoved  Step = "log-removed"

	Quarantined  Step = "quarantined"
	Rewritten    Step = "rewritten"
	Repacked     Step = "repacked"
	IndexRetired Step = "index-retired"
	Fenced       Step = "fenced"
	Marked       Step = "marked"
	Condemned    Step = "condemned"
	Deleted      Step = "deleted"
	IndexSaved   Step = "index-saved"
)

// These are the steps of parsing a document, from claiming its event in the outbox to acknowledging that event.
const (
	Claimed    Step = "claimed"
	Fetched    Step = "fetched"
	Parsing    Step = "parsing"
	TextStored Step = "text-stored"
	Described  Step = "described"
	Finished   Step = "finished"
)

// These are the steps of a purge, in order. It takes effect with the second.
const (
	PurgeCopied       Step = "purge-copied"
	PurgeSwapped      Step = "purge-swapped"
	PurgeAdopted      Step = "purge-adopted"
	PurgeCollected    Step = "purge-collected"
	PurgeFilesErased  Step = "purge-files-erased"
	PurgeTextsErased  Step = "purge-texts-erased"
	PurgeLedgerErased Step = "purge-ledger-erased"
)
