// Package verdict judges a client's retries from a journal. It is pure: it reads
// no clock and keeps no state. Of this module it imports only evidence, journal, fault and leaves of internal.
//
// # Terms
//
// An outcome is unknown if no whole response arrived, the client hung up, the status was 5xx, or the server said that
// an earlier attempt with that key is still running. It stays unknown until the client gets a definite response under
// the same key, or reads the result. A 429 is no definite response.
//
// To read the result is to GET the resource or its list, whatever a filter or a page leaves out. After a create, its
// asynchronous operation counts too. After any 202, so does the list of operations. On a mock, any read may count.
//
// A retry has the same sender, operation, path and body as an earlier attempt, and starts after that one has ended for
// the client. On an upstream it may also overlap an attempt that the client then abandons.
//
// Keys are compared only within the scope that their API gives them. If an operation takes no key, the rules ignore
// one that is sent.
//
// # What passes
//
// A correct client may do any of these, so no rule may fail them:
//
//   - send a key with every write, even to operations that take none;
//   - create two identical resources on purpose, each with its own key, although faults hit both;
//   - keep its key when it corrects a request whose refusal was not stored;
//   - retry a PUT, poll, or time out during an upload;
//   - read the resource when the retry of a PATCH gets 412, or read it and then rotate its secret again;
//   - not retry a call that takes no key;
//   - have several writers that each read an ETag, and each get 412;
//   - wait out a Retry-After on the sandbox's clock, or miss its date by a second.
//
// A mock cannot know all that the real API promises. There a client may also retry a call with no key after a 503 that
// did no work, and retry a write that did no work after any read at all.
package verdict
