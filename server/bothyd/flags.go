package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"bothy.example/bothy/server/internal/storage"
)

// applyEnvironment sets each flag that is not on the command line from its BOTHYD_ environment variable.
func applyEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "BOTHYD_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := strings.TrimSpace(os.Getenv(variable))
		if value == "" || flag.Changed || flag.Name == "help" || err != nil {
			return
		}
		if setErr := flags.Set(flag.Name, value); setErr != nil {
			err = fmt.Errorf("%s: %w", variable, setErr)
		}
	})
	return err
}

func addStorageFlags(flags *pflag.FlagSet, stores *storage.Config) {
	flags.SortFlags = false
	flags.StringVar(&stores.Data, "data", "./bothy-data", "the data `folder`, which the replicas of a cell share")
	flags.StringVar(&stores.Cell, "cell", "default", "the `name` of this cell")
	flags.StringVar(&stores.Redis, "redis", "", "keep the ledger and catalog at this Redis `URL`, not in SQLite")
	flags.StringVar(&stores.DynamoDBTable, "dynamodb-table", "", "keep the ledger in the DynamoDB table of this `name`, not in Redis; a missing table is created")
	flags.StringVar(&stores.DynamoDBEndpoint, "dynamodb-endpoint", "", "the `URL` of a DynamoDB server other than AWS's")
	flags.StringVar(&stores.S3Bucket, "s3-bucket", "", "keep large files and parsed text in the S3 bucket of this `name`")
	flags.StringVar(&stores.S3Endpoint, "s3-endpoint", "", "the `URL` of an S3 server other than AWS")
	flags.StringVar(&stores.S3PublicEndpoint, "s3-public-endpoint", "", "the `URL` at which clients reach that S3 server, if it differs")
}

func newLogger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}

// byteSize is the value of a flag such as "4GiB".
type byteSize int64

func (b *byteSize) String() string { return humanize.IBytes(uint64(*b)) }
func (b *byteSize) Type() string   { return "size" }

func (b *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	// A comma may be a decimal point, which the parser would drop.
	if err != nil || size == 0 || size > 1<<44 || strings.Contains(text, ",") {
		return errors.New("give a size such as 1.5GiB")
	}
	*b = byteSize(size)
	return nil
}
