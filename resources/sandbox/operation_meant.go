package sandbox

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/journal"
)

// operationMeant returns the name in the journal of the operation that a user has in mind. They may write its name in
// any case, or a method and a path that one of their APIs takes. Other text is returned as it is.
func (s *Sandbox) operationMeant(text string) (string, error) {
	if len(s.manager.userAPIs) == 0 {
		return text, nil
	}
	known := s.Operations()
	if slices.ContainsFunc(known, func(op *journal.Operation) bool { return op.IsNamed(text) }) {
		return text, nil
	}
	for _, op := range known {
		for _, spelling := range journal.Spellings(op.API, op.ID) {
			if op.UserAPI && strings.EqualFold(spelling, text) {
				return spelling, nil
			}
		}
	}
	ports, err := s.Ports()
	if err != nil {
		return "", err
	}
	name, err := ports.OperationAt(text)
	return name, FaultError(err)
}
