// Package idempotency is net/http middleware that makes a write safe to retry: of the requests that
// carry one key, one runs and the others get its response.
//
// There is one state machine. What differs between APIs (where the key is, which answers are kept,
// how a refusal looks) is a [Dialect], a plain value that a route picks and may adjust.
//
// # Guarantees
//
//   - G1. A key commits once, however many processes share the store, until it is released, taken over
//     or expires.
//   - G2. Under [Config.Atomic] a crash cannot part a handler's effect from its record: one transaction
//     reads the key and writes both.
//   - G3. Other work runs under a claim, whose owner keeps renewing a short lease. A retry may take the
//     key only after both that lease and [Dialect.OwnerDied] have run out, and from then on whatever the
//     first owner tries to commit is refused.
//   - G4. The dialect derives an [Ending] from the response, unless the handler calls [End]. When work
//     outside a transaction panics, or its response cannot be stored, the key stays blocked.
//   - G5. The layer takes a key only once it has the whole body, and then sees the request through
//     whether or not the client stays.
//   - G6. A [Receipt] lets an attempt withdraw its stored response later.
//   - G7. No [Config.Scope] sees another's keys. Check credentials, permissions and rate limits in front
//     of the layer, or it will store those refusals.
//   - G8. A store that fails gives [Unavailable] if the handler had not begun, and [Unknown] if it had.
//     A record leaves the store only when it is forgotten or released, never to make room.
//
// The package imports no database driver and nothing from the emulator.
package idempotency
