package gateway

// Hush is [Visit.LogAtDebug].
//
// Deprecated: use LogAtDebug.
func (v *Visit) Hush() { v.LogAtDebug() }

// Blame is [Visit.LogError].
//
// Deprecated: use LogError.
func (v *Visit) Blame(cause error) { v.LogError(cause) }
