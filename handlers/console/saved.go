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
func save(f *frame) error {
	if err := f.Sandbox.AwaitRoomForState(f.r.Context()); err != nil {
		return err
	}
	text, err := f.Sandbox.Export()
	if err != nil {
		return err
	}
	f.w.Header().Set("Content-Type", "application/json")
	f.w.Header().Set("Cache-Control", "no-store")
	file := map[string]string{"filename": f.Sandbox.Label() + ".json"}
	f.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", file))
	_, _ = f.w.Write(text) // the reader may have cancelled the download
	return nil
}

// load replaces the sandbox's contents with the uploaded file, and shows them.
func load(f *frame) error {
	text, err := uploaded(f.r)
	if err == nil {
		err = f.Sandbox.Import(f.r.Context(), text)
	}
	if err != nil {
		return f.refuseControl(err, nil)
	}
	return f.redirect("/console/" + f.Sandbox.ID + "/state")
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
	_, refused := errors.AsType[*refusal.Error](err)
	if err != nil && !refused {
		return nil, refusal.BadRequest.Errorf("The file did not arrive whole. Load it again.")
	}
	return text, err
}

// copySandbox makes a copy of the sandbox, and goes to its credentials.
func copySandbox(f *frame) error {
	form, err := readForm(f.w, f.r)
	if err != nil {
		return err
	}
	if err := f.Sandbox.AwaitRoomForState(f.r.Context()); err != nil {
		return err
	}
	made, err := f.console.Sandboxes.Create(sandbox.Settings{From: f.Sandbox.ID, Name: form.text("name")})
	if err != nil {
		return f.refuseControl(err, form.Values)
	}
	return f.redirect("/?sandbox=" + made.ID)
}
