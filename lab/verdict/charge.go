package verdict

import (
	"fmt"
)

// charge is what a rule holds against an attempt.
type charge struct {
	severity Severity
	proof    []*attempt
	// message is worded on demand, since most charges merge into an earlier finding.
	message  func() string
	fix      string
	evidence Evidence // on an upstream; empty means observed
	doubt    *Doubt
}

func accuse(severity Severity, proof ...*attempt) *charge {
	return &charge{severity: severity, proof: proof}
}

// saying sets the message. An attempt prints as its number.
func (c *charge) saying(format string, args ...any) *charge {
	c.message = func() string { return fmt.Sprintf(format, args...) }
	return c
}

func (c *charge) fixedBy(format string, args ...any) *charge {
	c.fix = fmt.Sprintf(format, args...)
	return c
}
