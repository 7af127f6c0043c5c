package store

import (
	"errors"
	"time"
)

// The sandbox that always exists, and its project.
const (
	DefaultSandbox = "default"
	DefaultProject = "demo"
)

// Errors of [Database.AddSandbox].
var (
	ErrTooManySandboxes = errors.New("the limit on sandboxes has been reached")
	ErrNameTaken        = errors.New("another sandbox has the name")
)

// A Sandbox is the row of one private cloud.
type Sandbox struct {
	ID      string
	Project string
	// Name is unique, or empty.
	Name string
	// Token is the owner's credential.
	Token string
	// Secret is random and never leaves the server. The secrets that resources hand out derive from it.
	Secret string
	// Epoch counts resets.
	Epoch int64

	// CreatedAt is in real time.
	CreatedAt time.Time
	// ClockStart is where a frozen clock stands, but for what it is Advanced. A copy has its source's.
	ClockStart time.Time
	Frozen     bool
	Advanced   time.Duration

	OperationDelay time.Duration
	// ServerDelay says that OperationDelay is not stored, and follows the server's setting.
	ServerDelay bool
	Limits      Limits

	// Writer names the process whose journal has the sandbox's writes. It is empty in one that is new or has been reset.
	Writer string
}

// Limits are a sandbox's quotas and rate limit. The zero value limits nothing.
type Limits struct {
	Quotas    map[string]int `json:"quotas,omitzero"`
	PerSecond float64        `json:"per_second,omitzero"`
	Burst     int            `json:"burst,omitzero"`
}

// A SandboxQuery picks sandboxes. An empty field narrows nothing.
type SandboxQuery struct {
	Window
	Name string
	// Start is in lower case. The id, the project or the name in lower case must start with it.
	Start string
}

// A ListedSandbox is a row of the list of sandboxes.
type ListedSandbox struct {
	Seq int64
	ID  string
}
