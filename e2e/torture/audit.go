package torture

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/resources/api"
)

// Evidence is what the clients were told, and what the servers had at the end.
type Evidence struct {
	Writes   []*Write
	Accesses []Access

	Volumes    []api.Volume
	Operations []api.Operation
}

// A Write is the create or the delete of a volume, under one key.
type Write struct {
	// Volume is a name that no other create uses.
	Volume string
	Delete bool
	// Answers are all the definite responses that the key got.
	Answers            []Answer
	Retried, Recovered bool

	request request
}

// An Answer is a response's status and body.
type Answer struct {
	Status int
	Body   string
}

// A Violation is one broken promise.
type Violation struct {
	Kind   Kind
	Detail string
}

// A Kind is a sort of [Violation].
type Kind string

// The kinds.
const (
	Duplicate       Kind = "duplicate"
	LostWrite       Kind = "lost write"
	ChangedReplay   Kind = "changed replay"
	StuckOperation  Kind = "stuck operation"
	WrongAnswer     Kind = "wrong answer"
	NotLinearizable Kind = "not linearizable"
)

type audit struct {
	*Evidence
	found []Violation
}

// Audit returns every violation that the evidence shows.
func Audit(e *Evidence) []Violation {
	a := &audit{Evidence: e}
	a.answers()
	a.volumes()
	a.operations()
	a.history()
	return a.found
}

func (a *audit) report(kind Kind, format string, args ...any) {
	a.found = append(a.found, Violation{Kind: kind, Detail: fmt.Sprintf(format, args...)})
}

func (a *audit) answers() {
	for _, w := range a.Writes {
		first := w.Answers[0]
		if first.Status != http.StatusAccepted {
			a.report(WrongAnswer, "a write of %s got %v", w.Volume, first)
		}
		i := slices.IndexFunc(w.Answers, func(later Answer) bool { return later != first })
		if i >= 0 {
			a.report(ChangedReplay, "a write of %s got %v, and then %v", w.Volume, first, w.Answers[i])
		}
	}
}

// volumes holds what is left against the acknowledged creates, less the acknowledged deletes.
func (a *audit) volumes() {
	expected := map[string]string{}
	deleted := map[string]bool{}
	for _, w := range a.Writes {
		id := w.Answers[0].operation().ResourceID
		switch {
		case id == "":
		case w.Delete:
			delete(expected, id)
			deleted[id] = true
		default:
			expected[id] = w.Volume
		}
	}
	for _, v := range a.Volumes {
		switch {
		case v.Status != "available":
			a.report(StuckOperation, "the volume %s is still %s", v.Name, v.Status)
		case deleted[v.ID]:
			a.report(LostWrite, "the volume %s was deleted, and is there", v.Name)
		case expected[v.ID] == "":
			a.report(Duplicate, "nobody was told of the volume %s with the id %s", v.Name, v.ID)
		}
		delete(expected, v.ID)
	}
	for _, name := range expected {
		a.report(LostWrite, "the volume %s was created, and is not there", name)
	}
}

// operations requires one for each write, which also covers the volumes that are gone.
func (a *audit) operations() {
	expected := map[string]string{}
	for _, w := range a.Writes {
		id := w.Answers[0].operation().ID
		if id != "" {
			expected[id] = w.Volume
		}
	}
	for _, op := range a.Operations {
		switch {
		case expected[op.ID] == "":
			a.report(Duplicate, "nobody was told of the %s operation %s", op.Kind, op.ID)
		case op.Status == api.OperationStatusRunning:
			a.report(StuckOperation, "the %s operation of %s is still running", op.Kind, expected[op.ID])
		case op.Error != nil && op.Error.Code != "superseded":
			a.report(LostWrite, "the %s operation of %s failed: %s", op.Kind, expected[op.ID], op.Error.Message)
		}
		delete(expected, op.ID)
	}
	for id, name := range expected {
		a.report(LostWrite, "the operation %s of %s is not there", id, name)
	}
}
