// Package idempotency is net/http middleware that makes a write safe to retry: of the requests that
// carry one key, one runs and the others get its answer.
//
// There is one state machine. What differs between APIs (where the key is, which answers are kept,
// how a refusal looks) is a [Dialect], a plain value that a route picks and may adjust.
//
// # Guarantees
//
//   - G1. However many processes share a store, a key has at most one commit for as long as its record
//     is kept. For the handler to run a second time, the key must be released, taken over or expired.
//   - G2. With [Config.Atomic], the look-up, the handler's effect and the record share a transaction,
//     so a crash leaves both the effect and the record, or neither.
//   - G3. Work outside that transaction is covered by a committed claim with an owner and a short
//     lease, renewed while the owner lives. Another request takes the claim over only once the lease
//     has lapsed and [Dialect.OwnerDied] has passed. The old owner can then commit nothing.
//   - G4. An attempt has one of three [Ending]s. The dialect picks it from the answer, and the handler
//     may overrule it with [End]. Outside a transaction a panic, a failed save or an answer too large
//     to store holds the key and never frees it.
//   - G5. A client that hangs up neither cancels the handler nor strands the key, and no key is
//     claimed before the whole body has arrived.
//   - G6. An attempt can give up its stored answer later, with its [Receipt].
//   - G7. Keys are private to their [Config.Scope]. Put authentication, authorization and rate
//     limiting in front of the layer, so that their answers are never stored.
//   - G8. When the store fails before the handler, nothing runs ([Unavailable]); when it fails after,
//     the outcome is [Unknown]. Expired records are swept and live ones are never evicted.
//
// The package imports no database driver and nothing from the emulator.
package idempotency
