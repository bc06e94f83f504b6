package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/redis/go-redis/v9"

	"bothy.example/bothy/internal/redisdb"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/problem"
)

const cellTokenFile = "cell.token"

// cellToken reads the file each time, so that it can be supplied or replaced without a restart.
func (p *process) cellToken(ctx context.Context) (string, error) {
	if p.CellToken != "" {
		return strings.TrimSpace(p.CellToken), nil
	}
	token, err := p.stores.Data.Read(cellTokenFile)
	if errors.Is(err, fs.ErrNotExist) {
		token, err = p.ownCellToken(ctx)
	}
	if errors.Is(err, control.ErrNotStarted) {
		err = fmt.Errorf("this cell has no token: an administrator makes one with `bothy cell token create %s`, for BOTHYD_CELL_TOKEN or %s",
			p.Storage.Cell, p.stores.Data.Path(cellTokenFile))
	}
	return strings.TrimSpace(string(token)), err
}

// ownCellToken returns the token of a cell that shares the control plane's storage, and so can make one itself.
// With Redis it is kept there, beside the signing keys, and not in a data folder that may be copied to a bucket.
func (p *process) ownCellToken(ctx context.Context) (token []byte, _ error) {
	records, err := p.stores.OpenSharedCatalog(ctx)
	if err != nil {
		return nil, err
	}
	plane := control.New(control.Config{Catalog: records})
	enrol := func() ([]byte, error) {
		made, err := plane.EnrolCell(ctx, p.Storage.Cell)
		return []byte(made + "\n"), err
	}
	if p.stores.Redis == nil {
		return p.stores.Data.ReadOrCreate(cellTokenFile, enrol)
	}

	key := redisdb.Prefix(p.Storage.Cell) + "token"
	// The catalog may lack the token, after a revocation or a repair.
	isMissing := func() bool {
		if token, err = p.stores.Redis.Get(ctx, key).Bytes(); err != nil {
			return errors.Is(err, redis.Nil)
		}
		err = plane.AuthenticateCell(ctx, strings.TrimSpace(string(token)), p.Storage.Cell)
		return err != nil && problem.From(err).Code == problem.Unauthorized
	}
	if !isMissing() {
		return token, err
	}
	err = p.stores.Data.Locked(func() error {
		if !isMissing() {
			return err
		}
		if token, err = enrol(); err != nil {
			return err
		}
		return p.stores.Redis.Set(ctx, key, token, 0).Err()
	})
	return token, err
}
