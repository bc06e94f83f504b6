package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
)

const (
	// separator sorts before every character that a name may contain, so keys sort in the order of
	// their parts.
	separator = " "
	scanBatch = 256
)

// Tx is one transaction. After a store error, its tables look empty and the transaction returns
// that error, so callers need not check each read.
type Tx struct {
	ctx     context.Context
	store   Store
	writes  map[string][]byte
	failure error
}

// Table holds records of one type, ordered by the parts of their keys.
type Table[T any] struct {
	tx     *Tx
	prefix string
}

func table[T any](tx *Tx, name string, parts ...string) Table[T] {
	return Table[T]{tx, Key(append([]string{name}, parts...)...) + separator}
}

// Key joins the parts of a key.
func Key(parts ...string) string { return strings.Join(parts, separator) }

// Get returns a record. It sees this transaction's own writes.
func (t Table[T]) Get(key string) (record T, found bool) {
	value, written := t.tx.writes[t.prefix+key]
	if !written && t.tx.failure == nil {
		var err error
		value, err = t.tx.store.Get(t.tx.ctx, t.prefix+key)
		if err != nil {
			t.tx.failure = outage(err)
		}
	}
	if value == nil {
		return record, false
	}
	return t.decode(value)
}

// Put adds or replaces a record.
func (t Table[T]) Put(key string, record T) {
	value, err := json.Marshal(record)
	if err != nil {
		t.tx.failure = err
	}
	t.tx.writes[t.prefix+key] = value
}

// Delete removes a record, if it is there.
func (t Table[T]) Delete(key string) { t.tx.writes[t.prefix+key] = nil }

// All yields every key and record in order. It does not see this transaction's own writes.
func (t Table[T]) All() iter.Seq2[string, T] { return t.After("") }

// After is like All, but yields only the keys that sort after key.
func (t Table[T]) After(key string) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for after := t.prefix + key; t.tx.failure == nil; {
			entries, err := t.tx.store.Scan(t.tx.ctx, after, t.prefix+"\xff", scanBatch)
			if err != nil {
				t.tx.failure = outage(err)
			}
			for _, entry := range entries {
				after = entry.Key
				if record, ok := t.decode(entry.Value); !ok || !yield(after[len(t.prefix):], record) {
					return
				}
			}
			if len(entries) < scanBatch {
				return
			}
		}
	}
}

func (t Table[T]) decode(value []byte) (record T, ok bool) {
	if err := json.Unmarshal(value, &record); err != nil {
		t.tx.failure = fmt.Errorf("a record of the catalog's table %q is damaged: %w", t.prefix, err)
	}
	return record, t.tx.failure == nil
}
