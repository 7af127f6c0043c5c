package run

import (
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/journal"
)

// This file keeps credentials out of a report. Package secret decides what they are.

// learnSecrets returns a masker that knows the secrets of the command line.
func learnSecrets(method *Profile) *secret.Masker {
	secrets := secret.NewMasker()
	for _, variable := range method.Options.Env {
		secrets.NoteVariable(variable)
	}
	for _, header := range method.SecretHeaders {
		secrets.NoteHeader(header)
	}
	secrets.NoteCommand(method.Options.Command)
	secrets.NoteShell(method.Options.Service.Run)
	for _, f := range flagsOf(method.Flags, nil) {
		if f.form == scriptForm {
			secrets.NoteShell(f.value)
		}
	}
	return secrets
}

// Hide masks the credentials in a text that quotes the command or the server.
func (r *Report) Hide(text string) string { return r.secrets.Hide(text) }

// mask hides the secrets of the command line, the sandbox's credentials, and those that the server gave out.
func (r *Report) mask(x *Execution, credentials []string) {
	// The run's own secrets are many, and matter only in its own output.
	own := secret.NewMasker()
	own.Note(r.secrets.Known()...)
	own.Note(credentials...)
	for i := range x.Entries {
		own.Note(x.Entries[i].Response.Secrets()...)
	}
	x.Exit.Output = hideOutput(own, x.Exit.Output, x.Exit.Omitted > 0)
	if x.Service != nil {
		x.Service.Output = hideOutput(own, x.Service.Output, x.Service.isCut)
	}

	for i := range x.Entries {
		x.Entries[i] = x.Entries[i].Masked()
		if r.givenSecrets { // which the journal knows nothing of
			r.hideInEntry(&x.Entries[i])
		}
	}
}

func hideOutput(secrets *secret.Masker, output string, isCut bool) string {
	if isCut {
		return secrets.HideTail(output)
	}
	return secrets.Hide(output)
}

func (r *Report) hideInEntry(e *journal.Entry) {
	for _, text := range []*string{&e.Path, &e.Query, &e.Key, &e.IfMatch, &e.Target, &e.Collection, &e.ReturnedID, &e.UpstreamFailure} {
		*text = r.Hide(*text)
	}
	for _, capture := range []*journal.Capture{&e.Request, &e.Response} {
		capture.Body = []byte(r.Hide(string(capture.Body)))
		for i := range capture.Headers {
			capture.Headers[i].Value = r.Hide(capture.Headers[i].Value)
		}
	}
}
