package dynamoledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go/logging"
)

const (
	expiryAttribute = "expiresAt"

	dialTimeout = 2 * time.Second
	// attemptTimeout limits one request. Another attempt follows it.
	attemptTimeout = 3 * time.Second
	// creationTimeout is how long a new table may take to become active.
	creationTimeout = 2 * time.Minute
)

var tableName = regexp.MustCompile(`^[\w.-]{3,255}$`)

// Options says where a cell's ledger is.
type Options struct {
	Table string
	// Endpoint is the URL of a server other than AWS's own.
	Endpoint string
	Cell     string
}

// Open creates the table if it is missing, and refuses a ledger in a newer format.
func Open(ctx context.Context, settings aws.Config, options Options, log *slog.Logger) (*Ledger, error) {
	client, err := newClient(settings, options)
	if err != nil {
		return nil, err
	}
	l := &Ledger{table: table{client, options.Table}, cell: options.Cell, now: time.Now, arrived: make(chan struct{}, 1)}
	if l.ARN, err = l.table.ensure(ctx); err == nil {
		err = l.checkFormat(ctx)
	}
	if errors.Is(err, errNewerFormat) || errors.Is(err, errOtherKeys) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("cannot use the DynamoDB table %q in region %s: check the address, and that the credentials have the policy in deployments/aws: %w",
			options.Table, client.Options().Region, err)
	}
	if err := l.table.enableExpiry(ctx); err != nil {
		log.Warn("the DynamoDB table keeps expired items, which only cost space: turn on its time to live", "attribute", expiryAttribute, "error", err)
	}
	return l, nil
}

func newClient(settings aws.Config, options Options) (*dynamodb.Client, error) {
	parsed, err := url.Parse(options.Endpoint)
	switch {
	case options.Endpoint != "" && (err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https"):
		return nil, fmt.Errorf("the DynamoDB endpoint %q is not a URL: write https://HOST or http://HOST:PORT", options.Endpoint)
	case !tableName.MatchString(options.Table):
		return nil, fmt.Errorf("%q is not the name of a DynamoDB table: give 3 to 255 letters, digits, dots, hyphens and underscores, and not an ARN", options.Table)
	case options.Endpoint == "" && settings.Region == "":
		// A guess would create an empty table in some other region.
		return nil, errors.New("DynamoDB needs a region: set AWS_REGION")
	}
	return dynamodb.NewFromConfig(settings, func(client *dynamodb.Options) {
		if options.Endpoint != "" {
			client.BaseEndpoint = &options.Endpoint
		}
		client.Region = cmp.Or(client.Region, "us-east-1")
		client.Logger = logging.Nop{}
		client.Retryer, client.RetryMaxAttempts = newRetryer(), 0
		transport, ok := client.HTTPClient.(*awshttp.BuildableClient) // The configured client trusts AWS_CA_BUNDLE.
		if !ok {
			transport = awshttp.NewBuildableClient()
		}
		client.HTTPClient = transport.WithTimeout(attemptTimeout).
			WithDialerOptions(func(dialer *net.Dialer) { dialer.Timeout = dialTimeout }).
			WithTransportOptions(func(pool *http.Transport) { pool.MaxIdleConnsPerHost = 4 * callsAtOnce })
	}), nil
}

var errOtherKeys = errors.New(`its keys are not the strings "pk" and "sk": name a table that does not exist yet, and bothyd creates it`)

func (t table) ensure(ctx context.Context) (arn string, _ error) {
	ctx, cancel := context.WithTimeout(ctx, creationTimeout)
	defer cancel()
	for asked := false; ; {
		described, err := t.client.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: &t.name})
		_, missing := errors.AsType[*types.ResourceNotFoundException](err)
		switch {
		case missing && !asked:
			asked, err = true, t.create(ctx)
		case missing || err == nil && described.Table.TableStatus == types.TableStatusCreating:
			// A new table may be reported missing for a few seconds.
			err = pause(ctx, time.Second)
		case err == nil:
			return aws.ToString(described.Table.TableArn), t.checkKeys(described.Table.KeySchema)
		}
		if err != nil {
			return "", err
		}
	}
}

func keySchema() []types.KeySchemaElement {
	return []types.KeySchemaElement{{AttributeName: new("pk"), KeyType: types.KeyTypeHash}, {AttributeName: new("sk"), KeyType: types.KeyTypeRange}}
}

func (t table) checkKeys(schema []types.KeySchemaElement) error {
	if !slices.EqualFunc(schema, keySchema(), func(a, b types.KeySchemaElement) bool { return aws.ToString(a.AttributeName) == *b.AttributeName }) {
		return fmt.Errorf("the DynamoDB table %q is not a ledger, since %w", t.name, errOtherKeys)
	}
	return nil
}

// create succeeds if another replica was first.
func (t table) create(ctx context.Context) error {
	_, err := t.client.CreateTable(ctx, &dynamodb.CreateTableInput{
		TableName: &t.name, BillingMode: types.BillingModePayPerRequest, KeySchema: keySchema(), DeletionProtectionEnabled: new(true),
		AttributeDefinitions: []types.AttributeDefinition{
			{AttributeName: new("pk"), AttributeType: types.ScalarAttributeTypeS}, {AttributeName: new("sk"), AttributeType: types.ScalarAttributeTypeS},
		},
	})
	if _, exists := errors.AsType[*types.ResourceInUseException](err); exists {
		return nil
	}
	return err
}

// enableExpiry looks at every start, since the process that created the table may have died before this step.
func (t table) enableExpiry(ctx context.Context) error {
	isOn := func() bool {
		described, err := t.client.DescribeTimeToLive(ctx, &dynamodb.DescribeTimeToLiveInput{TableName: &t.name})
		return err == nil && described.TimeToLiveDescription != nil && aws.ToString(described.TimeToLiveDescription.AttributeName) == expiryAttribute
	}
	if isOn() {
		return nil
	}
	_, err := t.client.UpdateTimeToLive(ctx, &dynamodb.UpdateTimeToLiveInput{
		TableName: &t.name, TimeToLiveSpecification: &types.TimeToLiveSpecification{AttributeName: new(expiryAttribute), Enabled: new(true)},
	})
	if err != nil && isOn() {
		return nil // Another replica was first.
	}
	return err
}
