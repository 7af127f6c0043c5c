package console

import (
	"errors"
	"mime"
	"net/http"

	"github.com/onceplane/onceplane/internal/inflight"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// This file has the buttons that save, load and copy a sandbox.

// save sends the sandbox's state as a file to download.
func (c *console) save(w http.ResponseWriter, r *http.Request) {
	f := c.newFrame(w, r)
	if err := f.findSandbox(); err != nil {
		f.fail(err)
		return
	}
	if err := f.Sandbox.AwaitRoomForState(r.Context()); err != nil {
		f.fail(err)
		return
	}
	text, err := f.Sandbox.Export()
	if err != nil {
		f.fail(err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": f.Sandbox.Label() + ".json"}))
	_, _ = w.Write(text) // the reader may have cancelled the download
}

// load replaces the sandbox's contents with the uploaded file, and shows them.
func (c *console) load(w http.ResponseWriter, r *http.Request) {
	f := c.newFrame(w, r)
	if err := f.findSandbox(); err != nil {
		f.fail(err)
		return
	}
	text, err := uploaded(r)
	if err == nil {
		err = f.Sandbox.Import(r.Context(), text)
	}
	if err != nil {
		f.refuseControl(err, nil)
		return
	}
	redirect(w, r, "/console/"+f.Sandbox.ID+"/state")
}

// uploaded reads the one file of a form.
func uploaded(r *http.Request) ([]byte, error) {
	noFile := refusal.BadRequest.Errorf("Choose a file of saved state to load.")
	r.Body = inflight.Body(r, sandbox.MaxState)
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, noFile
	}
	file, err := parts.NextPart()
	if errors.Is(err, inflight.ErrFull) {
		return nil, err
	}
	if err != nil || file.FileName() == "" {
		return nil, noFile
	}
	text, err := sandbox.ReadState(file)
	if _, refused := errors.AsType[*refusal.Error](err); err != nil && !refused {
		return nil, refusal.BadRequest.Errorf("The file did not arrive whole. Load it again.")
	}
	return text, err
}

// copySandbox makes a copy of the sandbox, and goes to its credentials.
func (c *console) copySandbox(w http.ResponseWriter, r *http.Request) {
	f := c.newFrame(w, r)
	if err := f.findSandbox(); err != nil {
		f.fail(err)
		return
	}
	form, err := readForm(w, r)
	if err != nil {
		f.fail(err)
		return
	}
	if err := f.Sandbox.AwaitRoomForState(r.Context()); err != nil {
		f.fail(err)
		return
	}
	made, err := c.Sandboxes.Create(sandbox.Settings{From: f.Sandbox.ID, Name: form.text("name")})
	if err != nil {
		f.refuseControl(err, form.Values)
		return
	}
	redirect(w, r, "/?sandbox="+made.ID)
}
