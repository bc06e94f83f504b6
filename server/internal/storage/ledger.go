package storage

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/config"

	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/ledger/dynamoledger"
	"bothy.example/bothy/internal/ledger/redisledger"
	"bothy.example/bothy/internal/ledger/sqliteledger"
	"bothy.example/bothy/internal/redisdb"
	"bothy.example/bothy/server/internal/storage/datadir"
)

// OpenLedger opens the cell's ledger.
func (s *Stores) OpenLedger(ctx context.Context) (ledger.Ledger, error) {
	if s.Redis == nil {
		store, err := sqliteledger.Open(s.Data.Path(ledgerFile))
		if err != nil {
			return nil, err
		}
		s.closers = append(s.closers, store)
		return store, nil
	}
	if err := s.checkSameFolder(ctx, "Redis", s.firstInRedis); err != nil {
		return nil, err
	}
	if s.Config.DynamoDBTable == "" {
		return redisledger.New(ctx, s.Redis, s.Config.Cell)
	}
	settings, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the AWS configuration: %w", err)
	}
	store, err := dynamoledger.Open(ctx, settings, dynamoledger.Options{Table: s.Config.DynamoDBTable, Endpoint: s.Config.DynamoDBEndpoint, Cell: s.Config.Cell}, s.logger)
	if err == nil {
		err = s.checkSameFolder(ctx, "DynamoDB table", store.FirstValue)
	}
	if err != nil {
		return nil, err
	}
	// A replica with another region or account would keep a second ledger under the same name.
	return store, s.Data.Record(datadir.Placement{"table's ARN": store.ARN})
}

// checkSameFolder keeps out a process whose shared filesystem is not mounted: it would
// move heads to objects that no other replica can read.
func (s *Stores) checkSameFolder(ctx context.Context, store string, firstValue func(ctx context.Context, name, value string) (string, error)) error {
	id, err := s.Data.ReadOrCreate(folderIDFile, func() ([]byte, error) { return []byte(rand.Text()), nil })
	if err != nil {
		return err
	}
	first, err := firstValue(ctx, "folder", string(id))
	if err == nil && first != string(id) {
		err = fmt.Errorf("the cell %q in this %s has its repositories in another folder than %s: mount the cell's shared filesystem there, or give a new cell its own --cell",
			s.Config.Cell, store, s.Data.Path(""))
	}
	return err
}

func (s *Stores) firstInRedis(ctx context.Context, name, value string) (string, error) {
	return redisdb.GetOrSet(ctx, s.Redis, redisdb.Prefix(s.Config.Cell)+name, value).Result()
}
