package refusal

// A Problem is an error as the body of a response (RFC 9457). It is the schema of that name in openapi.yaml.
type Problem struct {
	Code string `json:"code"`
	// Detail says what went wrong and what to change.
	Detail string       `json:"detail"`
	Errors []FieldError `json:"errors,omitempty"`
	// Reason says which conflict it is.
	Reason string `json:"reason,omitempty"`
	// RequestID is that of the response that first carried this error.
	RequestID string `json:"request_id"`
	// Retryable says that the same request may succeed later, and is safe to send again.
	Retryable bool `json:"retryable"`
	Status    int  `json:"status"`
	// Title is the name of the HTTP status.
	Title string `json:"title"`
}

// A FieldError says what is wrong with one field of a request.
type FieldError struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}
