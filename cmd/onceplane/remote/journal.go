package remote

import (
	"context"
	"maps"
	"net/url"
	"strconv"
	"time"

	"github.com/onceplane/onceplane/handlers/admin"
)

const pollEvery = 200 * time.Millisecond

// A Filter picks entries of the journal. An empty field picks all.
type Filter struct{ Operation, Key string }

func (f Filter) after(seq int64) url.Values {
	query := url.Values{"operation": {f.Operation}, "key": {f.Key}, "after": {strconv.FormatInt(seq, 10)}}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return query
}

// Journal lists all that the filter picks.
func (s *Sandbox) Journal(ctx context.Context, filter Filter) (admin.EntryList, error) {
	items, err := all[admin.Entry](ctx, s.server, s.path+"/journal", filter.after(0))
	return admin.EntryList{Items: items}, err
}

// ClearJournal starts a new verdict.
func (s *Sandbox) ClearJournal(ctx context.Context) error { return s.remove(ctx, "/journal") }

// Follow shows each request once, when it has ended, until the context does. So a held request comes after later ones.
// The first call of show may have no entries.
func (s *Sandbox) Follow(ctx context.Context, filter Filter, show func([]admin.Entry) error) error {
	var done int64            // every request up to this seq has ended
	shown := map[int64]bool{} // those past it that have too
	for {
		entries, err := all[admin.Entry](ctx, s.server, s.path+"/journal", filter.after(done))
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
		var fresh []admin.Entry
		waiting := false
		for _, e := range entries {
			if e.Running || e.Sent == nil {
				waiting = true
				continue
			}
			if !shown[e.Seq] {
				fresh = append(fresh, e)
			}
			shown[e.Seq] = true
			if !waiting {
				done = e.Seq
			}
		}
		maps.DeleteFunc(shown, func(seq int64, _ bool) bool { return seq <= done })
		if err := show(fresh); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pollEvery):
		}
	}
}
