package openapi

// A Role is what an operation does to the mock's objects.
type Role string

// The roles.
const (
	Create Role = "create"
	Get    Role = "get"
	List   Role = "list"
	Update Role = "update"
	Delete Role = "delete"
	Action Role = "action" // any other write
	Read   Role = "read"   // any other read
)

var roles = []Role{Create, Get, List, Update, Delete, Action, Read}

// Writes reports whether an operation of this role can have an effect.
func (r Role) Writes() bool { return r != Get && r != List && r != Read }
