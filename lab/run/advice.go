package run

// Advice is how a target speaks of itself, and what it tells a user whose clean run came to nothing.
type Advice struct {
	// Name ends the sentence "No request reached".
	Name string
	// PointClient says how a client finds the target, and BasePath what its URL ends in.
	PointClient, BasePath string
	// TryFirst says where to try a command that fails.
	TryFirst string
	// Reset says how to empty a target that keeps what earlier runs made. It is empty if each run starts from nothing.
	Reset string
	// GuessesWrites says that --write can correct which requests are writes.
	GuessesWrites bool
}

// QuoteVariables ends the advice on how to point a client at a target.
const QuoteVariables = "A $VARIABLE in the command's own arguments needs sh -c '…' around it."

// UserAPIAdvice is what holds of any API of the user's. The name is "the proxy" or "the mock".
func UserAPIAdvice(name string) Advice {
	return Advice{
		Name: name,
		PointClient: "Point the client at " + name + ". The command's environment has ONCEPLANE_API_URL, which is new " +
			"in every run. If the client reads another name, set it as in --env 'BASE_URL={api}'. " + QuoteVariables,
		GuessesWrites: true,
	}
}
