package control

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

const (
	// HeartbeatInterval is how often each process of a cell should call Heartbeat.
	HeartbeatInterval = 3 * time.Second
	// seenResolution is how old a cell's last heartbeat may get before it is updated, so that not every
	// heartbeat writes to the catalog.
	seenResolution = 5 * time.Second
	// cellTimeout is how long a cell counts as live after its last recorded heartbeat.
	cellTimeout  = 20 * time.Second
	removalBatch = 100
)

// AuthenticateCell accepts only a token that was made for the cell.
func (s *Service) AuthenticateCell(ctx context.Context, secret, cell string) error {
	return s.config.Catalog.View(ctx, func(tx *catalog.Tx) error {
		if token, _ := s.liveToken(tx, hashOf(secret), catalog.CellToken); token.Holder != cellTokens(cell) {
			return problem.New(problem.Unauthorized, "the request has no token of the cell %s", quote(cell)).
				WithHint("Have an administrator create a token for this cell.")
		}
		s.noteUse(hashOf(secret))
		return nil
	})
}

// Heartbeat records that an authenticated cell is alive, and returns the repositories that it
// should remove. The first heartbeat with a URL registers the cell.
func (s *Service) Heartbeat(ctx context.Context, name string, request models.HeartbeatRequest) (models.HeartbeatReply, error) {
	if request.URL != "" {
		if err := CheckBaseURL(request.URL); err != nil {
			return models.HeartbeatReply{}, err
		}
	}
	if len(request.Authors) > 0 || request.AuthorsDone {
		if err := s.recordAuthors(ctx, name, request); err != nil {
			return models.HeartbeatReply{}, err
		}
	}
	return update(ctx, s, func(tx *catalog.Tx) (models.HeartbeatReply, error) {
		cell, found := tx.Cells().Get(name)
		if !found {
			cell.AuthorsKnown = true // A new cell has no history.
		}
		if request.URL != "" && request.URL != cell.URL {
			cell.Name = name
			cell.URL = request.URL
			cell.SeenAt = s.now()
			tx.Cells().Put(name, cell)
		} else if request.URL != "" && s.now().Sub(lastSeen(tx, cell)) > seenResolution {
			tx.Heartbeats().Put(name, s.now())
		}
		done := map[string]bool{}
		for _, id := range request.Removed {
			done[id] = true
			tx.Removals(name).Delete(id)
		}
		reply := models.HeartbeatReply{Remove: []string{}, SendAuthors: !cell.AuthorsKnown}
		for id := range tx.Removals(name).All() {
			if len(reply.Remove) == removalBatch {
				break
			}
			if !done[id] {
				reply.Remove = append(reply.Remove, id)
			}
		}
		return reply, nil
	})
}

// CheckBaseURL returns an error unless address is an HTTP or HTTPS URL with only a scheme, a host
// and an optional port.
func CheckBaseURL(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || address != parsed.Scheme+"://"+parsed.Host {
		return problem.New(problem.InvalidRequest, "the address is not of the form http://HOST[:PORT] or https://HOST[:PORT]").
			WithHint("Give the scheme, and no path, query or password.")
	}
	return nil
}

// chooseCell picks the cell for a new repository, and counts the repository against it. It takes
// the open cell with the fewest repositories, and prefers any live cell to one that has stopped
// sending heartbeats.
func (s *Service) chooseCell(tx *catalog.Tx) (string, error) {
	var best catalog.Cell
	for _, cell := range tx.Cells().All() {
		if !cell.Closed && (best.Name == "" || s.isBetterCell(tx, cell, best)) {
			best = cell
		}
	}
	if best.Name == "" {
		return "", problem.New(problem.Unavailable, "no cell is open for new repositories").WithHint("Start a cell, or ask an administrator to open one.")
	}
	best.Repos++
	tx.Cells().Put(best.Name, best)
	return best.Name, nil
}

func (s *Service) isBetterCell(tx *catalog.Tx, cell, than catalog.Cell) bool {
	if live := s.isLive(tx, cell); live != s.isLive(tx, than) {
		return live
	}
	return cell.Repos < than.Repos
}

func (s *Service) isLive(tx *catalog.Tx, cell catalog.Cell) bool {
	return cell.Name == s.config.OwnCell || s.now().Sub(lastSeen(tx, cell)) < cellTimeout
}

func lastSeen(tx *catalog.Tx, cell catalog.Cell) time.Time {
	if seen, _ := tx.Heartbeats().Get(cell.Name); seen.After(cell.SeenAt) {
		return seen
	}
	return cell.SeenAt
}

// ListCells lists the registered cells by name.
func (s *Service) ListCells(ctx context.Context, c Caller, paging Paging) (Page[models.Cell], error) {
	if err := c.checkAdmin(); err != nil {
		return Page[models.Cell]{}, err
	}
	return view(ctx, s, func(tx *catalog.Tx) (Page[models.Cell], error) {
		return list(tx.Cells(), paging, func(_ string, cell catalog.Cell) (models.Cell, bool) { return s.showCell(tx, cell), true })
	})
}

// SetCellOpen sets whether new repositories may be placed in a cell.
func (s *Service) SetCellOpen(ctx context.Context, c Caller, name string, open bool) (models.Cell, error) {
	if err := c.checkAdmin(); err != nil {
		return models.Cell{}, err
	}
	return update(ctx, s, func(tx *catalog.Tx) (models.Cell, error) {
		cell, found := tx.Cells().Get(name)
		if !found {
			return models.Cell{}, problem.New(problem.NotFound, "no cell %s has registered", quote(name)).
				WithHint("See the list of cells.").WithFacts(models.Problem{Missing: "cell"})
		}
		if cell.Closed == open {
			s.record(tx, c, serverLog, "cell.change", name, audit.Change{Field: "open", From: strconv.FormatBool(!open), To: strconv.FormatBool(open)})
		}
		cell.Closed = !open
		tx.Cells().Put(name, cell)
		return s.showCell(tx, cell), nil
	})
}

func (s *Service) showCell(tx *catalog.Tx, cell catalog.Cell) models.Cell {
	return models.Cell{Name: cell.Name, URL: cell.URL, Open: !cell.Closed, Live: s.isLive(tx, cell), Repositories: cell.Repos, SeenAt: lastSeen(tx, cell)}
}

// CreateCellToken makes a token that a cell can register with.
func (s *Service) CreateCellToken(ctx context.Context, c Caller, cell string) (models.NewToken, error) {
	if err := cmp.Or(c.checkAdmin(), CheckName("cell", cell)); err != nil {
		return models.NewToken{}, err
	}
	if !c.limit().IsZero() {
		// A cell would lose touch with the control plane on the day that a capped token ended.
		return models.NewToken{}, problem.New(problem.Forbidden, "a cell token never expires, so a token that does cannot create one").
			WithHint("Use an administrator's token without an expiry. `bothyd admin-token` prints one.")
	}
	return update(ctx, s, func(tx *catalog.Tx) (models.NewToken, error) {
		return s.recordNew(tx, c, s.mintCellToken(tx, c.user, cell)), nil
	})
}

func (s *Service) mintCellToken(tx *catalog.Tx, creator catalog.User, cell string) models.NewToken {
	return s.mint(tx, creator, catalog.Token{Kind: catalog.CellToken, Holder: cellTokens(cell)}, 0)
}

// ListCellTokens lists a cell's tokens.
func (s *Service) ListCellTokens(ctx context.Context, c Caller, cell string, paging Paging) (Page[models.Token], error) {
	if err := c.checkAdmin(); err != nil {
		return Page[models.Token]{}, err
	}
	return view(ctx, s, func(tx *catalog.Tx) (Page[models.Token], error) {
		return listTokens(s, tx, cellTokens(cell), paging, anyToken, s.showWithUse(tx))
	})
}

// RevokeCellToken revokes one of a cell's tokens.
func (s *Service) RevokeCellToken(ctx context.Context, c Caller, cell, id string) error {
	if err := c.checkAdmin(); err != nil {
		return err
	}
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error { return s.revoke(tx, c, cellTokens(cell), id, anyToken) })
}
