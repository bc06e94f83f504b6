package dynamoledger

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"golang.org/x/sync/errgroup"
)

const (
	// These two are DynamoDB's limits.
	itemsPerTransaction = 100
	itemsPerBatch       = 25

	callsAtOnce = 16
)

// table makes DynamoDB's calls on Go values, and knows nothing of ledgers.
type table struct {
	client *dynamodb.Client
	name   string
}

type attributes = map[string]types.AttributeValue

// encode takes only this package's own types, which always can be encoded.
func encode(item any) attributes {
	encoded, err := attributevalue.MarshalMap(item)
	if err != nil {
		panic(err)
	}
	return encoded
}

// condition is an expression, and the values of every placeholder in the request.
type condition struct {
	text   string
	values map[string]any
}

func (c condition) encodedValues() attributes {
	if len(c.values) == 0 {
		return nil
	}
	return encode(c.values)
}

func call[In, Out any](ctx context.Context, send func(context.Context, In, ...func(*dynamodb.Options)) (Out, error), input In) (Out, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return send(ctx, input)
}

// each runs work for every item, several at once.
func each[T any](ctx context.Context, items []T, work func(ctx context.Context, i int, item T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(callsAtOnce)
	for i, item := range items {
		group.Go(func() error { return work(ctx, i, item) })
	}
	return group.Wait()
}

func (t table) get(ctx context.Context, at key, into any) (found bool, _ error) {
	reply, err := call(ctx, t.client.GetItem, &dynamodb.GetItemInput{TableName: &t.name, Key: encode(at), ConsistentRead: new(true)})
	if err != nil || len(reply.Item) == 0 {
		return false, err
	}
	return true, attributevalue.UnmarshalMap(reply.Item, into)
}

// getTogether reads items as of one moment, which separate reads would not do while a transaction commits.
// It leaves the target of a missing item as it was.
func (t table) getTogether(ctx context.Context, keys []key, into []any) error {
	input := &dynamodb.TransactGetItemsInput{}
	for _, at := range keys {
		input.TransactItems = append(input.TransactItems, types.TransactGetItem{Get: &types.Get{TableName: &t.name, Key: encode(at)}})
	}
	reply, err := call(ctx, t.client.TransactGetItems, input)
	if err != nil {
		return err
	}
	for i, response := range reply.Responses {
		err = errors.Join(err, attributevalue.UnmarshalMap(response.Item, into[i]))
	}
	return err
}

// held tells a condition that did not hold from a failure.
func held(err error) (bool, error) {
	if _, failed := errors.AsType[*types.ConditionalCheckFailedException](err); failed {
		return false, nil
	}
	return err == nil, err
}

// putIf does nothing, and succeeds, if the condition does not hold.
func (t table) putIf(ctx context.Context, item any, when condition) error {
	_, err := call(ctx, t.client.PutItem, &dynamodb.PutItemInput{
		TableName: &t.name, Item: encode(item), ConditionExpression: &when.text, ExpressionAttributeValues: when.encodedValues(),
	})
	_, err = held(err)
	return err
}

func (t table) updateIf(ctx context.Context, at key, update string, when condition) (bool, error) {
	_, err := call(ctx, t.client.UpdateItem, &dynamodb.UpdateItemInput{
		TableName: &t.name, Key: encode(at), UpdateExpression: &update, ConditionExpression: &when.text, ExpressionAttributeValues: when.encodedValues(),
	})
	return held(err)
}

// deleteIf does nothing, and succeeds, if the condition does not hold.
func (t table) deleteIf(ctx context.Context, at key, when condition) error {
	_, err := call(ctx, t.client.DeleteItem, &dynamodb.DeleteItemInput{
		TableName: &t.name, Key: encode(at), ConditionExpression: &when.text, ExpressionAttributeValues: when.encodedValues(),
	})
	_, err = held(err)
	return err
}

// putTogether makes one attempt to store all the items, if a condition holds for the first.
func (t table) putTogether(ctx context.Context, items []any, when condition) error {
	input := &dynamodb.TransactWriteItemsInput{}
	for _, item := range items {
		input.TransactItems = append(input.TransactItems, types.TransactWriteItem{Put: &types.Put{TableName: &t.name, Item: encode(item)}})
	}
	first := input.TransactItems[0].Put
	first.ConditionExpression, first.ExpressionAttributeValues = &when.text, when.encodedValues()
	_, err := t.client.TransactWriteItems(ctx, input, func(options *dynamodb.Options) { options.Retryer = aws.NopRetryer{} })
	return err
}

func putAll[T any](ctx context.Context, t table, items []T) error {
	requests := make([]types.WriteRequest, len(items))
	for i, item := range items {
		requests[i].PutRequest = &types.PutRequest{Item: encode(item)}
	}
	return t.writeAll(ctx, requests)
}

func (t table) deleteAll(ctx context.Context, keys []key) error {
	requests := make([]types.WriteRequest, len(keys))
	for i, at := range keys {
		requests[i].DeleteRequest = &types.DeleteRequest{Key: encode(at)}
	}
	return t.writeAll(ctx, requests)
}

// writeAll goes on for as long as it makes progress. DynamoDB reports success for a batch that it has throttled in part.
func (t table) writeAll(ctx context.Context, requests []types.WriteRequest) error {
	return each(ctx, slices.Collect(slices.Chunk(requests, itemsPerBatch)), func(ctx context.Context, _ int, batch []types.WriteRequest) error {
		for attempt, fruitless := 0, 0; fruitless < maxAttempts; attempt++ {
			reply, err := call(ctx, t.client.BatchWriteItem, &dynamodb.BatchWriteItemInput{RequestItems: map[string][]types.WriteRequest{t.name: batch}})
			if err != nil || len(reply.UnprocessedItems[t.name]) == 0 {
				return err
			}
			if len(reply.UnprocessedItems[t.name]) == len(batch) {
				fruitless++
			}
			batch = reply.UnprocessedItems[t.name]
			if err := pause(ctx, backoff(attempt)); err != nil {
				return err
			}
		}
		return fmt.Errorf("DynamoDB keeps leaving %d items unwritten", len(batch))
	})
}

// listing says which items of a partition to read.
type listing struct {
	partition string
	// keysOnly keeps large items off the network.
	keysOnly bool
	// pageSize is zero for as many as DynamoDB gives at once.
	pageSize int
}

// list yields items in the order of their sort keys, and reads only the pages that are reached.
func list[T any](ctx context.Context, t table, which listing) iter.Seq2[T, error] {
	input := dynamodb.QueryInput{
		TableName: &t.name, ConsistentRead: new(true),
		KeyConditionExpression: new("pk = :pk"), ExpressionAttributeValues: encode(map[string]any{":pk": which.partition}),
	}
	if which.keysOnly {
		input.ProjectionExpression = new("pk, sk")
	}
	if which.pageSize > 0 {
		input.Limit = new(int32(which.pageSize))
	}
	return func(yield func(T, error) bool) {
		for {
			var items []T
			page, err := call(ctx, t.client.Query, &input)
			if err == nil {
				err = attributevalue.UnmarshalListOfMaps(page.Items, &items)
			}
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			if input.ExclusiveStartKey = page.LastEvaluatedKey; len(page.LastEvaluatedKey) == 0 {
				return
			}
		}
	}
}

// deleteWhere deletes the items of a partition whose sort keys are unwanted.
func (t table) deleteWhere(ctx context.Context, partition string, unwanted func(sort string) bool) error {
	var keys []key
	for at, err := range list[key](ctx, t, listing{partition: partition, keysOnly: true}) {
		if err != nil {
			return err
		}
		if unwanted(at.Sort) {
			keys = append(keys, at)
		}
	}
	return t.deleteAll(ctx, keys)
}
