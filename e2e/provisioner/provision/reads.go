package main

import (
	"errors"
	"fmt"
	"net/url"
	"time"
)

var errOperationFailed = errors.New("the operation failed")

// await polls an operation until it ends.
func (a api) await(id string) error {
	poll := a.call
	if a.bug == pollNotRetried {
		poll = a.send
	}
	deadline := time.Now().Add(time.Minute)
	for wait := 50 * time.Millisecond; time.Now().Before(deadline); wait = min(2*wait, 400*time.Millisecond) {
		op, err := decode[operation](poll(get("/operations/" + id)))
		switch {
		case err != nil:
			return err
		case op.Status == "failed" && a.bug != failureUnread:
			return fmt.Errorf("%w: %s", errOperationFailed, op.Error.Message)
		case op.Status != "running":
			return nil
		}
		time.Sleep(wait)
	}
	return fmt.Errorf("operation %s is still running after a minute", id)
}

// list reads every page of a collection.
func (a api) list(collection string) ([]resource, error) {
	var all []resource
	query := url.Values{"limit": {"100"}}
	for {
		page, err := decode[page](a.call(get(collection + "?" + query.Encode())))
		if err != nil {
			return nil, err
		}
		if a.bug == lastPageUnread && page.NextCursor == "" && query.Has("cursor") {
			return all, nil
		}
		all = append(all, page.Items...)
		if page.NextCursor == "" || a.bug == firstPageOnly || a.bug == emptyPageIsLast && len(page.Items) == 0 {
			return all, nil
		}
		query.Set("cursor", page.NextCursor)
	}
}
