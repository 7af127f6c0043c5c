package network

import (
	"encoding/binary"
	"net/netip"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A pool hands out the IPv4 addresses from low to high. What is taken is stored as ranges that never touch,
// so the lowest free address is the one after the first range, and each call costs a few index look-ups
// however many are taken.
type pool struct {
	id string
	span
}

// A span is a range of addresses, as numbers. Both ends are in it.
type span struct{ low, high int64 }

// poolOf leaves out the prefix's first few addresses, and its last.
func poolOf(id string, prefix netip.Prefix, reserved int64) pool {
	all := spanOf(prefix)
	return pool{id, span{low: all.low + reserved, high: all.high - 1}}
}

func spanOf(prefix netip.Prefix) span {
	first := number(prefix.Addr())
	return span{first, first + 1<<(32-prefix.Bits()) - 1}
}

func number(address netip.Addr) int64 { return int64(binary.BigEndian.Uint32(address.AsSlice())) }

func dotted(n int64) string {
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, uint32(n)))).String()
}

// parse returns an address as a number, and whether it is one of the pool's.
func (p pool) parse(text string) (n int64, ok bool) {
	address, err := netip.ParseAddr(text)
	if err != nil || !address.Is4() {
		return 0, false
	}
	n = number(address)
	return n, p.low <= n && n <= p.high
}

// takeLowest takes the lowest free address. The owner begins the sentence that says that there is none.
func (p pool) takeLowest(tx *core.Tx, owner string) (string, error) {
	first, found, err := p.holding(tx, p.low)
	if err != nil {
		return "", err
	}
	n := p.low
	if found {
		n = first.high + 1
	}
	if n > p.high {
		return "", refusal.QuotaExceeded.Errorf("%s has no free address: all %d are in use. Delete something that has one.",
			owner, p.high-p.low+1)
	}
	return dotted(n), p.take(tx, n)
}

// take marks an address as taken, and joins it to the ranges on either side.
func (p pool) take(tx *core.Tx, n int64) error {
	joined := span{n, n}
	for _, neighbour := range []int64{n - 1, n + 1} {
		s, found, err := p.cut(tx, neighbour)
		if err != nil {
			return err
		}
		if found {
			joined = span{min(joined.low, s.low), max(joined.high, s.high)}
		}
	}
	return p.put(tx, joined)
}

// free gives an address back to the pool of that id.
func free(tx *core.Tx, poolID, address string) error {
	p := pool{id: poolID}
	n := number(netip.MustParseAddr(address))
	s, found, err := p.cut(tx, n)
	if !found || err != nil {
		return err
	}
	if err := p.put(tx, span{s.low, n - 1}); err != nil {
		return err
	}
	return p.put(tx, span{n + 1, s.high})
}

// holding finds the taken range that n is in.
func (p pool) holding(tx *core.Tx, n int64) (s span, found bool, err error) {
	r, found, err := tx.Store.LastRange(p.id, n)
	return span{r.Low, r.High}, found && n <= r.High, err
}

// cut is holding, and removes the range.
func (p pool) cut(tx *core.Tx, n int64) (s span, found bool, err error) {
	s, found, err = p.holding(tx, n)
	if found {
		err = tx.Store.DeleteRange(p.id, s.low)
	}
	return s, found, err
}

func (p pool) put(tx *core.Tx, s span) error {
	if s.low > s.high {
		return nil
	}
	return tx.Store.AddRange(store.AddressRange{Pool: p.id, Low: s.low, High: s.high})
}
