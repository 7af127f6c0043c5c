package remote

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/onceplane/onceplane/handlers/admin"
)

// A Sandbox has one method for each call of the admin API that a command makes.
type Sandbox struct {
	server *Server
	path   string
}

// Sandbox takes an id or a name. It calls nothing yet.
func (s *Server) Sandbox(id string) *Sandbox { return &Sandbox{s, "/" + url.PathEscape(id)} }

// Get returns the sandbox's settings and credentials.
func (s *Sandbox) Get(ctx context.Context) (admin.Sandbox, error) {
	return get[admin.Sandbox](ctx, s.server, s.path)
}

// Reset empties the sandbox.
func (s *Sandbox) Reset(ctx context.Context) (admin.Sandbox, error) {
	return call[admin.Sandbox](ctx, s.server, http.MethodPost, s.path+"/reset", nil)
}

// Delete removes the sandbox.
func (s *Sandbox) Delete(ctx context.Context) error { return s.remove(ctx, "") }

func (s *Sandbox) remove(ctx context.Context, path string) error {
	_, err := s.server.send(ctx, http.MethodDelete, s.path+path, nil)
	return err
}

// Advance moves the clock.
func (s *Sandbox) Advance(ctx context.Context, by time.Duration) (admin.Clock, error) {
	return post[admin.Clock](ctx, s.server, s.path+"/clock/advance", admin.Advance{Seconds: by.Seconds()})
}

// Export returns the saved state, as the server laid it out.
func (s *Sandbox) Export(ctx context.Context) ([]byte, error) {
	state, err := s.server.send(ctx, http.MethodGet, s.path+"/state", nil)
	if err == nil {
		_, err = decode[struct {
			Format int `json:"format"`
		}](s.server, state)
	}
	return state, err
}

// Import sends a saved state as it is, so that a refusal names the file's own lines.
func (s *Sandbox) Import(ctx context.Context, state []byte) (admin.Sandbox, error) {
	return call[admin.Sandbox](ctx, s.server, http.MethodPut, s.path+"/state", state)
}

// Collections counts the resources of each type.
func (s *Sandbox) Collections(ctx context.Context) (admin.CollectionList, error) {
	return get[admin.CollectionList](ctx, s.server, s.path+"/collections")
}

// Resources lists a whole collection.
func (s *Sandbox) Resources(ctx context.Context, collection string) (admin.ResourceList, error) {
	items, err := all[admin.Resource](ctx, s.server, s.path+"/resources", url.Values{"collection": {collection}})
	return admin.ResourceList{Items: items}, err
}

// Arm arms a fault.
func (s *Sandbox) Arm(ctx context.Context, fault admin.FaultCreate) (admin.Fault, error) {
	return post[admin.Fault](ctx, s.server, s.path+"/faults", fault)
}

// Faults lists them, spent ones too.
func (s *Sandbox) Faults(ctx context.Context) (admin.FaultList, error) {
	return get[admin.FaultList](ctx, s.server, s.path+"/faults")
}

// FaultChoices lists what a fault can name.
func (s *Sandbox) FaultChoices(ctx context.Context) (admin.FaultChoices, error) {
	return get[admin.FaultChoices](ctx, s.server, s.path+"/fault-choices")
}

// Release lets go the requests that a fault holds, and returns once they have run.
func (s *Sandbox) Release(ctx context.Context, faultID string) error {
	_, err := s.server.send(ctx, http.MethodPost, s.path+"/faults/"+url.PathEscape(faultID)+"/release", nil)
	return err
}

// Disarm removes a fault.
func (s *Sandbox) Disarm(ctx context.Context, faultID string) error {
	return s.remove(ctx, "/faults/"+url.PathEscape(faultID))
}

// Verdict judges the journal.
func (s *Sandbox) Verdict(ctx context.Context, ignore []string) (admin.Verdict, error) {
	return get[admin.Verdict](ctx, s.server, s.path+"/verdict?"+url.Values{"ignore": ignore}.Encode())
}

// Contract returns the contract report.
func (s *Sandbox) Contract(ctx context.Context) (admin.Contract, error) {
	return get[admin.Contract](ctx, s.server, s.path+"/contract")
}
